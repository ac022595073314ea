"""What is usual for a model, how far its computers spread, and where one run lies."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import exp, fsum, hypot, sqrt
from statistics import fmean, median
from typing import NamedTuple

from msgspec import structs

from patchtoll.analysis import noise
from patchtoll.analysis.eligibility import rebuilt_runners
from patchtoll.analysis.estimates import Estimates, draft_of_whole
from patchtoll.analysis.hypotheses import Hypothesis, Scope, Subject, subject_of_row, subjects_of
from patchtoll.analysis.peers.choice import LEAST_PEERS
from patchtoll.analysis.pools import crowding_of
from patchtoll.analysis.readings import Reading, readings_of
from patchtoll.model.comparison import Estimate, Item, Verdict
from patchtoll.model.run import Kind, Run, Status

# Never measured: what cooling, memory and firmware may add between sound computers of one model.
_BETWEEN_TWINS = 0.04
# Calls on a Zen 3 fell 1.6 for each unit of log crowding. No steady figure stands in for them here.
_CROWDING_COST = 0.8
_MAD_TO_SPREAD = 1.4826
_MEDIAN_VARIANCE = 1.57  # of a median, over that of a mean
_FURTHEST = 3  # in spreads: a peer beyond it has a fault of its own, and counts as if it were there


class _Row(NamedTuple):
    level: float  # the peers' median, as a logarithm of speed
    scatter: float  # what is usual among their samples
    crowding: float  # likewise, of the crowding of their cores
    offsets: Mapping[int, float]  # from that level, by the peer's place


class Norm:
    """Plain figures only, since the reference loops mean something else on each computer."""

    def __init__(self, peers: Sequence[Run]) -> None:
        self._peers = peers
        found: dict[Hashable, dict[int, Reading]] = defaultdict(dict)
        for place, peer in enumerate(peers):
            for each in readings_of(peer):
                if each.figure:
                    found[_work(each)][place] = each
        self._rows = {work: _row(of) for work, of in found.items() if len(of) >= LEAST_PEERS}

    def estimates(self, run: Run, false_alarm_rate: float) -> Estimates:
        """The errors allow for few peers at that rate, so decide at the same one."""
        own = {each.key: each for each in readings_of(run)}
        rows = {
            key: row
            for key, each in own.items()
            if each.figure and (row := self._rows.get(_work(each)))
        }
        items = {key: _item(each, rows.get(key)) for key, each in own.items()}
        drafts: dict[Subject, Estimate] = {subject_of_row(key): of for key, of in items.items()}
        doubt, hypotheses = self._doubt(run), []
        for subject, share in subjects_of(tuple(rows)).items():
            parts = [(own[key], rows[key]) for key in subject.rows]
            offsets = _mean_offsets([row for _each, row in parts])
            if subject.scope is Scope.CONTRAST or len(offsets) < LEAST_PEERS:
                continue
            shift = fmean([each.level - row.level for each, row in parts])
            unsteady = fmean([_unsteadiness(each, row) for each, row in parts])
            spread = _spread(offsets, fmean([each.spread for each, _row in parts]))
            tested = Hypothesis(subject, share, shift, spread)
            z = tested.z(false_alarm_rate)
            spread *= noise.student_t(z, noise.PRIOR_WEIGHT + len(offsets) - 1) / z
            hypotheses.append(structs.replace(tested, error=hypot(spread, unsteady, doubt)))
            if subject.scope is not Scope.ROW:
                drafts[subject] = draft_of_whole(tested, shift, items)
        return Estimates(drafts, hypotheses, ())

    def _doubt(self, run: Run) -> float:
        """What the run has and most peers do not, so that their spread cannot show it."""
        rebuilt = 2 * sum(bool(rebuilt_runners(peer, run)) for peer in self._peers)
        return hypot(
            sqrt(2) * noise.REBUILT_RUNNER if rebuilt > len(self._peers) else 0,
            noise.QUICK_RUN if run.kind is Kind.QUICK else 0,
        )


def _work(reading: Reading) -> Hashable:
    return reading.key, reading.work


def _row(readings: Mapping[int, Reading]) -> _Row:
    level = median(each.level for each in readings.values())
    offsets = {place: each.level - level for place, each in readings.items()}
    scatter = median(each.error for each in readings.values())
    return _Row(level, scatter, median(map(_crowding, readings.values())), offsets)


def _crowding(reading: Reading) -> float:
    return crowding_of([reading], {}) or 0


def _unsteadiness(own: Reading, row: _Row) -> float:
    """What its scatter and crowding, beyond the peers', may have done to its plain figure."""
    crowded = _CROWDING_COST * max(_crowding(own) - row.crowding, 0)
    return sqrt(max(own.error**2 - row.scatter**2, 0) + crowded**2)


def _mean_offsets(rows: Sequence[_Row]) -> list[float]:
    """Of each peer that has every row. Taken so, a score's spread needs no correlations."""
    places = set(rows[0].offsets).intersection(*(row.offsets for row in rows))
    return [sum(row.offsets[place] for row in rows) / len(rows) for place in places]


def _spread(offsets: Sequence[float], between_days: float) -> float:
    """Of one more computer around the peers' median. Few peers lean on what is assumed."""
    count, assumed = len(offsets), hypot(between_days, _BETWEEN_TWINS)
    limit = _FURTHEST * max(_MAD_TO_SPREAD * median(map(abs, offsets)), assumed)
    squares = fsum(min(abs(each), limit) ** 2 for each in offsets)
    variance = (noise.PRIOR_WEIGHT * assumed**2 + squares) / (noise.PRIOR_WEIGHT + count - 1)
    return sqrt(max(variance, between_days**2) * (1 + _MEDIAN_VARIANCE / count))


def _item(own: Reading, row: _Row | None) -> Item:
    ratio = exp(own.level - row.level) if row else None
    lacking = "unsupported" if own.result.status is Status.UNSUPPORTED else "failed"
    return Item(
        key=own.key,
        unit=own.result.unit,
        better=own.result.better,
        before=exp(own.sign * row.level) if row else None,
        after=own.figure,
        ratio=ratio,
        plain_ratio=ratio,
        verdict=Verdict.NOT_COMPARABLE,
        reason=None if row else "too-few-peers" if own.figure else lacking,
    )
