"""Whole outputs against model-labelled answers: made-up ones, and real ones where present."""

from pathlib import Path

import pytest

from patchtoll.analysis.changes import system_changes
from patchtoll.services.importing import system_from_file

# One letter per flaw: Not affected, Mitigated, Partial, Opt-in, Vulnerable, or a dot for unknown.
FLAWS = """meltdown spectre_v1 spectre_v2 spec_store_bypass l1tf mds tsx_async_abort itlb_multihit
srbds mmio_stale_data retbleed gather_data_sampling spec_rstack_overflow reg_file_data_sampling
indirect_target_selection tsa vmscape""".split()  # noqa: SIM905
# File, states, cores, threads, microcode, and a part of the processor's name.
ANSWERS = """
cpuinfo-amd-zen5                                   N................ 16 32 0xb40401a 9950X
cpuinfo-arm-apple-m1-asahi                         ....NNNNNNNNNNNNN  -  - -         M1
cpuinfo-arm-four-core-types                        ....NNNNNNNNNNNNN  -  8 -         Cortex-A510
cpuinfo-intel-arrowlake-2026                       N................ 24 24 0x11f     285
cpuinfo-intel-broadwell-2019                       M................  2  4 0x2d      i5-5200U
cpuinfo-intel-haswell-rhel7-no-bugs                ................. 12 12 0x3c      E5-2680
cpuinfo-intel-i7-1165g7                            N................  4  8 0xa6      i7-1165G7
cpuinfo-intel-xeon-e5-2670v2                       M................ 10 20 0x42e     E5-2670
cpuinfo-vm-i5-7360u-no-microcode-line              .................  1  1 -         i5-7360U
cpuinfo-vm-vmware-opteron-6328                     N................  8 16 0x6000852 6328
cpuinfo-wsl2-ryzen-2700                            N................  8 16 -         2700
lscpu-amd-a4-6320-no-vuln-lines                    .................  1  2 -         A4-6320
lscpu-amd-ryzen-2500u-mitigations-off              NVVVNNNNN........  4  8 -         2500U
lscpu-amd-ryzen-3600x-safe-ret                     NMMONNNNNNMNMN...  6 12 -         3600X
lscpu-amd-ryzen-7735u-french-wrapped               NMMONNNNNNNNPN...  8 16 -         7735U
lscpu-arm-cortex-a53-bp-hardening                  NMMNNNNNNNNNNNNNN  6  6 -         Cortex-A53
lscpu-arm-neoverse-v2                              NMNONNNNNNNNNNNNN 72 72 -         Neoverse-V2
lscpu-arm-raspberry-pi-cm5                         NMMONNNNNNNNNNNNN  4  4 -         Cortex-A76
lscpu-intel-atom-n2800-not-affected                NNNNNN...........  2  4 -         N2800
lscpu-intel-celeron-g1610-2018-wording             MMMOM............  2  2 -         G1610
lscpu-intel-core2-e7500-vulnerable-module          MMPVM............  2  2 -         Core(TM)2
lscpu-intel-i3-4005u-processor-vulnerable          MMMOMPNV.........  2  4 -         i3-4005U
lscpu-intel-i3-8100-ibrs                           MMMOMMNMMMM......  4  4 -         i3-8100
lscpu-intel-i5-10310u-tsx-disabled                 NMMONNMMM........  4  8 -         i5-10310U
lscpu-intel-i5-10400f-narrow-terminal              NMMONNNMMPMMNNMNM  6 12 -         i5-10400F
lscpu-intel-i5-2450m-mitigations-off               VVVVPVNVN........  2  4 -         i5-2450M
lscpu-intel-i5-6300u-no-microcode                  MMMVMPPMV........  2  4 -         i5-6300U
lscpu-intel-i7-1165g7                              NMMONNNNNNN......  4  8 0xa6      i7-1165G7
lscpu-intel-i7-6700hq-mitigations-off              VVVVPVVMV........  4  8 -         i7-6700HQ
lscpu-intel-n100                                   NMMONNNNNNNNN....  4  4 -         N100
lscpu-intel-xeon-e5-2670v2-semicolons              MMMOPPNMN.NNNN... 20 40 -         E5-2670
lscpu-vm-kvm-haswell-rhel9                         MMMOMPNM..N......  2  2 -         Intel
lscpu-wsl1-i7-4790                                 .................  4  8 -         i7-4790
lscpu-wsl2-ryzen-2700                              NMMONNNNNNPNMN...  8 16 -         2700
sysfs-2018-01-minimal-retpoline                    MVV..............  -  - -         -
sysfs-2018-02-ivybridge-4.16rc1                    MMM..............  -  - -         -
sysfs-amd-zen3-2026-all-19                         NMMONNNNNNNNMNNMM  -  - -         -
sysfs-amd-zen4-safe-ret-no-microcode               NMMONNNNNNNNP....  -  - -         -
sysfs-arm-four-core-types                          NMVONNNNN........  -  - -         -
sysfs-intel-i5-8250u-off                           VVVVPVNMVV.......  -  - -         -
sysfs-intel-i5-8250u-on                            MMMOPPNMMP.......  -  - -         -
sysfs-intel-i7-1165g7                              NMMONNNNNNN......  -  - -         -
sysfs-vm-intel-bhi-vulnerable                      NMPONNNNNNNNNNNNN  -  - -         -
sysfs-vm-vmware-opteron-6328                       NMMONN...........  -  - -         -
sw_vers-10.13                                      VVVVVV...........  -  - -         -
sw_vers-13.3.1a-rapid-security-response            .................  -  - -         -
sysctl-intel-i5-3230m-mojave                       .................  2  4 0x21      i5-3230M
sysctl-intel-i5-8279u-10.14.6                      MPPOMP...........  4  8 0xca      i5-8279U
sysctl-intel-skylake-mojave-excerpt                .................  -  - -         i7-6700K
sysctl-m1-bigsur                                   ....NNNNNNNNNNNNN  8  8 -         Apple
sysctl-m1-monterey                                 ....NNNNNNNNNNNNN  8  8 -         M1
sysctl-m4-max-sequoia                              ....NNNNNNNNNNNNN 16 16 -         M4
speculationcontrol-2018-01-i7-6560u-no-microcode   M.V..............  -  - -         i7-6560U
speculationcontrol-2018-08-microsoft-example       M.MVM............  -  - -         -
speculationcontrol-2018-11-microsoft-example       M.MVM............  -  - -         -
speculationcontrol-2019-05-microsoft-example       M.MVMM...........  -  - -         -
speculationcontrol-2022-06-microsoft-example       M.MVMM...M.......  -  - -         -
speculationcontrol-2023-04-microsoft-example       M.MVMM...M.......  -  - -         -
speculationcontrol-2023-06-intel-mmio-not-enabled  N.MONN...V.......  -  - -         -
speculationcontrol-2026-08-amd-values              N.MONN...NNNVN...  -  - -         -
"""
MADE_UP_ANSWERS = """
cpuinfo                                            N................  2  4 0x8108109 3200U
lscpu                                              MMMOMPM...MVN....  6 12 -         i7-8700
lscpu-arm                                          ....NNNNNNNNNNNNN 10 10 -         Cortex-A520
lscpu-german                                       .................  6 12 -         Drei
lscpu-nosmt                                        .................  6  6 0x1f      Six
speculationcontrol                                 M.V..V...........  -  - -         -
sysctl                                             ....NNNNNNNNNNNNN 10 10 -         M2
sysfs-off                                          VM.VNV...........  -  - -         -
sysfs-on                                           MM.ONM...........  -  - -         -
"""
ROWS, MADE_UP_ROWS = (
    {line.split()[0]: line.split()[1:] for line in answers.strip().splitlines()}
    for answers in (ANSWERS, MADE_UP_ANSWERS)
)
MADE_UP = {path.stem: path for path in (Path(__file__).parent / "outputs").iterdir()}


