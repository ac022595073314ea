from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations

import pytest
from PySide6.QtGui import QFont, QFontMetricsF

import chart_subjects as subjects
from factories import AWKWARD_LABELS, make_run
from patchtoll import __version__
from patchtoll.render import fonts
from patchtoll.render.card_content import content_of
from patchtoll.render.drawing import Box
from patchtoll.render.pdf import report_pages
from patchtoll.render.pictures import CardOptions, draw_card
from patchtoll.render.theme import DARK
from patchtoll.services.examples import example_subject
from patchtoll.services.export import view_of

pytestmark = pytest.mark.usefixtures("qapp")

SUBJECTS = {
    "macbook": lambda: example_subject("macbook-2018"),
    "pair": subjects.pair,
    "three-states": lambda: example_subject("three-states-2018"),
    "five-servers": lambda: example_subject("five-servers-2018"),
    "extreme": subjects.extreme_pair,
    "seven-states": lambda: subjects.states(7),
    "nine-machines": lambda: subjects.machines(9),
    "nothing-in-common": lambda: subjects.series_of(make_run(), make_run(1, results=())),
    "run": make_run,
    "run-without-results": lambda: make_run(results=(), indexes=()),
    "run-with-suites": lambda: subjects.with_suites(make_run(), failed=("page-fault",)),
}


@cache
def view(name):
    return view_of(SUBJECTS[name]())


def words(drawing):
    return " ".join(label.text for label in drawing.labels)


def assert_legible(drawing):
    for label in drawing.labels:
        assert 0 <= label.x <= label.x + label.width <= drawing.width, label.text
        assert label.style.size <= label.y <= drawing.height, label.text
    for one, other in combinations(drawing.labels, 2):
        upper, lower = (one, other) if one.y < other.y else (other, one)
        if lower.y - upper.y < lower.style.size * 0.8:
            shared = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
            assert shared <= 0.5, (one.text, other.text)


@pytest.mark.parametrize("tall", [False, True])
@pytest.mark.parametrize("name", SUBJECTS)
def test_no_text_leaves_the_card_or_covers_other_text(name, tall):
    card = draw_card(view(name), CardOptions(tall=tall))
    assert_legible(card)
    assert card.height > card.width if tall else (card.width, card.height) == (1200, 675)
    assert f"PatchToll {__version__}" in words(card)


@pytest.mark.parametrize("name", ["macbook", "extreme"])
def test_the_longest_title_still_leaves_a_legible_card(name):
    assert_legible(draw_card(view(name), CardOptions(title="A very long title, " * 30)))


def test_a_card_can_stand_out_of_context():
    pair = view_of(subjects.pair())
    main, text = pair.main, words(draw_card(pair, CardOptions()))
    cell = main.groups[0].rows[0].cells[0]
    for fact in (main.machine, main.before.system, main.after.system, main.after.dates):
        assert fact in text
    for figure in (cell.marked, cell.range, main.scores[0].text, main.scores[0].caption):
        assert figure in text


@pytest.mark.parametrize("name", ["macbook", "three-states", "five-servers"])
def test_an_example_keeps_its_credit_and_every_row(name):
    text = words(draw_card(view(name), CardOptions()))
    assert content_of(view(name)).credit in text
    assert "no samples" in text
    assert "left out" not in text


@pytest.fixture(params=[(100, 1), (130, 1), (100, 1.2), (130, 1.2)], ids=str)
def any_font(request, monkeypatch):
    """The installed font, made wider and taller."""
    stretch, growth = request.param
    usual = fonts._font

    def font(size, weight, spoken):
        changed = QFont(usual(size, weight, spoken))
        changed.setStretch(stretch)
        changed.setPixelSize(round(size * growth))
        return changed

    monkeypatch.setattr(fonts, "_font", font)
    monkeypatch.setattr(fonts, "_metrics", lambda *key: QFontMetricsF(font(*key)))


@pytest.mark.parametrize("title", [None, "A very long title, " * 30], ids=["own", "long"])
@pytest.mark.parametrize("tall", [False, True])
@pytest.mark.parametrize("name", ["macbook", "pair"])
def test_a_card_keeps_every_core_row_in_any_font(any_font, name, tall, title):
    card = draw_card(view(name), CardOptions(tall=tall, title=title))
    assert_legible(card)
    assert "left out" not in words(card)
    cells = content_of(view(name)).body.cells
    assert len(cells) == 24
    assert not Counter(cell.marked for cell in cells) - Counter(label.text for label in card.labels)


def test_rows_that_do_not_fit_are_counted_and_the_largest_changes_and_warnings_stay():
    text = words(draw_card(view("extreme"), CardOptions()))
    total = sum(len(group.rows) for group in view("extreme").main.groups)
    assert f"of {total} rows are left out" in text
    assert "▼ 0.020×" in text
    assert view("extreme").main.explanation.warnings
    assert all(warning in text for warning in view("extreme").main.explanation.warnings)


def test_warnings_beyond_the_room_are_counted():
    pair = view("macbook")
    many = replace(pair.main.explanation, warnings=tuple(f"Warning {n}" for n in range(40)))
    card = draw_card(
        replace(pair, against_first=(replace(pair.main, explanation=many),)), CardOptions()
    )
    assert_legible(card)
    assert f"{40 - words(card).count('Warning ')} more warnings" in words(card)


def test_three_states_stand_against_the_first_and_the_previous():
    text = words(draw_card(view_of(subjects.states()), CardOptions()))
    for title in ("Unpatched → Update 1", "Unpatched → Update 2", "Update 1 → Update 2"):
        assert title in text


def test_options_set_the_title_and_the_colours():
    card = draw_card(view("macbook"), CardOptions(title="My Mac", dark=True))
    assert "My Mac" in words(card)
    assert card.shapes[0] == Box(0, 0, 1200, 675, DARK.card)


@pytest.mark.parametrize("name", ["five-servers", "extreme", "run-with-suites"])
def test_report_pages_are_legible(name):
    for page in report_pages(view(name), content_of(view(name)), 1242):
        assert_legible(page)


def test_report_pages_hold_every_figure_and_labels_as_typed():
    pair = view_of(subjects.pair(label=" ".join(AWKWARD_LABELS)))
    text = " ".join(words(page) for page in report_pages(pair, content_of(pair), 1242))
    assert " ".join(AWKWARD_LABELS) in text
    for cell in content_of(pair).body.cells:
        assert (
            f"{cell.before_text} {cell.after_text} {cell.unit} {cell.marked} {cell.range}" in text
        )


def test_a_wide_card_of_one_run_has_every_test_of_its_score():
    text = words(draw_card(view("run-with-suites"), CardOptions()))
    assert "System calls" in text
    assert "Floating point" in text


def test_a_crowded_card_shows_speeds_before_waits_and_in_one_column():
    def suites_only(run):
        results = subjects.with_suites(replace(run, results=(), indexes=())).results
        return replace(run, indexes=(), results=tuple(r for r in results if r.mode != "all"))

    pair = view_of(subjects.series_of(suites_only(make_run()), suites_only(make_run(1))))
    text = words(draw_card(pair, CardOptions()))
    assert "One core / Set load" in text
    assert "wait" not in text
    assert "none found slower or faster" in text


def test_a_partial_score_is_called_so_in_full():
    before = make_run()
    before = replace(before, results=before.results[:4], indexes=())
    card = draw_card(view_of(subjects.series_of(before, subjects.patched_run())), CardOptions())
    assert_legible(card)
    assert "from 2 of 12 tests" in words(card)
