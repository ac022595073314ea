"""One run against its peers."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import islice

from patchtoll.analysis.changes import changes_between
from patchtoll.analysis.diagnosis import diagnose
from patchtoll.analysis.mechanisms import levels_of
from patchtoll.analysis.noise import FALSE_ALARM_RATE
from patchtoll.analysis.pairing import pair_results
from patchtoll.analysis.peers.choice import (
    MOST_PEERS,
    is_itself,
    needs_of,
    voice_of,
)
from patchtoll.analysis.peers.norm import Norm
from patchtoll.analysis.peers.reasons import for_peers, own_warnings
from patchtoll.analysis.verdicts import decide
from patchtoll.analysis.warnings import warnings_about
from patchtoll.model.comparison import Comparison, Side, Spread, SpreadSource
from patchtoll.model.facts import Change
from patchtoll.model.order import start_of
from patchtoll.model.run import Run

Computers = Sequence[Sequence[Run]]  # each one's runs, oldest first


class Peers:
    """The computers of a folder. It keeps what many runs of one model have in common."""

    def __init__(self, computers: Computers) -> None:
        self._computers = computers
        self._voices: dict[Hashable, list[tuple[Sequence[Run], Run]]] = {}
        self._norms: dict[tuple[int, ...], Norm] = {}

    def of(self, run: Run) -> list[Run]:
        """One run for each other computer of its model, oldest first."""
        if not (run.measured_by_us and run.system.cpu.name):
            return []
        if (needs := needs_of(run)) not in self._voices:
            voices = ((each, voice_of(each, run)) for each in self._computers)
            found = [(each, voice) for each, voice in voices if voice]
            self._voices[needs] = sorted(found, key=lambda pair: start_of(pair[1]), reverse=True)
        others = (voice for each, voice in self._voices[needs] if not is_itself(run, each))
        return list(islice(others, MOST_PEERS))[::-1]

    def compare(
        self, own: Side, peers: Sequence[Run], rate: float = FALSE_ALARM_RATE
    ) -> Comparison:
        """`own` has one run, and `peers` are those `of` it."""
        run = own.latest
        if (key := tuple(map(id, peers))) not in self._norms:
            self._norms[key] = Norm(peers)
        estimates = self._norms[key].estimates(run, rate)
        verdict, items, groups, overall, _crowded = decide(estimates, rate)
        differences, typical = _differences(run, peers)
        # The causes' rules look at two runs, so the most ordinary peer stands for the rest.
        usual = Side(runs=(typical,))
        warnings = own_warnings(warnings_about(usual, own, pair_results(usual, own), ()))
        levels = levels_of(typical), levels_of(run)
        found = diagnose(usual, own, verdict, items, groups, levels, differences, warnings)
        return Comparison(
            before=Side(runs=tuple(peers), is_peers=True),
            after=own,
            verdict=verdict,
            overall=overall,
            items=items,
            groups=groups,
            changes=differences,
            warnings=warnings,
            diagnosis=for_peers(found, verdict),
            spread=Spread(SpreadSource.PEERS),
        )


def _differences(run: Run, peers: Sequence[Run]) -> tuple[tuple[Change, ...], Run]:
    """Each fact in which most peers differ, with their commonest value; and the typical peer."""
    against = [{each.what: each for each in changes_between(peer, run)} for peer in peers]
    by_fact = defaultdict(list)
    for changes in against:
        for what, change in changes.items():
            by_fact[what].append(change)
    usual = {what: _commonest(of) for what, of in by_fact.items() if 2 * len(of) > len(peers)}
    oddness = [len(changes.keys() ^ usual.keys()) for changes in against]
    return tuple(usual.values()), peers[oddness.index(min(oddness))]


def _commonest(changes: Sequence[Change]) -> Change:
    counts = Counter(each.texts for each in changes)
    return max(changes, key=lambda each: counts[each.texts])
