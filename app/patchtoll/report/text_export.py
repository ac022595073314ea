"""The text formats, by suffix."""

from collections.abc import Callable

from patchtoll.report.csv_export import csv
from patchtoll.report.html_export import html
from patchtoll.report.markdown_export import markdown
from patchtoll.report.ticket_export import ticket
from patchtoll.report.view import Exportable

TEXT_FORMATS: dict[str, Callable[[Exportable], str]] = {
    ".md": markdown,
    ".csv": csv,
    ".html": html,
    ".txt": ticket,
}