@pytest.fixture(scope="module")
def outputs(shared):
    return {path.stem: path for path in (shared / "samples/detection").glob("*/*")}


def test_every_file_has_an_answer(outputs):
    assert outputs.keys() == ROWS.keys()


@pytest.mark.parametrize("name", ROWS)
def test_answer(outputs, name, tmp_path):
    check_answer(outputs[name], ROWS[name], tmp_path)


@pytest.mark.parametrize("name", sorted(MADE_UP))
def test_made_up_answer(name, tmp_path):
    check_answer(MADE_UP[name], MADE_UP_ROWS[name], tmp_path)


def check_answer(path, row, tmp_path):
    system = system_from_file(path)
    letters = {each.id: each.state[0].upper().replace("U", ".") for each in system.protections}
    facts = (system.cpu.cores, system.cpu.threads, system.cpu.microcode)
    *expected, cpu_name = row
    assert ["".join(map(letters.get, FLAWS)), *(str(fact or "-") for fact in facts)] == expected
    assert cpu_name in (system.cpu.name or "-")
    as_powershell_saves = tmp_path / "saved.txt"
    as_powershell_saves.write_text(path.read_text("utf-8"), "utf-16", newline="\r\n")
    assert system_from_file(as_powershell_saves) == system


def test_made_up_details():
    systems = {name: system_from_file(path) for name, path in MADE_UP.items()}
    assert [kind.cores for kind in systems["sysctl"].cpu.core_types] == [6, 4]
    assert "sam" not in repr(systems).replace("sampling", "")
    changes = system_changes(systems["sysfs-off"], systems["sysfs-on"])
    changed = {change.what.removeprefix("protection:") for change in changes}
    assert changed == {"meltdown", "mds", "spec_store_bypass"}


def test_lscpu_names_each_kind_of_core():
    cpu = system_from_file(MADE_UP["lscpu-arm"]).cpu
    kinds = [(kind.name, kind.cores) for kind in cpu.core_types]
    assert kinds == [("Cortex-A520", 3), ("Cortex-A720", 7)]
    assert (cpu.name, cpu.vendor, cpu.smt) == ("Cortex-A520 + Cortex-A720", "ARM", False)


def test_details(outputs):
    def read(name):
        return system_from_file(outputs[name])

    assert read("lscpu-wsl1-i7-4790").container == "WSL 1"
    assert read("lscpu-wsl2-ryzen-2700").hypervisor == "Hyper-V"
    assert read("sw_vers-13.3.1a-rapid-security-response").os.version == "13.3.1 (a)"
    assert [kind.cores for kind in read("sysctl-m4-max-sequoia").cpu.core_types] == [12, 4]
    assert "HOST" not in repr(read("speculationcontrol-2018-01-i7-6560u-no-microcode"))
    assert system_changes(read("sysfs-intel-i7-1165g7"), read("lscpu-intel-i7-1165g7")) == ()
    changes = system_changes(read("sysfs-intel-i5-8250u-off"), read("sysfs-intel-i5-8250u-on"))
    assert {change.what.removeprefix("protection:") for change in changes} == {
        *("meltdown", "spectre_v1", "spectre_v2", "spec_store_bypass"),
        *("mds", "srbds", "mmio_stale_data"),
    }
