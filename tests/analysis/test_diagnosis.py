"""Each likely reason, and its words."""

from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

from factories import CALLS_HALVED, make_run, make_system
from patchtoll.analysis.causes import BUSY
from patchtoll.analysis.compare import compare
from patchtoll.analysis.diagnosis import ALL_SPECS
from patchtoll.analysis.warnings import WARNINGS
from patchtoll.catalogue.core_tests import CORE_TESTS
from patchtoll.model.comparison import Side, Verdict
from patchtoll.model.conditions import BusyProgram, PowerSource, Volume
from patchtoll.model.diagnosis import CauseCode, WarningCode
from patchtoll.model.run import Mode, Result
from patchtoll.model.system import Protection, ProtectionState
from patchtoll.report.explain import explain
from patchtoll.report.names import Naming

EVERYTHING = {spec.id: 0.6 for spec in CORE_TESTS}
FILES = {test: 0.5 for test in EVERYTHING if test.startswith("file-copy")}
PROGRAMS = dict.fromkeys(("execl", "process-creation", "shell-1", "shell-8"), 0.6)
EMULATED = dict.fromkeys(EVERYTHING, 0.5) | {"integer": 0.9, "floating-point": 0.9, "syscall": 0.03}
PATCHED = make_system(kernel="7.0", patched=True)
BASE = make_run(0, system=make_system(memory_integrity=False, security_software=("A",)))


def after(speed, system=None, **conditions):
    run = make_run(1, speed, system=system or make_system())
    return replace(run, conditions=replace(run.conditions, **conditions))


def pair(first, second, programs=()):
    return compare(Side(runs=(first,)), Side(runs=(second,), programs=programs))


def half_the_threads(run):
    results = (
        structs.replace(r, copies=4, samples=tuple(s * 0.6 for s in r.samples))
        if r.mode is Mode.ALL
        else r
        for r in run.results
    )
    return replace(run, results=tuple(results))


NEW_MICROCODE = make_system(cpu=replace(BASE.system.cpu, microcode="0xf6"))
CASES = [
    ("protection-changed", after(CALLS_HALVED, PATCHED)),
    ("protection-changed", after(EMULATED, PATCHED, uptime_s=9)),
    ("firmware-changed", after(CALLS_HALVED, NEW_MICROCODE)),
    ("security-changed", after(CALLS_HALVED, make_system(memory_integrity=True))),
    ("security-changed", after(PROGRAMS, make_system("7.0", security_software=("A", "B")))),
    ("os-changed", after(CALLS_HALVED, make_system(kernel="7.0"))),
    ("power-or-heat", after(EVERYTHING, PATCHED)),
    ("power-or-heat", after(PROGRAMS, power_source=PowerSource.BATTERY)),
    ("busy", after(CALLS_HALVED, PATCHED, other_cpu_share=0.5)),
    ("busy", after(EVERYTHING, PATCHED, steal_share=0.4)),
    ("busy", after(PROGRAMS, memory_pressure=True)),
    ("interrupted", after(CALLS_HALVED, PATCHED, suspended=True)),
    ("files-only", after(FILES, PATCHED, scratch=Volume(file_system="btrfs"))),
    ("fewer-threads", half_the_threads(after(None, PATCHED))),
    ("nothing-found", after(CALLS_HALVED)),
]


@pytest.mark.parametrize(("code", "run"), CASES)
def test_each_reason_is_told_apart_in_both_directions(code, run):
    forward, reverse = pair(BASE, run), pair(run, BASE)
    assert (forward.verdict, forward.diagnosis.code) == (Verdict.SLOWER, code)
    assert (reverse.verdict, reverse.diagnosis.code) == (
        Verdict.FASTER,
        code.replace("fewer", "more"),
    )
    for words in map(explain, (forward, reverse)):
        assert all((words.headline, words.summary, words.reason, words.evidence, words.next_step))
        assert "{" not in repr(words)
        assert ("Meltdown" in words.reason) == (code == "protection-changed")


def test_the_everyday_cost_is_added_time_per_call_times_a_call_rate():
    # 1,500,000 loops of five calls a second are 133 ns a call, and twice that at half speed.
    words = explain(pair(BASE, after(CALLS_HALVED, PATCHED)))
    assert words.everyday.startswith("Estimate: each system call takes about 130 ns longer")
    assert "0.1% in light desktop use" in words.everyday
    assert "everyday work will slow far less" in words.summary
    assert explain(pair(BASE, after(EVERYTHING))).everyday is None


def test_a_protection_that_went_off_is_not_blamed_for_a_loss():
    comparison = pair(make_run(0, system=PATCHED), after(CALLS_HALVED))
    assert comparison.diagnosis.code == "os-changed"
    assert "does not fit" in " ".join(explain(comparison).evidence)


