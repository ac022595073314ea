"""The text formats, by suffix."""

from collections.abc import Callable

from patchtoll.report.formats.csv import csv
from patchtoll.report.formats.html import html
from patchtoll.report.formats.markdown import markdown
from patchtoll.report.formats.ticket import ticket
from patchtoll.report.view import Exportable

TEXT_FORMATS: dict[str, Callable[[Exportable], str]] = {
    ".md": markdown,
    ".csv": csv,
    ".html": html,
    ".txt": ticket,
}
