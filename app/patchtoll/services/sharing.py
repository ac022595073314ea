"""What the window can copy or save of a subject: each format, and the choices that it takes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, auto
from functools import cached_property
from typing import Any, Self

from patchtoll import __version__
from patchtoll.i18n import N_, _, local_time
from patchtoll.model.comparison import Machines, Series, Side
from patchtoll.model.run import Run
from patchtoll.render.drawing import Drawing
from patchtoll.render.page_cards import page_card
from patchtoll.render.painting import png_of, svg_of
from patchtoll.render.pasting import bbcode, for_sums, rich_text, tab_separated
from patchtoll.render.pictures import draw_card, title_of
from patchtoll.render.theme import DARK, LIGHT, Theme
from patchtoll.report.fleet_folder import FleetFolder
from patchtoll.report.formats.text import markdown_block
from patchtoll.report.model import Report, Sheet
from patchtoll.report.options import CardOptions, Style, as_chosen
from patchtoll.report.outline import Block, Paragraph, outline, sheet_outline
from patchtoll.report.present_pages import Page
from patchtoll.report.published import sheet_of
from patchtoll.report.tested_system import system_tables
from patchtoll.services.export import (
    DATA_SUFFIXES,
    FLEET_SUFFIXES,
    Subject,
    export,
    report_file,
    report_of,
)

Shareable = Subject | FleetFolder | Page


class Choice(Flag):
    TITLE = auto()
    STYLE = auto()
    SHAPE = auto()
    ROWS = auto()
    RANGES = auto()
    EXPLANATION = auto()
    SYSTEM = auto()
    DARK = auto()


_CONTENT = Choice.TITLE | Choice.ROWS | Choice.RANGES | Choice.EXPLANATION
_PICTURE = _CONTENT | Choice.STYLE | Choice.SHAPE | Choice.DARK
_TABLE = _CONTENT | Choice.SYSTEM


class Format(Enum):
    PNG = N_("Picture (PNG)"), ".png", _PICTURE
    SVG = N_("Picture (SVG)"), ".svg", _PICTURE
    RICH_TEXT = N_("Table for a blog or document"), ".html", _TABLE | Choice.DARK
    HTML_CODE = N_("Table as HTML code"), ".html", _TABLE | Choice.DARK
    MARKDOWN = N_("Table in Markdown"), ".md", _TABLE
    BBCODE = N_("Table in BBCode"), ".txt", _TABLE
    CELLS = N_("Table for a spreadsheet"), ".tsv", _TABLE
    PDF = N_("Full report (PDF)"), ".pdf", _CONTENT
    WEB_PAGE = N_("Full report (HTML)"), ".html", _CONTENT
    MARKDOWN_PAGE = N_("Full report (Markdown)"), ".md", _CONTENT
    TICKET = N_("Text for a ticket"), ".txt", Choice.TITLE
    CSV = N_("Data (CSV)"), ".csv", Choice(0)
    JSON = N_("Data (JSON)"), ".json", Choice(0)

    def __init__(self, title: str, suffix: str, choices: Choice) -> None:
        self.title, self.suffix, self.choices = title, suffix, choices
        self.is_picture, self.is_table = Choice.SHAPE in choices, Choice.SYSTEM in choices


@dataclass(frozen=True, slots=True)
class Request:
    format: Format = Format.PNG
    options: CardOptions = field(default_factory=CardOptions)
    system: bool = True  # the block on the test system

    def choosing(self, **options: Any) -> Self:
        return replace(self, options=replace(self.options, **options))

    @property
    def card(self) -> CardOptions:
        """Without the choices that its format does not take."""
        choices, options = self.format.choices, self.options
        style = Style.TABLE if self.format.is_table else Style.REPORT
        if Choice.ROWS not in choices:
            return CardOptions(title=options.title)
        dark = options.dark and Choice.DARK in choices
        return replace(options, style=options.style if self.format.is_picture else style, dark=dark)

    @property
    def theme(self) -> Theme:
        return DARK if self.card.dark else LIGHT


def suggested_name(subject: Shareable | Side) -> str:
    if isinstance(subject, Machines | FleetFolder):
        return "patchtoll-computers" if isinstance(subject, Machines) else "patchtoll-fleet"
    if isinstance(subject, Page):
        label, day = subject.name.lower(), ""
    else:
        last = subject.sides[-1] if isinstance(subject, Series) else subject
        run = last.latest if isinstance(last, Side) else last
        label, day = run.label or "", f"{local_time(run.started):%Y-%m-%d}" if run.started else ""
    return "-".join(["patchtoll", *re.findall(r"\w+", label)[:6], day])[:60].rstrip("-")


class Shared:
    """A subject on its way out, with no program's name in it."""

    def __init__(self, subject: Shareable, classic: bool) -> None:
        self.subject, self._classic = subject, classic

    @cached_property
    def _worded(self) -> Report | Page:
        subject = self.subject
        return subject if isinstance(subject, Page) else report_of(subject, self._classic)

    @property
    def name(self) -> str:
        if isinstance(self.subject, FleetFolder):
            return _("Fleet")
        return self._worded.name if isinstance(self._worded, Page) else self._worded.headline

    @property
    def formats(self) -> list[Format]:
        if isinstance(self.subject, FleetFolder):
            return [each for each in Format if each.suffix in FLEET_SUFFIXES and not each.is_table]
        is_page = isinstance(self.subject, Page)
        return [each for each in Format if each.is_picture or each.is_table or not is_page]

    def choices(self, request: Request) -> Choice:
        """Those that make a difference."""
        choices, looks = request.format.choices, Choice.TITLE | Choice.DARK
        if isinstance(self.subject, Page):
            return choices & (looks | Choice.EXPLANATION if self.subject.explanation else looks)
        if isinstance(self.subject, FleetFolder):
            return choices & (looks | Choice.SHAPE)
        return choices & ~Choice.RANGES if isinstance(self.subject, Run) else choices

    def title(self, request: Request) -> str:
        of = self._worded
        return self._sheet(request).title if isinstance(of, Page) else title_of(of, request.card)

    def _sheet(self, request: Request) -> Sheet:
        of = self._worded
        return of.as_chosen(request.card) if isinstance(of, Page) else sheet_of(of, request.card)

    def drawing(self, request: Request) -> Drawing:
        if isinstance(self._worded, Page):
            return page_card(self._worded, request.card, request.theme)
        return draw_card(self._worded, request.card)

    def _blocks(self, request: Request) -> Iterator[Block]:
        if isinstance(self._worded, Report) and not request.format.is_table:
            yield from outline(as_chosen(self._worded, request.card))
            return
        sheet = self._sheet(request)
        if request.format is Format.CELLS:
            sheet = replace(sheet, table=for_sums(sheet.table))
        empty = None if sheet.table.rows else sheet.table
        yield from (block for block in sheet_outline(sheet) if block is not empty)
        yield Paragraph(f"PatchToll {__version__}", small=True)
        if request.system and isinstance(self.subject, Subject):
            from patchtoll.importers.tools import TITLES  # the readers are slow to load

            yield from system_tables(self.subject, TITLES)

    def html_code(self, request: Request) -> str:
        """In ASCII, as it has no head to name an encoding."""
        code = rich_text(self._blocks(request), request.theme)
        return code.encode("ascii", "xmlcharrefreplace").decode()

    def plain_text(self, request: Request) -> str:
        """For a program that takes no rich text."""
        return tab_separated(self._blocks(request))

    def content(self, request: Request) -> bytes:
        kind = request.format
        if kind.is_picture:
            write = png_of if kind is Format.PNG else svg_of
            return write(self.drawing(request), self.title(request))
        if kind.suffix in DATA_SUFFIXES and not isinstance(self.subject, Page):
            return export(self.subject, kind.suffix, self._classic)
        if not kind.is_table and isinstance(self._worded, Report):
            return report_file(self._worded, kind.suffix, request.card)
        blocks = self._blocks(request)
        if kind is Format.MARKDOWN:
            return ("\n\n".join(map(markdown_block, blocks)) + "\n").encode()
        if kind is Format.BBCODE:
            return bbcode(blocks, request.theme).encode()
        if kind is Format.CELLS:
            return tab_separated(blocks).encode("utf-8-sig")  # so that Excel reads it as UTF-8
        return self.html_code(request).encode()