NEW_KERNEL = make_system(kernel="7.0")
BETTER_POWER = [
    ({"power_source": PowerSource.BATTERY}, {"power_source": PowerSource.MAINS}),
    ({"power_saver": True}, {"power_saver": False}),
    ({"power_plan": "balanced"}, {"power_plan": "high-performance"}),
    ({"power_plan": "balanced"}, {"power_plan": "balanced, best-performance"}),
    ({"power_plan": "powersave, balance_power"}, {"power_plan": "powersave, balance_performance"}),
    (
        {"power_source": PowerSource.BATTERY, "power_plan": "custom"},
        {"power_source": PowerSource.MAINS, "power_plan": "balanced"},
    ),
    ({"throttled": True}, {"throttled": False}),
]


@pytest.mark.parametrize(("worse", "better"), BETTER_POWER)
def test_power_explains_a_loss_only_when_it_got_worse(worse, better):
    def diagnosis(first, second):
        before = replace(BASE, conditions=replace(BASE.conditions, **first))
        return pair(before, after(PROGRAMS, NEW_KERNEL, **second)).diagnosis

    assert [cause.spec.code for cause in diagnosis(worse, better).causes] == ["os-changed"]
    found = [cause.spec.code for cause in diagnosis(better, worse).causes]
    assert found == ["power-or-heat", "os-changed"]


@pytest.mark.parametrize("on_both", [{"throttled": True}, {"memory_pressure": True}])
def test_what_both_sides_had_explains_nothing(on_both):
    before = replace(BASE, conditions=replace(BASE.conditions, **on_both))
    assert pair(before, after(PROGRAMS, NEW_KERNEL, **on_both)).diagnosis.code == "os-changed"


def test_one_run_on_battery_in_a_pool_explains_its_loss():
    pool = (after(PROGRAMS, power_source=PowerSource.BATTERY), make_run(2, PROGRAMS))
    assert compare(Side(runs=(BASE,)), Side(runs=pool)).diagnosis.code == "power-or-heat"


@pytest.mark.parametrize("source", list(PowerSource))
def test_only_a_computer_on_battery_is_told_to_plug_in(source):
    before = replace(BASE, conditions=replace(BASE.conditions, power_source=PowerSource.BATTERY))
    words = explain(pair(before, after(EVERYTHING, power_source=source)))
    assert ("Plug in" in words.next_step) == (source is PowerSource.BATTERY)
    assert not any("→ plugged in" in line for line in words.evidence)


@pytest.mark.parametrize(
    ("software", "code"),
    [((), "os-changed"), (("A", "B"), "security-changed"), (("B",), "security-changed")],
)
def test_security_software_is_blamed_only_when_some_was_added(software, code):
    slowed = after(PROGRAMS, make_system("7.0", security_software=software))
    assert pair(BASE, slowed).diagnosis.code == pair(slowed, BASE).diagnosis.code == code


def test_a_faster_or_emptier_disk_is_no_evidence_for_slower_files():
    worse, better = Volume(medium="hdd", used_share=0.95), Volume(medium="ssd", used_share=0.4)

    def named(first, second):
        before = replace(BASE, conditions=replace(BASE.conditions, scratch=first))
        evidence = pair(before, after(FILES, scratch=second)).diagnosis.likeliest.evidence
        return [change.what for change in evidence.changes]

    assert (named(worse, better), named(better, worse)) == ([], ["medium", "disk-fullness"])


@pytest.mark.parametrize("on_before", [True, False])
def test_another_computer_anywhere_in_a_pool_ends_the_diagnosis(on_before):
    stranger = replace(make_run(-1), machine=replace(BASE.machine, id="other"))
    before, later = (BASE,), (after(CALLS_HALVED, PATCHED),)
    sides = ((stranger, *before), later) if on_before else (before, (stranger, *later))
    comparison = compare(*(Side(runs=runs) for runs in sides))
    assert comparison.diagnosis.code == "different-computers"


def test_a_busy_baseline_does_not_explain_a_loss():
    before = replace(BASE, conditions=replace(BASE.conditions, other_cpu_share=0.3))
    assert pair(before, after(CALLS_HALVED, PATCHED)).diagnosis.code == "protection-changed"


@pytest.mark.parametrize(
    ("flaw", "test"),
    [
        ("gather_data_sampling", "avx2-gather"),
        ("spec_store_bypass", "store-load"),
        ("spectre_v2", "indirect-branch"),
    ],
)
def test_protections_that_only_the_kernel_suite_sees(flaw, test):
    def run(day, state, speed):
        base = make_run(day, system=make_system(protections=(Protection(id=flaw, state=state),)))
        return replace(base, results=(*base.results, Result(test=test, samples=(speed,) * 10)))

    comparison = pair(run(0, ProtectionState.VULNERABLE, 1), run(1, ProtectionState.MITIGATED, 0.4))
    assert comparison.diagnosis.code == "protection-changed"
    assert comparison.diagnosis.likeliest.evidence.flaws == (flaw,)


