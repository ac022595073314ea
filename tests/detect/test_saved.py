import json
import textwrap
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchtoll.detect.saved import read_saved_output
from patchtoll.errors import InputError
from patchtoll.model.system import UNNAMED_HYPERVISOR

FOLDER = "/sys/devices/system/cpu/vulnerabilities"
SPECTRE = "Mitigation; Enhanced IBRS; IBPB conditional; BHI Vulnerable"
LSCPU = f"""Architecture:     x86_64
CPU(s):           8
Model name:       Example CPU
Vulnerabilities:
  Meltdown:       Not affected
  Next year:      Vulnerable
  Spectre v2:     {SPECTRE}
"""
FIELDS = "BTIHardwarePresent       : True\nBTIWindowsSupportEnabled : True\n"
SW_VERS = "ProductName:\tmacOS\nProductVersion:\t12.1\nBuildVersion:\t21C52\n"
SYSCTL = "machdep.cpu.brand_string: Intel(R) Core(TM) i5\nmachdep.cpu.microcode_version: 16\n"


def states(text):
    found = read_saved_output(text).protections
    return {each.id: each.state for each in found if each.state != "unknown"}


@pytest.mark.parametrize(
    "text",
    [
        f"{FOLDER}/meltdown:Mitigation: PTI",
        "kim@laptop:~$ grep . *\r\nmeltdown:Mitigation: PTI\r\n",
        "./meltdown: Mitigation: PTI",
        f"==> {FOLDER}/meltdown <==\nMitigation: PTI\n",
        f"Hello,\n> > {FOLDER}/meltdown:Mitigation: PTI\nThanks",
        f"\x1b[35m\x1b[K{FOLDER}/meltdown\x1b[m\x1b[K:Mitigation:\xa0PTI",
        "Vulnérabilité Meltdown\xa0:   Mitigation; PTI",
        '{"lscpu": [{"field": "Vulnerability Meltdown:",\n "data": "Mitigation; PTI"}]}',
    ],
)
def test_ways_to_send_one_line(text):
    assert states(text) == {"meltdown": "mitigated"}


@given(st.integers(5, 60), st.booleans())
def test_lscpu_wrapped_at_any_width(width, trimmed):
    pieces = [SPECTRE[at : at + width] for at in range(0, len(SPECTRE), width)]
    wrapped = ("\n" + " " * 18).join(piece.rstrip() if trimmed else piece for piece in pieces)
    found = states(LSCPU.replace(SPECTRE, wrapped))
    assert found == {"meltdown": "not-affected", "spectre_v2": "partial", "next_year": "vulnerable"}


@given(st.integers(66, 100))
def test_a_listing_wrapped_by_mail(width):
    lines = [f"{FOLDER}/spectre_v2:{SPECTRE}", f"{FOLDER}/tsx_async_abort:Not affected", "No luck"]
    text = "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in lines)
    assert read_saved_output(text) == read_saved_output("\n".join(lines))
    assert states(text) == {"spectre_v2": "partial", "tsx_async_abort": "not-affected"}


def test_lscpu_without_a_list_of_online_cpus_counts_them_all():
    cpu = read_saved_output(LSCPU + "Thread(s) per core: 1\n").cpu
    assert (cpu.cores, cpu.threads, cpu.smt) == (8, 8, False)


@pytest.mark.parametrize(
    ("line", "hypervisor", "container"),
    [
        ("Flags: fpu sse2", None, None),
        ("Flags: fpu sse2 hypervisor", UNNAMED_HYPERVISOR, None),
        ("Hypervisor vendor: KVM", "KVM", None),
        ("Hypervisor vendor: Microsoft", "Hyper-V", None),
        ("Hypervisor vendor: Windows Subsystem for Linux", None, "WSL 1"),
    ],
)
def test_lscpu_tells_what_it_runs_in(line, hypervisor, container):
    system = read_saved_output(LSCPU + line)
    assert (system.hypervisor, system.container) == (hypervisor, container)


