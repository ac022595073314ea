"""What each system's reader answers, and the pure parsers behind the answers."""

import re
from dataclasses import dataclass

from patchtoll.model.conditions import PowerSource


@dataclass(frozen=True, slots=True, kw_only=True)
class Power:
    plan: str | None = None
    saver: bool | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Sensors:
    """Readings that are cheap enough to take between samples."""

    source: PowerSource | None = None
    clock_mhz: float | None = None
    temperature_c: float | None = None
    throttled: bool | None = None
    throttled_s: float | None = None  # since boot
    memory_pressure: bool | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Drive:
    device: str | None = None
    medium: str | None = None
    scheduler: str | None = None


# Plans go by GUID, since their names are translated and may be the user's own words.
_WINDOWS_PLANS = {
    "381b4222-f694-41f0-9685-ff5bb260df2e": "balanced",
    "8c5e7fda-e8bf-4a96-9a85-a6e23a8c635c": "high-performance",
    "a1841308-3541-4fab-bc81-f71556f20b4a": "power-saver",
    "e9a42b02-d5df-448d-aa00-03f14749eb61": "ultimate-performance",
}
_WINDOWS_OVERLAYS = {
    "961cc777-2547-4f9d-8174-7d86181b8a7a": "best-efficiency",
    "3af9b8d9-7c97-431d-ad78-34a8bfea439f": "better-performance",
    "ded574b5-45a0-4f42-8737-46345c09c238": "best-performance",
}


def windows_power(plan_guid: str | None, overlay_guid: str | None, saver: bool | None) -> Power:
    plan = _WINDOWS_PLANS.get(plan_guid, "custom") if plan_guid else None
    overlay = _WINDOWS_OVERLAYS.get(overlay_guid or "")
    return Power(
        plan=", ".join(filter(None, (plan, overlay))) or None,
        saver=True if plan == "power-saver" else saver,
    )


def linux_power(profile: str | None, governor: str | None, preference: str | None) -> Power:
    """The `powersave` governor alone is an ordinary setting under the P-state drivers."""
    saver = profile in ("low-power", "quiet", "cool") or preference == "power"
    return Power(
        plan=", ".join(dict.fromkeys(filter(None, (profile, governor, preference)))) or None,
        saver=saver if profile or preference else None,
    )


def macos_power(pmset_settings: str) -> Power:
    found = re.search(r"^\s*(?:low)?powermode\s+(\d)", pmset_settings, re.MULTILINE)
    if not found:
        return Power()
    plan = {"1": "low-power", "2": "high-power"}.get(found[1], "automatic")
    return Power(plan=plan, saver=found[1] == "1")


def pressure_share(psi: str) -> float | None:
    """The share of the last ten seconds in which something waited, from /proc/pressure/."""
    found = re.search(r"^some avg10=(\d+\.?\d*)", psi, re.MULTILINE)
    return float(found[1]) / 100 if found else None


def chosen_scheduler(listing: str) -> str | None:
    """`mq-deadline [kyber] none` gives `kyber`."""
    found = re.search(r"\[([\w-]+)\]", listing)
    return found[1] if found else listing.strip() or None
