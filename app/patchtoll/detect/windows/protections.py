"""What Windows' speculation-control fields mean, whether decoded here or printed by PowerShell."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from patchtoll.detect.windows.flag_words import Fields
from patchtoll.model.system import Protection, ProtectionState, Reason

_State = ProtectionState


class _Answer(NamedTuple):
    state: ProtectionState
    methods: tuple[str, ...] = ()
    reason: Reason | None = None
    inferred: bool = False


_IMMUNE = _Answer(_State.NOT_AFFECTED)
_UNKNOWN = _Answer(_State.UNKNOWN, reason=Reason.NOT_REPORTED)
_OFF = _Answer(_State.VULNERABLE)
_SWITCHED_OFF = _Answer(_State.VULNERABLE, reason=Reason.SWITCHED_OFF)
_NO_MICROCODE = _Answer(_State.VULNERABLE, reason=Reason.NO_MICROCODE)
_NO_OS_SUPPORT = _Answer(_State.VULNERABLE, reason=Reason.NO_OS_SUPPORT)
_CLEARED = _Answer(_State.MITIGATED, ("Clear CPU buffers",))
_STATUSES = {
    "HARDWARE_IMMUNE": _IMMUNE,
    "MITIGATION_UNSUPPORTED": _NO_MICROCODE,
    "MITIGATION_DISABLED": _SWITCHED_OFF,
}
_MMIO_FIELDS = ("SBDRSSDPHardwareVulnerable", "FBSDPHardwareVulnerable", "PSDPHardwareVulnerable")


def interpret_fields(
    fields: Fields, vendor: str | None, unread: Collection[str] = ()
) -> tuple[Protection, ...]:
    """`vendor` is like GenuineIntel, if it is known. `unread` fields had no clear value."""
    protections = []
    for flaw_id, prefixes, rule in _RULES:
        evidence = [
            f"{name}: {value}" for name, value in fields.items() if name.startswith(prefixes)
        ]
        doubts = [f"{name[:60]}: ?" for name in sorted(unread) if name.startswith(prefixes)][:9]
        if evidence := evidence + doubts:
            answer = rule(fields, vendor)
            if doubts and answer.state is not _State.VULNERABLE:
                answer = _Answer(_State.UNKNOWN, reason=Reason.UNRECOGNISED)
            protections.append(Protection(id=flaw_id, raw="; ".join(evidence), **answer._asdict()))
    return tuple(protections)


def _meltdown(fields: Fields, vendor: str | None) -> _Answer:
    enabled = fields.get("KVAShadowWindowsSupportEnabled")
    required = fields.get("KVAShadowRequired")
    # AMD never sets RdclHardwareProtected, and immune Intel parts can still require the shadow.
    immune = fields.get("RdclHardwareProtected") or vendor == "AuthenticAMD" or required is False
    if immune and enabled:
        return _Answer(_State.NOT_AFFECTED, ("KVA shadow",), Reason.ON_ANYWAY)
    if immune:
        return _IMMUNE
    if enabled:
        return _Answer(_State.MITIGATED, ("KVA shadow",))
    if fields.get("KVAShadowWindowsSupportPresent") is False:
        return _NO_OS_SUPPORT
    return _SWITCHED_OFF if required and enabled is False else _UNKNOWN


def _spectre_v2(fields: Fields, vendor: str | None) -> _Answer:
    enabled = fields.get("BTIWindowsSupportEnabled")
    if enabled:
        return _spectre_v2_on(fields, vendor)
    if fields.get("BTIWindowsSupportPresent") is False:
        return _NO_OS_SUPPORT
    if fields.get("BTIDisabledBySystemPolicy"):
        return _SWITCHED_OFF
    if fields.get("BTIDisabledByNoHardwareSupport"):
        return _NO_MICROCODE
    # ARM builds leave these bits clear whatever they do.
    is_x86 = vendor in (None, "GenuineIntel", "AuthenticAMD")
    return _OFF if enabled is False and is_x86 else _UNKNOWN


def _spectre_v2_on(fields: Fields, vendor: str | None) -> _Answer:
    # Enhanced IBRS is evidence only: PowerShell does not print it, and it comes with the processor.
    method = "Retpolines" if fields.get("BTIKernelRetpolineEnabled") else "Hardware branch control"
    if fields.get("BhbEnabled"):
        return _Answer(_State.MITIGATED, (method, "BHB clearing"))
    history_open = fields.get("BhbDisabledSystemPolicy") or fields.get(
        "BhbDisabledNoHardwareSupport"
    )
    if history_open and vendor != "AuthenticAMD":
        return _Answer(_State.PARTIAL, (method,), Reason.VARIANT_OFF)
    return _Answer(_State.MITIGATED, (method,))


def _store_bypass(fields: Fields, vendor: str | None) -> _Answer:
    affected = fields.get("SSBDHardwareVulnerable")
    if fields.get("SSBDWindowsSupportEnabledSystemWide"):
        return _Answer(_State.MITIGATED, ("SSBD",))
    if affected is None:
        return _UNKNOWN
    if not affected:
        return _IMMUNE
    on_request = _Answer(_State.OPT_IN, ("SSBD on request",))
    return on_request if fields.get("SSBDHardwarePresent") else _NO_MICROCODE


def _l1tf(fields: Fields, vendor: str | None) -> _Answer:
    # The module calls every model missing from its list safe, so False needs a second witness.
    affected = fields.get("L1TFHardwareVulnerable")
    witnessed = (
        vendor not in (None, "GenuineIntel")
        or fields.get("RdclHardwareProtected")
        or fields.get("HvL1tfProcessorNotAffected")
        or fields.get("KVAShadowRequired") is False
    )
    if witnessed and not affected:
        return _IMMUNE
    enabled = fields.get("L1TFWindowsSupportEnabled")
    if enabled:
        return _Answer(_State.MITIGATED, ("PTE inversion",))
    if affected and fields.get("L1TFWindowsSupportPresent") is False:
        return _NO_OS_SUPPORT
    if enabled is False and affected:
        return _OFF
    if enabled is False and fields.get("RdclHardwareProtected") is False:
        return _OFF._replace(inferred=True)
    return _UNKNOWN


def _buffer_clearing(
    affected_by: tuple[str, ...], on: str, fields: Fields, vendor: str | None
) -> _Answer:
    answers = [fields[name] for name in affected_by if name in fields]
    if not answers:
        return _UNKNOWN
    if not any(answers) or vendor == "AuthenticAMD":  # early modules did not correct for AMD
        return _IMMUNE
    if on not in fields:
        return _Answer(_State.UNKNOWN, reason=Reason.AFFECTED)
    return _CLEARED if fields[on] else _OFF


def _tsx_abort(fields: Fields, vendor: str | None) -> _Answer:
    if fields.get("TaaHardwareImmune"):
        return _IMMUNE
    if fields.get("TsxDisabled"):
        return _Answer(_State.MITIGATED, ("TSX off",))
    return _CLEARED._replace(inferred=True) if fields.get("MDSWindowsSupportEnabled") else _UNKNOWN


def _retbleed(fields: Fields, vendor: str | None) -> _Answer:
    answer = _status("BranchConfusionStatus", "Branch confusion control", fields, vendor)
    # The module calls an Intel processor immune when it merely lacks the microcode.
    if answer is _IMMUNE and vendor != "AuthenticAMD" and not fields.get("BTIHardwarePresent"):
        return _UNKNOWN
    return answer


def _status(name: str, method: str, fields: Fields, vendor: str | None) -> _Answer:
    status = str(fields.get(name, ""))
    if not status:
        return _UNKNOWN
    if status.endswith(("MITIGATED", "MITIGATED_AND_LOCKED")):
        return _Answer(_State.MITIGATED, (method,))
    answers = (answer for ending, answer in _STATUSES.items() if status.endswith(ending))
    return next(answers, _Answer(_State.UNKNOWN, reason=Reason.UNRECOGNISED))


_mds = partial(_buffer_clearing, ("MDSHardwareVulnerable",), "MDSWindowsSupportEnabled")
_mmio = partial(_buffer_clearing, _MMIO_FIELDS, "FBClearWindowsSupportEnabled")
# Each flaw, how the names of its fields begin, and its rule.
_RULES: tuple[tuple[str, tuple[str, ...], Callable[[Fields, str | None], _Answer]], ...] = (
    ("meltdown", ("KVAShadow", "Rdcl"), _meltdown),
    ("spectre_v2", ("BTI", "Bhb", "EnhancedIbrs"), _spectre_v2),
    ("spec_store_bypass", ("SSBD",), _store_bypass),
    ("l1tf", ("L1TF", "L1DFlush", "HvL1tf"), _l1tf),
    ("mds", ("MDS",), _mds),
    ("tsx_async_abort", ("Taa", "Tsx"), _tsx_abort),
    ("mmio_stale_data", ("FBClear", *_MMIO_FIELDS), _mmio),
    ("retbleed", ("BranchConfusion",), _retbleed),
    ("gather_data_sampling", ("Gds",), partial(_status, "GdsStatus", "Microcode")),
    ("spec_rstack_overflow", ("Srso",), partial(_status, "SrsoStatus", "Predictor flush")),
    ("div0", ("DivideByZero",), partial(_status, "DivideByZeroStatus", "Divider clearing")),
    ("reg_file_data_sampling", ("Rfds",), partial(_status, "RfdsStatus", "Clear register file")),
)
FIELD_PREFIXES = tuple(prefix for rule in _RULES for prefix in rule[1])
