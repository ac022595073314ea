from dataclasses import fields, replace

import pytest
from msgspec import structs

from factories import make_run, make_system
from patchtoll.analysis.changes import changes_between, same_state, system_changes
from patchtoll.analysis.eligibility import are_repeats
from patchtoll.detect.linux.status import parse_status
from patchtoll.model.conditions import PowerSource, Volume
from patchtoll.model.facts import Direction
from patchtoll.model.system import Privilege, System, Update
from patchtoll.report.wording.system import describe_change, system_facts


def with_status(flaw, text):
    return make_system(protections=(parse_status(flaw, text),))


def lines(changes):
    return [describe_change(change) for change in changes]


@pytest.mark.parametrize(
    ("flaw", "before", "after"),
    [
        ("spectre_v2", "Mitigation: Full generic retpoline", "Mitigation: Retpolines"),
        ("spectre_v2", "Mitigation: Full AMD retpoline", "Vulnerable: LFENCE"),
        ("spectre_v2", "Mitigation: Enhanced IBRS", "Mitigation: Enhanced / Automatic IBRS"),
        ("spectre_v2", "Mitigation: IBRS, IBPB", "Mitigation; IBRS; IBPB conditional; RSB filling"),
        ("spectre_v2", "Mitigation: IBRS", "Mitigation: IBRS; BHI: Vulnerable"),
        (
            "spectre_v2",
            "Mitigation: Retpolines",
            "Mitigation: Retpolines - vulnerable module loaded",
        ),
        (
            "spec_rstack_overflow",
            "Mitigation: safe RET, no microcode",
            "Vulnerable: Safe RET, no microcode",
        ),
        ("spec_rstack_overflow", "Mitigation: microcode", "Vulnerable: Microcode, no safe RET"),
        ("itlb_multihit", "KVM: Mitigation: VMX disabled", "KVM: Vulnerable"),
        (
            "l1tf",
            "Mitigation: PTE Inversion",
            "Mitigation: PTE Inversion; VMX: cache flushes, SMT vulnerable",
        ),
        ("next_year", "Mitigation: Fresh idea: big", "Mitigation; fresh idea big"),
    ],
)
def test_rewording_is_no_change(flaw, before, after):
    old, new = with_status(flaw, before), with_status(flaw, after)
    assert system_changes(old, new) == system_changes(new, old) == ()
    assert same_state(old, new)


@pytest.mark.parametrize(
    "before", ["Unknown: No mitigations", "Vulnerable: Unprivileged eBPF enabled"]
)
def test_unknown_becoming_known_is_no_change(before):
    new = replace(with_status("spectre_v2", "Mitigation: IBRS"), firmware="1.2", vbs=True)
    for old in (with_status("spectre_v2", before), make_system(protections=(), kernel=None)):
        assert system_changes(old, new) == ()
        assert same_state(old, new)


@pytest.mark.parametrize(
    ("flaw", "before", "after", "line"),
    [
        ("meltdown", "Vulnerable", "Mitigation: PTI", "Meltdown: not protected → protected"),
        (
            "spectre_v2",
            "Mitigation: Retpolines",
            "Mitigation: IBRS",
            "Spectre v2, method: Retpolines → IBRS",
        ),
        ("retbleed", "Not affected", "Mitigation: IBRS", "Retbleed: not affected → protected"),
        (
            "mds",
            "Vulnerable: Clear CPU buffers attempted, no microcode; SMT vulnerable",
            "Mitigation: Clear CPU buffers; SMT vulnerable",
            "ZombieLoad (MDS), method: Clear CPU buffers without microcode → Clear CPU buffers",
        ),
        (
            "mds",
            "Vulnerable; SMT Host state unknown",
            "Mitigation: Clear CPU buffers; SMT Host state unknown",
            "ZombieLoad (MDS): not protected → partly protected",
        ),
    ],
)
def test_real_changes(flaw, before, after, line):
    old, new = with_status(flaw, before), with_status(flaw, after)
    assert lines(system_changes(old, new)) == [line]
    assert not same_state(old, new)


def test_the_usual_suspects():
    old = make_system(
        memory_bytes=2**34, security_software=(), memory_integrity=False, storage_drivers=("a", "b")
    )
    new = replace(old, memory_bytes=2**33, security_software=("Guard",), memory_integrity=True)
    assert lines(system_changes(old, new)) == [
        "Memory integrity: off → on",
        "Memory: 16.0 GiB → 8.0 GiB",
        "Security software: none → Guard",
    ]
    assert (
        system_changes(old, replace(old, memory_bytes=2**34 - 2**27, storage_drivers=("b", "a")))
        == ()
    )


def test_a_kernel_patched_under_the_same_release():
    system = make_system()
    old, new = (replace(system, os=replace(system.os, kernel_build=build)) for build in ("1", "2"))
    assert lines(system_changes(old, new)) == ["Kernel: 6.1.0 1 → 6.1.0 2"]


