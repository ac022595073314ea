"""The meaning of a line in /sys/devices/system/cpu/vulnerabilities.

Phrases are matched on lower-case letters and digits alone, because lscpu changes the punctuation
and terminals wrap in mid-word. The strings are those of arch/x86/kernel/cpu/bugs.c and
arch/arm64/kernel/proton-pack.c.
"""

import re

from patchtoll.model.system import Protection, ProtectionState, Reason

_State = ProtectionState
_Meaning = tuple[ProtectionState, tuple[str, ...], Reason | None]  # the texts are its methods
STATUS_HEAD = r"(?:Not affected|Vulnerable|Mitigation|Unknown|KVM:|Processor vulnerable)"
_SECOND_ANSWER = re.compile(rf"(?:[-=]>|[→|]) ?{STATUS_HEAD}")
_LONGEST_STATUS = 500  # several times the longest that a kernel prints
# What a status goes on to say after its head, and so what the rest of a wrapped one holds.
_STATUS_WORDS = frozenset(
    """
    __user affected aligned always amd and asm attempted automatic avx barriers before bhb bhi
    bhi_dis_s boundary branch buffers but bypass cache clear conditional cpu csv2 dependent disabled
    ebpf eibrs enabled enhanced ept exit file filling flush flushes forced full generic hardening
    host huge hypervisor ibpb ibrs ibrs_fw inversion kernel kvm lfence loaded locked loop microcode
    minimal mitigated mitigation mitigations module necessary no not on only pages pbrsb pointer
    prctl predictor protection pte pti register ret retpoline retpolines return rsb safe
    sanitization seccomp sequence smt speculative split state status stibp store stuffing sw swapgs
    thunk thunks to tsx unknown unprivileged unsupported untrained user usercopy userspace via vm
    vmexit vmx vulnerable with
    """.split()  # noqa: SIM905
)

# A phrase that is found is used up, so the longer of two that overlap comes first. None marks
# what costs ordinary programs nothing, or what kernels did before they began to mention it.
_METHODS: tuple[tuple[str, str | None], ...] = (
    (r"vmx.*|smt(vulnerable|hoststateunknown|mitigated|enabledwithstibpprotection)", None),
    (r"pbrsbeibrs(swsequence|vulnerable|notaffected)|rsbfilling|ibrsfw", None),
    (r"(bhi(vulnerable|notaffected|retpoline)|kvm(swloop|notaffected))|butnotbhb", None),
    (r"(ibpb|stibp)disabled|stibpconditional|nosaferet|withoutibpb|.*noswapgsbarriers", None),
    (r"untrainedreturnthunkibpbonnonamd.*", None),
    (r"pteinversion", "PTE inversion"),
    (r"minimal(generic|amd)asmretpoline", "Minimal retpoline"),
    (r"(enhanced(automatic)?|e)ibrs", "Enhanced IBRS"),
    (r"fullamdretpoline|lfence", "LFENCE"),
    (r"retpoline", "Retpolines"),
    (r"ibrs", "IBRS"),
    (r"ibpdisabled", "Indirect branch prediction off"),
    (r"ibpbalwayson", "IBPB always on"),
    (r"ibpbonvmexit", "IBPB on VM exit"),
    (r"ibpbbeforeexittouserspace", "IBPB after running a VM"),
    (r"ibpb", "IBPB"),
    (r"stibp", "STIBP always on"),
    (r"bhidiss", "BHI_DIS_S"),
    (r"bhi(swloop|syscallhardening)", "BHI software loop"),
    (r"csv2", "CSV2"),
    (r"branchpredictorhardening", "Branch predictor hardening"),
    (r"bhb", "BHB clearing"),
    (r"userpointersanitization", "Pointer sanitization"),
    (r"swapgsbarriers", "SWAPGS barriers"),
    (r"storebypassdisabledviaprctl", "SSBD on request"),
    (r"andseccomp", "SSBD in sandboxes"),
    (r"storebypassdisabled", "SSBD"),
    (r"clearcpubuffersattemptednomicrocode", "Clear CPU buffers without microcode"),
    (r"clearcpubuffersvm$", "Clear CPU buffers for VMs"),
    (r"clearcpubuffers", "Clear CPU buffers"),
    (r"clearregisterfile", "Clear register file"),
    (r"tsxdisabled", "TSX off"),
    (r"avxdisabled(nomicrocode)?", "AVX off"),
    (r"saferetnomicrocode", "Safe RET without microcode"),
    (r"saferet", "Safe RET"),
    (r"untrainedreturnthunk", "Untrained return thunk"),
    (r"alignedbranchreturnthunks", "Aligned thunks"),
    (r"stuffing", "RSB stuffing"),
    (r"(?<!no)microcode", "Microcode"),
    (r"^pti$", "PTI"),
)
# What leaves a protection incomplete, the weightiest first.
_GAPS = (
    (r"(?<!avxdisabled)nomicrocode", Reason.NO_MICROCODE),
    (r"vmx.*vulnerable", Reason.VM_HOSTING),
    (r"smtvulnerable", Reason.SMT),
    (r"(bhi|pbrsbeibrs)vulnerable|butnotbhb", Reason.VARIANT_OPEN),
    (r"vulnerablemoduleloaded|unsafemodule", Reason.MODULE_LOADED),
    (r"smthoststateunknown", Reason.HOST_SMT_UNKNOWN),
    (r".vulnerable", Reason.VARIANT_OPEN),  # a part that a later kernel adds
)


