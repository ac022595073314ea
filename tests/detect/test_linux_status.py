import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchtoll.detect.linux.status import parse_status

# Flaw | the kernel's line | state | methods | reason
CASES = """
meltdown | Not affected | not-affected | |
meltdown | Mitigation: PTI | mitigated | PTI |
meltdown | Mitigation: None | vulnerable | |
meltdown | Unknown (XEN PV detected, hypervisor mitigation required) | unknown | | host-decides
meltdown | Something new | unknown | | unrecognised
spectre_v1 | Mitigation: Load fences | mitigated | Load fences |
spectre_v1 | Vulnerable: __user pointer sanitization and usercopy barriers only; no swapgs barriers | vulnerable | |
spectre_v2 | Mitigation: Enhanced IBRS + Retpolines | mitigated | Enhanced IBRS, Retpolines |
spectre_v2 | Mitigation: IBRS (kernel) | mitigated | IBRS |
spectre_v2 | Mitigation: Retpolines; BHI: Not affected | mitigated | Retpolines |
spectre_v2 | Mitigation: IBRS; BHI: Vulnerable, KVM: SW loop | partial | IBRS | variant-open
spectre_v2 | Mitigation: IBRS; BHI: BHI_DIS_S | mitigated | IBRS, BHI_DIS_S |
spectre_v2 | Mitigation: Enhanced IBRS, PBRSB-eIBRS: Vulnerable | partial | Enhanced IBRS | variant-open
spectre_v2 | Mitigation: Retpolines, STIBP: forced | mitigated | Retpolines, STIBP always on |
spectre_v2 | Mitigation: CSV2, but not BHB | partial | CSV2 | variant-open
spectre_v2 | Mitigation: Full retpoline - vulnerable module loaded | partial | Retpolines | module-loaded
spectre_v2 | Vulnerable: Retpoline without IBPB | vulnerable | Retpolines | weak-method
spectre_v2 | Vulnerable: eIBRS with unprivileged eBPF | vulnerable | Enhanced IBRS | ebpf
spectre_v2 | Vulnerable; IBPB: disabled; STIBP: disabled; PBRSB-eIBRS: Not affected; BHI: Vulnerable | vulnerable | |
spec_store_bypass | Mitigation: Speculative Store Bypass disabled | mitigated | SSBD |
spec_store_bypass | Mitigation: Speculative Store Bypass disabled via prctl | opt-in | SSBD on request |
l1tf | Mitigation: PTE Inversion; VMX: vulnerable | partial | PTE inversion | vm-hosting
itlb_multihit | Processor vulnerable | vulnerable | | vm-hosting
itlb_multihit | KVM: Mitigation: Split huge pages | mitigated | |
mds | Mitigation: Clear CPU buffers; SMT vulnerable | partial | Clear CPU buffers | smt
mds | Mitigation: Clear CPU buffers; SMT Host state unknown | partial | Clear CPU buffers | host-smt-unknown
mds | Vulnerable; SMT vulnerable | vulnerable | |
mds | Vulnerable: Clear CPU buffers attempted, no microcode; SMT disabled | partial | Clear CPU buffers without microcode | no-microcode
mmio_stale_data | Unknown: No mitigations | unknown | | vendor-silent
retbleed | Mitigation: IBPB; SMT enabled with STIBP protection | mitigated | IBPB |
retbleed | Vulnerable: untrained return thunk / IBPB on non-AMD based uarch | vulnerable | |
gather_data_sampling | Mitigation: AVX disabled, no microcode | mitigated | AVX off |
gather_data_sampling | Mitigation: Microcode (locked) | mitigated | Microcode |
gather_data_sampling | Vulnerable: No microcode | vulnerable | | no-microcode
spec_rstack_overflow | Vulnerable: Microcode, no safe RET | partial | Microcode | microcode-only
spec_rstack_overflow | Mitigation: SMT disabled | mitigated | SMT disabled |
indirect_target_selection | Mitigation: Vulnerable, KVM: Not affected | vulnerable | |
tsa | Mitigation: Clear CPU buffers: VM | mitigated | Clear CPU buffers for VMs |
next_year | Mitigation: Fresh idea; SMT vulnerable | partial | Fresh idea | smt
"""  # noqa: E501
ROWS = [[cell.strip() for cell in line.split("|")] for line in CASES.strip().splitlines()]


@pytest.mark.parametrize(("flaw", "text", "state", "methods", "reason"), ROWS)
def test_meaning(flaw, text, state, methods, reason):
    found = parse_status(flaw, text + "\n")
    assert (found.state, ", ".join(found.methods), found.reason or "") == (state, methods, reason)
    assert found.raw == text


@given(st.sampled_from(ROWS))
def test_lscpu_punctuation_keeps_the_meaning(row):
    flaw, text = row[:2]
    printed = text.replace(":", ";", 1).replace(":", "") if text.startswith("Mitigation") else text
    ours, theirs = parse_status(flaw, text), parse_status(flaw, printed)
    assert (ours.state, ours.methods, ours.reason) == (theirs.state, theirs.methods, theirs.reason)


@given(
    st.text(min_size=1).filter(
        lambda text: any(map(str.isalnum, text.encode().decode("ascii", "ignore")))
    )
)
def test_not_affected_is_only_ever_the_whole_line(extra):
    assert parse_status("mds", f"Not affected {extra}").state != "not-affected"