def test_conditions_and_scratch_volume():
    run = make_run()

    def on(version, source, **volume):
        conditions = replace(run.conditions, power_source=source, scratch=Volume(**volume))
        results = (
            structs.replace(run.results[0], test="database-read-only", details={"sqlite": version}),
        )
        return replace(run, conditions=conditions, results=results)

    old = on("3.40", PowerSource.MAINS, medium="ssd", used_share=0.8)
    assert changes_between(old, on("3.40", None, scheduler="bfq", used_share=0.85)) == ()
    assert lines(
        changes_between(old, on("3.45", PowerSource.BATTERY, medium="hdd", used_share=0.95))
    ) == [
        "Power: plugged in → on battery",
        "Kind of disk: SSD → hard disk",
        "Disk space used: 80% → 95%",
        "SQLite version: 3.40 → 3.45",
    ]


FIRST = make_system(
    cpu=replace(make_system().cpu, architecture="arm64"),
    privilege=Privilege.USER,
    model="A",
    memory_bytes=2**34,
    firmware="1",
    hypervisor="KVM",
    boot_switches=(),
    vbs=False,
    memory_integrity=False,
    security_software=(),
    storage_drivers=("a",),
    graphics_drivers=("a",),
    restart_pending=False,
    scanner_versions=("Guard 1",),
    call_filters=0,
    smart_app_control="off",
    process_protections=(),
    split_lock_penalty=False,
    memory_hardening=(),
    huge_pages="madvise",
    encrypted=False,
    frequency_driver="acpi-cpufreq",
    highest_mhz=4200,
    clock_limit_percent=100,
    boost=True,
    power_limits_w=(28, 64),
    clock_source="tsc",
    renderer="A",
    renderer_driver="Mesa 1",
    software_rendering=False,
)
COSTLIER = {
    "emulation": "Rosetta",
    "call_filters": 1,
    "smart_app_control": "on",
    "process_protections": ("store-bypass",),
    "split_lock_penalty": True,
    "memory_hardening": ("init_on_alloc",),
    "encrypted": True,
    "highest_mhz": 2800,
    "clock_limit_percent": 80,
    "boost": False,
    "power_limits_w": (15, 66),
    "clock_source": "hpet",
    "software_rendering": True,
    "memory_bytes": 2**33,
    "vbs": True,
    "memory_integrity": True,
    "security_software": ("Guard",),
    "protections": make_system(patched=True).protections,
}
OF_UNKNOWN_COST = {
    "scanner_versions": ("Guard 2",),
    "privilege": Privilege.SYSTEM,
    "huge_pages": "always",
    "frequency_driver": "amd-pstate",
    "renderer": "B",
    "renderer_driver": "Mesa 2",
    "model": "B",
    "firmware": "2",
    "hypervisor": "Xen",
    "boot_switches": ("spectre_v2=ibrs",),
    "storage_drivers": ("b",),
    "graphics_drivers": ("b",),
    "restart_pending": True,
    "cpu": replace(FIRST.cpu, microcode="0x1"),
    "os": replace(FIRST.os, kernel="7.0"),
}
ONLY_SHOWN = {
    "skipped_kernels": ("7.0",),
    "container": "Docker",
    "updates": (Update(name="KB1"),),
}


def test_small_wobbles_are_no_change():
    cpu = replace(FIRST.cpu, rated_mhz=1200)
    warm = replace(FIRST, cpu=cpu, highest_mhz=4180, power_limits_w=(25, 60), renderer=None)
    assert system_changes(FIRST, warm) == ()


def test_a_run_from_before_these_facts_is_a_repeat_of_one_with_them():
    full = replace(FIRST, cpu=replace(FIRST.cpu, rated_mhz=2800))
    assert system_changes(make_system(), full) == ()
    older = make_run(0, system=make_system(cpu=FIRST.cpu))
    assert are_repeats([older, make_run(1, system=full)])


@pytest.mark.parametrize("name", [field.name for field in fields(System)])
def test_every_recorded_field_has_a_fact_with_a_direction(name):
    second = replace(FIRST, **{name: (COSTLIER | OF_UNKNOWN_COST | ONLY_SHOWN)[name]})
    forward, back = (
        {change.direction for change in system_changes(*order)}
        for order in ((FIRST, second), (second, FIRST))
    )
    if name in COSTLIER:
        assert (forward, back) == ({Direction.COSTLIER}, {Direction.CHEAPER})
    else:
        assert forward == back == (set() if name in ONLY_SHOWN else {Direction.UNKNOWN})
    assert name == "protections" or system_facts(second) != system_facts(FIRST)


def test_a_power_mode_has_the_name_that_windows_shows():
    run = make_run()
    saving, usual = (
        replace(run, conditions=replace(run.conditions, power_plan=plan))
        for plan in ("balanced, best-efficiency", "balanced")
    )
    (change,) = changes_between(saving, usual)
    assert describe_change(change) == "Power plan: Balanced, Best power efficiency → Balanced"
    assert change.texts == ("balanced, best-efficiency", "balanced")
