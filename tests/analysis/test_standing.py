"""A slowdown stays on show until it is gone or accepted."""

from dataclasses import replace

import pytest

from factories import CALLS_HALVED, FIRST_DAY, make_run, make_steady_run, make_system
from patchtoll.analysis import standing
from patchtoll.analysis.compare import compare
from patchtoll.analysis.fleet.survey import survey
from patchtoll.analysis.states import default_sides
from patchtoll.analysis.watch import next_step
from patchtoll.model.comparison import Series
from patchtoll.model.conditions import PowerSource
from patchtoll.report.model import SectionKind
from patchtoll.services.compare import default_comparison, side_of, with_newest_run
from patchtoll.services.export import report_of
from patchtoll.services.library import accept_as_normal, edit, load_library
from patchtoll.store.runs import RunStore

SPEEDS = {"g": 1, "s": 0.5, "w": 0.25, "l": 1.5, "b": 0.5, "d": 0.5, "h": 0.5}
CONDITIONS = {"b": {"power_source": PowerSource.BATTERY}, "d": {"other_cpu_share": 0.6}}
CONDITIONS["h"] = {"throttled": True}


def history(story):
    """Runs that are good, slow, worse, lucky, on battery, disturbed or hot. A bar is an update."""
    runs = []
    for update, state in enumerate(story.split("|")):
        for letter in state:
            speed = dict.fromkeys(CALLS_HALVED, SPEEDS[letter])
            run = make_run(len(runs), speed, system=make_system(kernel=f"6.{update}"))
            conditions = replace(run.conditions, **CONDITIONS.get(letter, {}))
            runs.append(replace(run, conditions=conditions))
    return runs


def judged(runs, **options):
    return compare(*default_sides(runs, **options), runs)


@pytest.mark.parametrize(
    ("story", "baseline"),
    [
        *(("gss", 0), ("gggssss", 2), ("g|s|s", 0), ("gs|s|ss", 0), ("gsww", 0)),
        *(("gsds", 0), ("gsd", 0), ("gsb", 0), ("gbs", 0)),
    ],
)
def test_the_last_good_level_stays_the_baseline(story, baseline):
    runs = history(story)
    found = judged(runs)
    assert (found.verdict, found.before.latest) == ("slower", runs[baseline])


@pytest.mark.parametrize("story", ["gssgg", "gsgg", "gglgg", "glggg", "gddgg", "gbbgg", "g|s|g|g"])
def test_what_has_passed_or_was_luck_leaves_nothing_behind(story):
    assert judged(history(story)).verdict in ("unchanged", "unclear")


def test_steady_figures_hold_a_slowdown_that_crowding_hides():
    slow = dict.fromkeys(CALLS_HALVED, 0.85)
    runs = [make_steady_run(0, crowded=0.6), make_steady_run(1, slow), make_steady_run(2, slow)]
    assert judged(runs).verdict == "slower"


def test_a_long_history_keeps_it_and_is_only_sampled(monkeypatch):
    runs, read, readings_of = history("g" * 13 + "s" * 80), set(), standing.readings_of
    monkeypatch.setattr(standing, "readings_of", lambda run: read.add(run.id) or readings_of(run))
    found = judged(runs)
    assert (found.verdict, found.before.latest, found.after.onset) == ("slower", *runs[12:14])
    assert len(read) <= 36


def test_an_update_that_came_later_is_not_blamed():
    assert judged(history("gs|s")).diagnosis.code == "nothing-found"
    later = judged(history("gs|s"))
    report = report_of(Series(sides=(later.before, later.after), pairs={(0, 1): later}))
    assert "already slower" in report.lines_on(SectionKind.CHANGES)[-1]
    assert judged(history("gs|w")).diagnosis.code == "os-changed"
    (machine,) = survey(history("g|s|s"), FIRST_DAY).machines
    assert (machine.verdict, machine.update.os.kernel) == ("slower", "6.1")


@pytest.mark.parametrize("handicap", ["throttled", "power_saver", "memory_pressure"])
@pytest.mark.parametrize("story", ["gh|s", "gh|ss", "g|h|s"])
def test_a_run_that_was_held_back_clears_no_update(story, handicap, monkeypatch):
    monkeypatch.setitem(CONDITIONS, "h", {handicap: True})
    found = judged(history(story))
    assert (found.verdict, found.diagnosis.code) == ("slower", "os-changed")


def test_a_computer_that_is_always_hot_is_judged_like_any_other():
    runs = [replace(r, conditions=replace(r.conditions, throttled=True)) for r in history("gs|s")]
    assert judged(runs).after.onset is runs[1]


@pytest.mark.parametrize("story", ["shh|s", "s|hh|s"])
def test_a_loss_against_hot_runs_counts_though_a_cool_one_was_as_slow(story, monkeypatch):
    monkeypatch.setitem(SPEEDS, "h", 1)
    runs = history(story)
    assert judged(runs).verdict == "slower"
    assert next_step(runs[-1], None, runs, {}).code == "unconfirmed"


def test_the_watch_announces_it_once():
    runs = history("g|sss|s")
    steps = [next_step(runs[2], runs[1].id, runs[:3], {})]
    steps += [next_step(runs[at], None, runs[: at + 1], {}) for at in (3, 4)]
    assert [(step.code, bool(step.slowdown)) for step in steps] == [
        ("slower", True),
        ("still-slower", False),
        ("still-slower", False),
    ]
    assert next_step(runs[4], None, runs, {}, accepted=runs[2].id).code == "measured"


def test_accepting_ends_it_and_can_be_undone_or_overruled():
    def verdict():
        return default_comparison(load_library()).main.verdict

    runs = history("gss")
    for run in runs:
        RunStore().save(run)
    assert "accept" in default_comparison(load_library()).main.diagnosis.actions
    edit(runs[0], pinned=True)
    accept_as_normal(runs[1].id)
    assert verdict() != "slower"
    accept_as_normal(runs[1].id, False)
    assert verdict() == "slower"
    accept_as_normal(runs[2].id)
    assert default_comparison(load_library()) is None
    edit(runs[0], pinned=True)
    assert verdict() == "slower"


@pytest.mark.parametrize(("story", "pooled"), [("gss", [1, 2]), ("gds", [2]), ("gsd", [2])])
def test_testing_again_never_pools_a_disturbed_run(story, pooled):
    runs = history(story)
    for run in runs:
        RunStore().save(run)
    library = load_library()
    sides = with_newest_run([side_of([run], library) for run in runs[:2]], library)
    assert [run.id for run in sides[1].runs] == [runs[at].id for at in pooled]