def test_store_bypass_protection_may_slow_the_control_itself():
    first, second = (
        make_system(protections=(Protection(id="spec_store_bypass", state=state),))
        for state in (ProtectionState.OPT_IN, ProtectionState.MITIGATED)
    )
    slowed = after({"integer": 0.7, "floating-point": 0.8}, second)
    comparison = pair(make_run(0, system=first), slowed)
    assert comparison.diagnosis.code == "protection-changed"


def test_no_change_says_what_is_not_measured():
    comparison = pair(BASE, after(None, PATCHED))
    assert comparison.diagnosis.code == "no-change"
    assert "graphics, the browser, Wi-Fi" in explain(comparison).reason


def test_a_busy_run_that_shows_nothing_asks_for_a_calm_one():
    words = explain(pair(BASE, after(None, other_cpu_share=0.5)))
    assert words.next_step == BUSY.next_step


def test_programs_are_named_only_when_the_side_has_them():
    run, programs = after(EVERYTHING, other_cpu_share=0.5), (BusyProgram(name="{x}", cpu_share=1),)
    assert explain(pair(BASE, run, programs), Naming(programs=True)).warnings == (
        "After: Other programs kept the processor busy: {x}.",
    )
    assert "{x}" not in repr(explain(pair(BASE, run), Naming(programs=True)))
    assert "{x}" not in repr(explain(pair(BASE, run, programs)))


@pytest.mark.parametrize(
    ("code", "conditions"),
    [
        ("hot", {"throttled": True}),
        ("drift", {"drift": 0.6}),
        ("just-started", {"uptime_s": 20}),
        ("power-changed", {"power_changed": True}),
        ("power-differs", {"power_source": PowerSource.BATTERY}),
    ],
)
def test_conditions_warn(code, conditions):
    comparison = pair(BASE, after(None, **conditions))
    assert [warning.code for warning in comparison.warnings] == [code]
    assert explain(comparison).warnings[0].endswith(WARNINGS[code].message)


def test_a_cache_that_was_not_bypassed_warns():
    disk = (Result(test="disk-random-read", samples=(1, 1, 1), details={"cached": True}),)
    comparison = pair(make_run(0, results=disk), make_run(1, results=disk))
    assert [warning.code for warning in comparison.warnings] == ["cached"]


def test_no_words_claim_a_cause_or_advise_turning_anything_off():
    prose = " ".join(
        f"{spec.reason} {spec.next_step} {spec.step_after_gain}" for spec in ALL_SPECS
    ).lower()
    assert not [word for word in ("caused", "disable", " off") if word in prose]


def test_every_code_has_an_entry_and_is_documented():
    assert {spec.code for spec in ALL_SPECS} == set(CauseCode)
    assert set(WARNINGS) == set(WarningCode)
    page = (Path(__file__).parents[2] / "docs/verdicts.md").read_text(encoding="utf-8")
    assert [code for code in (*CauseCode, *WarningCode) if f"`{code}`" not in page] == []


@pytest.mark.parametrize(
    ("fact", "before", "after_", "is_blamed"),
    [
        ("scanner_versions", ("clamd 1.0", "falcon 7"), ("falcon 7",), False),
        ("scanner_versions", ("clamd 1.0", "falcon 7"), ("falcon 8",), True),
        ("boot_switches", (), ("mitigations=off",), False),
        ("boot_switches", ("nosmt",), ("nosmt", "nopti", "ssbd=force-off"), False),
        ("boot_switches", ("mitigations=off",), (), True),
        ("boot_switches", ("mitigations=auto,nosmt",), ("mitigations=off",), False),
        ("boot_switches", ("pti=on", "l1tf=full,force", "mds=auto"), (), False),
        (
            "boot_switches",
            (),
            ("FeatureSettingsOverride=3", "FeatureSettingsOverrideMask=3"),
            False,
        ),
        ("boot_switches", ("nopti",), ("mds=off",), True),
        ("boot_switches", (), ("nopcid",), True),
        ("boot_switches", (), ("tsx=off",), True),
        ("boot_switches", (), ("nopti", "spectre_v2=ibrs"), True),
    ],
)
def test_taking_a_cost_away_explains_no_slowdown(fact, before, after_, is_blamed):
    first = make_run(0, system=make_system(**{fact: before}))
    found = pair(first, after(PROGRAMS, make_system(**{fact: after_})))
    blamed = [change for each in found.diagnosis.causes for change in each.evidence.changes]
    assert (found.verdict, len(found.changes), bool(blamed)) == ("slower", 1, is_blamed)


@pytest.mark.parametrize(
    ("methods", "code"),
    [(("Retpolines",), "nothing-found"), (("Retpolines", "IBPB", "IBRS"), "protection-changed")],
)
def test_nor_does_a_protection_that_only_drops_a_method(methods, code):
    def system(methods):
        own = Protection(id="spectre_v2", state=ProtectionState.MITIGATED, methods=methods)
        return make_system(protections=(own,))

    first = make_run(0, system=system(("Retpolines", "IBPB")))
    assert pair(first, after(CALLS_HALVED, system(methods))).diagnosis.code == code
