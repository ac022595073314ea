"""Grouping runs by state, and the default comparison."""

from dataclasses import replace

from factories import CALLS_HALVED, make_run, make_system
from patchtoll.analysis.compare import compare
from patchtoll.analysis.states import default_sides, group_by_state
from patchtoll.analysis.watch import next_step
from patchtoll.model.conditions import BusyProgram, PowerSource
from patchtoll.model.notes import RunNotes
from patchtoll.model.run import Kind, Result
from patchtoll.services.compare import compare_sides, default_comparison, side_of
from patchtoll.services.library import Library


def old(day, **fields):
    return make_run(day, **fields)


def new(day, speed=None, **fields):
    return make_run(day, speed, system=make_system(kernel="7.0"), **fields)


def under(run, **conditions):
    return replace(run, conditions=replace(run.conditions, **conditions))


def chosen(runs, **options):
    return tuple([runs.index(run) for run in side.runs] for side in default_sides(runs, **options))


def test_states_follow_the_system_and_the_users_names():
    runs = [old(0), old(1), new(2), new(3), new(4), old(5)]
    sides = group_by_state(runs[::-1], {runs[4].id: "new fan"})
    assert [(side.name, len(side.runs)) for side in sides] == [
        (None, 2),
        (None, 2),
        ("new fan", 1),
        (None, 1),
    ]


def test_the_present_state_meets_the_one_before_it():
    assert chosen([new(0), old(1), old(2), new(3), new(4)]) == ([1, 2], [3, 4])


def test_one_state_gives_the_last_two_runs():
    assert chosen([old(0), old(1), under(old(2), other_cpu_share=0.9)]) == ([1], [2])
    assert default_sides([]) is None
    assert default_sides([old(0), old(1, kind=Kind.LAB)]) is None


def test_a_suspended_run_is_never_the_default_baseline():
    assert chosen([old(0), under(old(1), suspended=True), old(2)]) == ([0], [2])
    assert chosen([old(0), under(old(1), suspended=True), new(2)]) == ([0], [2])
    assert default_sides([under(old(0), suspended=True), new(1)]) is None


def test_a_disturbed_run_is_the_baseline_only_for_want_of_another():
    busy = under(old(1), other_cpu_share=0.5)
    assert chosen([old(0), busy, old(2)]) == chosen([old(0), busy, new(2)]) == ([0], [2])
    assert chosen([busy, old(2)]) == chosen([busy, new(2)]) == ([0], [1])


def test_busy_runs_and_other_power_settings_are_not_pooled():
    on_battery = under(old(0), power_source=PowerSource.BATTERY)
    runs = [on_battery, old(1), under(new(2), other_cpu_share=0.5), new(3)]
    assert chosen(runs) == ([1], [3])
    assert chosen(runs[:3]) == ([1], [2])


def test_an_unrecorded_change_is_not_pooled_away():
    assert chosen([old(0), new(1), new(2), new(3), new(4, CALLS_HALVED)]) == ([0], [4])


def test_a_pinned_run_meets_the_present():
    runs = [old(0), old(1), new(2), new(3), new(4)]
    assert chosen(runs, pinned=runs[0].id) == ([0], [2, 3, 4])
    assert chosen(runs, pinned=runs[2].id) == ([2], [3, 4])
    assert chosen(runs, pinned=runs[4].id) == chosen(runs)


def test_a_run_of_other_tests_is_passed_over():
    disk = old(1, results=(Result(test="disk-random-read", value=1),))
    assert chosen([old(0), disk, old(2)]) == ([0], [2])


def test_quick_runs_give_way_to_full_ones():
    assert chosen([old(0, kind=Kind.QUICK), old(1), new(2, kind=Kind.QUICK)]) == ([1], [2])


def test_the_default_comparison_uses_own_runs_pins_and_notes():
    runs = (old(0), old(1), under(old(2), other_cpu_share=0.5), old(3, machine="another"))
    indexer = BusyProgram(name="indexer", cpu_share=0.5)
    notes = {runs[0].id: RunNotes(pinned=True), runs[2].id: RunNotes(programs=(indexer,))}
    library = Library(runs=runs, notes=notes, machine_id=runs[0].machine.id)
    assert [side.runs for side in default_comparison(library).sides] == [runs[:1], runs[1:2]]
    assert side_of([runs[2], runs[0]], library).programs == (indexer,)
    assert default_comparison(replace(library, machine_id="a third")) is None


def test_each_side_meets_the_first_and_the_previous():
    sides = [side_of([old(day)], Library()) for day in range(4)]
    assert list(compare_sides(sides, Library()).pairs) == [(0, 1), (0, 2), (0, 3), (1, 2), (2, 3)]


def visit(day, speed=None):
    return make_run(day, speed, system=make_system(skipped_kernels=("7.0",)))


def test_a_visit_to_the_older_kernel_is_the_before_side():
    runs = [new(0, CALLS_HALVED), visit(1)]
    assert chosen(runs) == ([1], [0])
    found = compare(*default_sides(runs), runs)
    assert (found.verdict, found.warnings) == ("slower", ())
    assert [change.texts[1] for change in found.changes] == ["7.0"]
    assert chosen([*runs, new(2)]) == ([1], [2])


def test_a_rollback_a_pinned_run_and_the_watch_keep_the_order_of_time():
    assert chosen([new(0), old(1)]) == ([0], [1])
    runs = [new(0), visit(1, CALLS_HALVED)]
    assert chosen(runs, pinned=runs[0].id) == ([0], [1])
    assert next_step(runs[1], None, runs, {}).code == "unconfirmed"