def continues_status(line: str) -> bool:
    words = set(re.findall(r"\w+", line.lower()))
    return bool(words) and words <= _STATUS_WORDS


def parse_status(flaw_id: str, text: str) -> Protection:
    raw = " ".join(text.split())[:_LONGEST_STATUS]
    state, methods, reason = _interpret(flaw_id, raw)
    return Protection(id=flaw_id, state=state, methods=methods, raw=raw, reason=reason)


def _interpret(flaw_id: str, raw: str) -> _Meaning:
    key = re.sub(r"[^a-z0-9]", "", raw.lower())
    if key == "mitigation" or _SECOND_ANSWER.search(raw):
        return _State.UNKNOWN, (), Reason.UNRECOGNISED
    if key == "notaffected":
        return _State.NOT_AFFECTED, (), None
    if key.startswith("unknown"):
        host = "hypervisor" in key
        return _State.UNKNOWN, (), Reason.HOST_DECIDES if host else Reason.VENDOR_SILENT
    if key in ("kvmvulnerable", "processorvulnerable"):
        return _State.VULNERABLE, (), Reason.VM_HOSTING
    if key.startswith("kvmmitigation"):
        return _State.MITIGATED, (), None
    if head := re.match(r"(mitigation)?vulnerable|mitigationnone", key):
        return _vulnerable(key[head.end() :])
    if key.startswith("mitigation"):
        return _mitigated(flaw_id, key.removeprefix("mitigation"), raw)
    return _State.UNKNOWN, (), Reason.UNRECOGNISED


def _vulnerable(rest: str) -> _Meaning:
    methods = _methods(rest)
    if "unprivilegedebpf" in rest:
        return _State.VULNERABLE, methods, Reason.EBPF
    if "nomicrocode" in rest:
        # The kernel's half runs, and costs time, even though the whole is incomplete.
        return _State.PARTIAL if methods else _State.VULNERABLE, methods, Reason.NO_MICROCODE
    if methods == ("Microcode",):
        return _State.PARTIAL, methods, Reason.MICROCODE_ONLY
    weak = rest.startswith(("minimal", "lfence", "retpoline"))
    return _State.VULNERABLE, methods, Reason.WEAK_METHOD if weak else None


def _mitigated(flaw_id: str, rest: str, raw: str) -> _Meaning:
    methods = _methods(rest) or _unfamiliar_method(raw)
    if "viaprctl" in rest:
        return _State.OPT_IN, methods, None
    if flaw_id == "spec_rstack_overflow" and methods == ("Microcode",):
        return _State.PARTIAL, methods, Reason.MICROCODE_ONLY  # later kernels say "Vulnerable"
    gap = next((reason for phrase, reason in _GAPS if re.search(phrase, rest)), None)
    return _State.PARTIAL if gap else _State.MITIGATED, methods, gap


def _methods(rest: str) -> tuple[str, ...]:
    found = []
    for phrase, name in _METHODS:
        rest, times = re.subn(phrase, " ", rest)
        if times and name:
            found.append(name)
    return tuple(found)


def _unfamiliar_method(raw: str) -> tuple[str, ...]:
    first_part = raw[len("Mitigation") :].strip(":; ").split(";")[0].replace(":", "").strip()
    return (first_part,) if first_part else ()