def test_a_flaw_that_is_not_mentioned_is_unknown():
    retbleed = next(each for each in read_saved_output(LSCPU).protections if each.id == "retbleed")
    assert (retbleed.state, retbleed.reason) == ("unknown", "not-reported")


def test_linux_outputs_merge():
    uname = "Linux private-name 6.8.0-31-generic #31-Ubuntu SMP x86_64 GNU/Linux\n"
    cpuinfo = "processor : 0\nvendor_id : GenuineIntel\nmicrocode : 0x2b\nbugs : mds\n"
    text = f"{uname}{LSCPU}\n{cpuinfo}\n{FOLDER}/mds:Vulnerable\n"
    system = read_saved_output(text)
    assert (system.cpu.name, system.cpu.threads, system.cpu.microcode) == ("Example CPU", 8, "0x2b")
    assert (system.os.kernel, states(text)["mds"]) == ("6.8.0-31-generic", "vulnerable")
    assert "private-name" not in repr(system)


def test_mac_outputs_merge():
    assert states(SW_VERS) == states(SYSCTL) == {}
    assert states(SYSCTL + SW_VERS)["meltdown"] == "mitigated"
    assert read_saved_output(SW_VERS + SYSCTL).cpu.microcode == "0x10"


@pytest.mark.parametrize(
    "text",
    [
        FIELDS,
        '{"BTIHardwarePresent":true,"BTIWindowsSupportEnabled":true,"SSBDHardwareVulnerable":null}',
        '#TYPE Object\n"BTIHardwarePresent";"BTIWindowsSupportEnabled"\n"True";"True"\n',
        "Windows OS support for branch target injection mitigation is enabled: True",
        FIELDS + "SSBDHardwareVulnerable :\nMDSHardwareVulnerable : Fal",
    ],
)
def test_ways_that_powershell_prints(text):
    assert states(text) == {"spectre_v2": "mitigated"}


def test_the_modules_guesses_are_not_inherited():
    text = """BTIHardwarePresent : False
KVAShadowRequired : True
L1TFHardwareVulnerable : False
L1TFWindowsSupportEnabled : False
BranchConfusionStatus : SYSTEM_SPECULATION_CONTROL_BRANCH_CONFUSION_HARDWARE_IMMUNE"""
    assert states(text) == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "no text"),
        ("Dear help desk,\nStatus: Unknown\nModel name: mine", "not an output"),
        ("ProductName: Toaster\nProductVersion: 10.1", "not an output"),
        ("Not affected\nMitigation: PTI\n", "lack the names"),
        (LSCPU + FIELDS, "different systems"),
        ("mds:Vulnerable\nmds:Not affected", "two answers for mds"),
        (FIELDS + FIELDS.replace("True", "False"), "two answers"),
    ],
)
def test_other_text_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_saved_output(text)


@given(st.sampled_from([LSCPU, FIELDS, SW_VERS + SYSCTL]), st.integers(0, 250), st.text())
def test_damage_never_crashes(text, position, damage):
    with suppress(InputError):
        assert read_saved_output(text[:position] + damage + text[position:]).protections


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_info_from_a_file(cli, tmp_path, encoding):
    path = tmp_path / "saved.txt"
    path.write_bytes(FIELDS.replace("\n", "\r\n").encode(encoding))
    status, out, err = cli("info", "--from", path, "--json")
    found = {each["id"]: each["state"] for each in json.loads(out)["protections"]}
    assert (status, err, found["spectre_v2"]) == (0, "", "mitigated")


def test_info_prints_tables_and_names_a_bad_file(cli, tmp_path):
    path = tmp_path / "saved.txt"
    path.write_text(LSCPU.replace("Example", "[red]Example"), encoding="utf-8")
    assert "[red]Example CPU" in cli("info", "--from", path)[1]
    assert "CVE-2017-5715" in cli("info", "--from", path, "--details")[1]
    path.write_text("hello", encoding="utf-8")
    status, out, err = cli("info", "--from", path)
    assert (status, out) == (2, "")
    assert "saved.txt: This is not an output" in err
