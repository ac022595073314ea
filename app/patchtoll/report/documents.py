"""The public JSON of comparisons. Names may be added here, never changed."""

from dataclasses import asdict

from patchtoll.i18n import _
from patchtoll.model.comparison import (
    Comparison,
    Estimate,
    GroupRatio,
    Item,
    Machines,
    Overall,
    Series,
    Side,
    Verdict,
)
from patchtoll.model.run import ResultKey, Run
from patchtoll.report.explain import explain
from patchtoll.report.names import Naming, side_view
from patchtoll.report.present_peers import difference_text, explain_peers
from patchtoll.report.wording.findings import worded_findings
from patchtoll.report.wording.system import describe_change

Document = dict[str, object]
_Keys = dict[ResultKey, ResultKey]


def stored_keys(comparison: Comparison) -> _Keys:
    """For the rows that were compared under another key than their run's file gives them."""
    return {
        compared.key: stored.key
        for run in comparison.runs
        if run.as_stored() is not run
        for compared, stored in zip(run.results, run.as_stored().results, strict=True)
    }


def comparison_document(comparison: Comparison, naming: Naming | None = None) -> Document:
    is_peers = comparison.before.is_peers
    words = (explain_peers if is_peers else explain)(comparison, naming or Naming())
    keys = stored_keys(comparison)
    return {
        "baseline": "peers" if is_peers else "runs",
        "sides": [_side(comparison.before), _side(comparison.after)],
        "verdict": comparison.verdict,
        "headline": words.headline,
        "summary": words.summary,
        "diagnosis": {
            "code": comparison.diagnosis.code,
            "message": words.reason,
            "evidence": words.evidence,
            "causes": [asdict(cause) for cause in words.causes],
            "everyday": words.everyday,
            "next_step": words.next_step,
        },
        "overall": [_overall(overall, keys) for overall in comparison.overall],
        "groups": [_group(group, keys) for group in comparison.groups],
        "items": [_item(item, keys.get(item.key, item.key)) for item in comparison.items],
        "changes": [
            {
                "what": change.what,
                "kind": change.kind,
                "before": change.texts[0],
                "after": change.texts[1],
                "inferred": change.inferred,
                "message": (difference_text if is_peers else describe_change)(change),
            }
            for change in comparison.changes
        ],
        "warnings": [
            {"code": warning.code, "message": message}
            for warning, message in zip(comparison.warnings, words.warnings, strict=True)
        ],
        "spread": {"code": comparison.spread.code},
        "trust": words.trust,
    }


def series_document(series: Series, naming: Naming) -> Document:
    document = comparison_document(series.main, naming)
    if len(series.sides) > 2:
        document["sides"] = [_side(side) for side in series.sides]
        document["comparisons"] = [
            {
                "before": before,
                "after": after,
                **comparison_document(series.pairs[before, after], naming),
            }
            for before, after in sorted(series.pairs, key=lambda pair: pair[::-1])
        ]
    return document


def lone_run_document(run: Run) -> Document:
    """In a comparison's shape, for a support file that has nothing to compare."""
    headline = _("No baseline yet")
    return {
        "baseline": None,
        "sides": [_side(Side(runs=(run,)))],
        "verdict": Verdict.NOT_COMPARABLE,
        "headline": headline,
        "diagnosis": {"code": "no-baseline", "message": headline},
        **{name: [] for name in ("overall", "groups", "items", "changes", "warnings")},
        "findings": worded_findings(run, {}),
        "run": run,
    }


def machines_document(machines: Machines, naming: Naming) -> Document:
    return {
        "title": machines.title,
        "machines": [
            {"name": name, **comparison_document(each, naming)} for name, each in machines.machines
        ],
    }


def _side(side: Side) -> Document:
    return {
        "runs": [run.id for run in side.runs],
        "title": side_view(side).title,
        "credit": side.latest.credit,
    }


def _estimate(estimate: Estimate) -> Document:
    return {
        "ratio": estimate.ratio,
        "low": estimate.low,
        "high": estimate.high,
        "verdict": estimate.verdict,
        "detectable": estimate.detectable,
        "basis": estimate.basis,
        "plain_ratio": estimate.plain_ratio,
    }


def _tests(of: Overall | GroupRatio, keys: _Keys) -> list[str]:
    compared = (ResultKey(test, of.mode) for test in of.tests)
    return [keys.get(key, key).test for key in compared]


def _overall(overall: Overall, keys: _Keys) -> Document:
    return {
        "mode": overall.mode,
        "before": overall.before,
        "after": overall.after,
        **_estimate(overall),
        "tests": _tests(overall, keys),
    }


def _group(group: GroupRatio, keys: _Keys) -> Document:
    return {
        "group": group.group,
        "mode": group.mode,
        **_estimate(group),
        "reason": group.reason,
        "tests": _tests(group, keys),
    }


def _item(item: Item, key: ResultKey) -> Document:
    return {
        "test": key.test,
        "mode": key.mode,
        "params": dict(key.params),
        "metric": key.metric,
        "unit": item.unit,
        "better": item.better,
        "before": item.before,
        "after": item.after,
        **_estimate(item),
        "reason": item.reason,
    }
