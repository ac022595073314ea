"""A report in reading order, as blocks that HTML, Markdown and the PDF each spell out."""

from collections.abc import Iterator
from dataclasses import dataclass

from patchtoll.report.model import Report, Table
from patchtoll.report.tables import spelled_out


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    small: bool = False


@dataclass(frozen=True, slots=True)
class Bullets:
    lines: tuple[str, ...]


Block = Heading | Paragraph | Bullets | Table


def outline(report: Report, level: int = 1) -> Iterator[Block]:
    yield Heading(report.headline, level)
    yield Paragraph(report.summary)
    figures = (figure.line for figure in report.key_figures)
    if lines := (*report.facts, *figures, *(f"⚠ {warning}" for warning in report.warnings)):
        yield Bullets(lines)
    for section in report.sections:
        lines = (*section.lines, *section.evidence)
        yield Heading(section.title, level + 1)
        yield Bullets(lines) if len(lines) > 1 else Paragraph(lines[0])
    for whole in report.tables:
        for table in (table for table in spelled_out(whole) if table.rows):
            yield Heading(table.title, level + 1)
            yield table
        if whole.note:
            yield Paragraph(whole.note, small=True)
    for part in report.parts:
        yield Heading(part.name, level + 1)
        yield from outline(part, level + 2)
