import pytest

from factories import make_system
from patchtoll.catalogue.flaws import known_flaws
from patchtoll.catalogue.suites import SUITES
from patchtoll.detect.saved import read_saved_output
from patchtoll.report.wording.system import present_protections, system_facts, system_notes
from translations import template

MAIN = "meltdown:Mitigation: PTI\nspectre_v2:Mitigation: IBRS\n"
WINDOWS = "KVAShadowWindowsSupportEnabled : True\nBTIWindowsSupportEnabled : True\n"
ALL_CLEAR = "The usual protections are on"


def view(text):
    return present_protections(read_saved_output(text))


def test_flaws_hit_tests_that_exist():
    tests = {test.id for suite in SUITES.values() for test in suite.tests}
    assert all(set(entry.hits) <= tests for entry in known_flaws().values())
    assert all(entry.hits for entry in known_flaws().values() if entry.costly)
    assert known_flaws()["meltdown"].slows in template()


@pytest.mark.parametrize(
    ("text", "headline"),
    [
        ("meltdown:Vulnerable\nmds:Vulnerable", "2 protections are off or missing"),
        (MAIN + "mds:Mitigation: Clear CPU buffers; SMT vulnerable", ALL_CLEAR),
        (MAIN + "itlb_multihit:KVM: Vulnerable", ALL_CLEAR),
        (MAIN + "old_microcode:Vulnerable", ALL_CLEAR),
        (MAIN + "bugs: div0", ALL_CLEAR),
        (MAIN.replace("IBRS", "CSV2, but not BHB"), "Protections are on; 1 is incomplete"),
        (
            "meltdown:Not affected\nspectre_v2:Not affected",
            "None of the reported flaws affects this processor",
        ),
        ("processor: 0\nbugs: spectre_v1 mds", "The state of most protections is not reported"),
        ("meltdown:Not affected", "The state is unknown for Spectre v2"),
        ("spectre_v2:Mitigation: CSV2, but not BHB", "The state is unknown for Meltdown"),
        ("mds:Mitigation: Clear CPU buffers", "The state is unknown for Meltdown, Spectre v2"),
        (MAIN + "bugs: mds", "The state is unknown for ZombieLoad (MDS)"),
        (MAIN + "mds:Vulnera", "The state is unknown for ZombieLoad (MDS)"),
        (MAIN + "Vulnerability L1tf: not sure", "The state is unknown for Foreshadow (L1TF)"),
        (MAIN + "$ cat *d*\nVulnerable", "The state is unknown for Unnamed"),
        (WINDOWS, ALL_CLEAR),
        (WINDOWS + "MDSHardwareVulnerable : Tr", "The state is unknown for ZombieLoad (MDS)"),
        (WINDOWS + "KVAShadowRequired : False -> True", "The state is unknown for Meltdown"),
        (WINDOWS + "and MDSHardwareVulnerable (True)", "The state is unknown for ZombieLoad (MDS)"),
    ],
)
def test_headline(text, headline):
    assert view(text).headline == headline


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("mds:Mitigation: Clear CPU buffers; SMT vulnerable", "The only step"),
        ("srbds:Vulnerable: No microcode", "Install the latest firmware"),
        ("processor: 0\nbugs: spectre_v1 mds", "The only step"),
    ],
)
def test_there_is_a_step_or_word_that_none_is_needed(text, step):
    assert view(text).step.startswith(step)


def test_nothing_is_needed_where_every_state_is_known_and_protected():
    assert present_protections(make_system(patched=True)).step.startswith("Nothing needs doing")


def test_raw_switches_are_evidence_and_not_advice():
    page = present_protections(make_system(boot_switches=("mitigations=off",)))
    assert page.rows[0].evidence == "Vulnerable · mitigations=off"
    assert page.step == page.rows[0].advice and "=" not in page.step


def test_rows_put_first_what_may_need_attention():
    page = view("meltdown:Mitigation: PTI\nsrbds:Vulnerable: No microcode\nnext_year:Vulnerable")
    new, srbds, meltdown = page.rows[:3]
    assert (new.name, new.cves, new.state_text) == ("Next year", (), "Not protected")
    assert "firmware" in srbds.advice
    assert (meltdown.year, meltdown.evidence, meltdown.advice) == (2018, "Mitigation: PTI", "")
    assert "affected by 3" in page.summary
    assert sum(page.counts.values()) == len(page.rows)


def test_an_inferred_state_says_so():
    page = view("ProductName: Mac OS X\nProductVersion: 10.15")
    meltdown = next(row for row in page.rows if row.name == "Meltdown")
    assert meltdown.state_text == "Protected (inferred)"
    assert "inferred" in page.summary


def test_facts_and_notes():
    system = make_system(hypervisor="KVM", memory_bytes=2**34, memory_integrity=False)
    facts = dict(system_facts(system))
    assert (facts["Cores"], facts["Memory"]) == ("4 cores, 8 threads", "16 GiB")
    assert facts["Memory integrity"] == "off"
    assert "Firmware" not in facts
    assert system_notes(system) == (
        "This is a virtual machine (KVM). Changes on its host are invisible from here.",
    )
