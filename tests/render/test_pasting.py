"""Tables for other programs keep their colours and numbers, and users' text stays text."""

import csv
import io
import re
from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import chart_subjects as subjects
from factories import AWKWARD_LABELS, make_run, make_system
from patchtoll.model.system import System
from patchtoll.render.pasting import bbcode, rich_text, tab_separated
from patchtoll.render.theme import LIGHT
from patchtoll.report.formats.text import markdown_block
from patchtoll.report.model import Cell, Column, Row, Table
from patchtoll.report.options import CardOptions, Style
from patchtoll.report.outline import Heading
from patchtoll.report.tested_system import system_tables
from patchtoll.services.examples import example_subject
from patchtoll.services.export import export
from patchtoll.services.sharing import Format, Request, Shared

MARKUP = [
    "=1+1",
    "+",
    "-",
    "@",
    '"',
    "\t",
    "\n",
    " ",
    "|",
    "[b]",
    "[/td]",
    "<i>",
    "&lt;",
    "*",
    "\\",
]
TEXTS = st.lists(st.sampled_from([*MARKUP, *AWKWARD_LABELS]), min_size=1, max_size=4).map("".join)


def blocks_of(text):
    table = Table(corner="Test", columns=(Column(text),), rows=(Row(text, (Cell("1", 1),)),))
    return [Heading(text, 1), table]


def parsed(code):
    return fromstring(f"<body>{code.replace('<br>', '<br/>')}</body>")


def tags(code):
    return [each.tag for each in parsed(code).iter()]


def markdown_of(text):
    spelled = "\n\n".join(map(markdown_block, blocks_of(text)))
    return MarkdownIt().enable(["table", "strikethrough"]).render(spelled)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(TEXTS.filter(str.strip))
@example(" =1+1")
def test_text_adds_no_markup_and_no_formula(text):
    code = rich_text(blocks_of(text), LIGHT)
    assert tags(code) == tags(rich_text(blocks_of("plain"), LIGHT))
    assert tags(markdown_of(text)) == tags(markdown_of("plain"))
    posts = (bbcode(blocks_of(each), LIGHT) for each in (text, "plain"))
    assert len({tuple(re.findall(r"\[.*?\]", post)) for post in posts}) == 1
    lines = list(csv.reader(io.StringIO(tab_separated(blocks_of(text))), csv.excel_tab))
    assert list(map(len, lines)) == [1, 0, 2, 2, 0]
    cells = [*(cell for line in lines for cell in line), *parsed(code).itertext()]
    assert not any(cell.strip().startswith(("=", "+", "-", "@")) for cell in cells)


def test_markdown_makes_no_link_and_mentions_nobody():
    text = markdown_block(Heading("www.a.org https://a.org @ann ann@a.org", 1))
    assert not re.search(r"www\.|s://|@\w", text)


def content(kind, name="macbook-2018"):
    return Shared(example_subject(name), True).content(Request(kind)).decode("utf-8-sig")


def test_rich_text_carries_its_colours_in_each_cell():
    code = content(Format.RICH_TEXT)
    styles = {"".join(cell.itertext()): cell.get("style") for cell in parsed(code).iter("td")}
    assert f"color:{LIGHT.slower}" in styles["74.29%\xa0▼"]
    assert f"color:{LIGHT.faster}" in styles["169.03%\xa0▲"]
    assert f"color:{LIGHT.muted};background-color:{LIGHT.card}" in styles["91.65%"]
    assert code.isascii()
    assert "class=" not in code


def test_cells_are_bare_numbers_beside_their_verdicts():
    lines = csv.reader(io.StringIO(content(Format.CELLS)), csv.excel_tab)
    [calls] = [line for line in lines if line[:1] == ["System Call Overhead"]]
    assert calls[2:6] == ["1021461.3", "286342.2", "28.03", "Slower"]


@pytest.mark.parametrize("kind", [each for each in Format if each.is_table])
def test_every_table_format_holds_all_three_states(kind):
    text = content(kind, "three-states-2018").replace(",", "")
    assert all(figure in text for figure in ("7346.9", "4432.1", "4644.8"))


def facts_of(subject):
    return {row.name: row.cells[0].text for row in system_tables(subject, {})[0].rows}


def test_the_test_system_gives_what_changed_for_each_side():
    facts = facts_of(subjects.pair())
    assert facts["Kernel"] == f"{make_system().os.kernel} → 6.2.0"
    assert facts["Processor"] == make_system().cpu.name
    assert len(system_tables(subjects.machines(3), {})) == 3
    assert facts_of(example_subject("macbook-2018"))["Protection"].endswith("(inferred)")


def test_a_side_that_does_not_say_borrows_nothing():
    known = make_system()
    unknown = replace(System(), os=known.os)
    facts = facts_of(subjects.series_of(make_run(system=unknown), make_run(1, system=known)))
    assert facts["Processor"] == f"Unknown → {known.cpu.name}"


def test_the_test_system_puts_every_part_of_the_power_plan_into_words():
    run = make_run()
    run = replace(run, conditions=replace(run.conditions, power_plan="balanced, balance_power"))
    assert facts_of(run)["Power plan"] == "Balanced, Leaning to battery life"


@pytest.mark.parametrize("style", Style)
def test_the_window_and_the_command_line_save_the_same_picture(qapp, style):
    subject, card = subjects.pair(), CardOptions(style=style)
    saved = Shared(subject, False).content(Request(Format.SVG, card))
    assert saved == export(subject, ".svg", card=card)
