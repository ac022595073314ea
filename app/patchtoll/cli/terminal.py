"""Printing: results go to standard output, everything else to standard error."""

from typing import TYPE_CHECKING

import click
import msgspec

from patchtoll.plain_text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
_PIPED_WIDTH = 120


def print_json(document: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(document)))


def note(message: str) -> None:
    click.echo(printable(message), err=True)


def console(stderr: bool = False) -> "Console":
    """Markup is off, so that a label such as `[red]` stays that text."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = max(made.width, _PIPED_WIDTH)
    return made


def table(*titles: str, right: tuple[int, ...] = ()) -> "Table":
    """`right` lists the columns that hold figures."""
    from rich import box
    from rich.table import Table

    made = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, show_header=any(titles))
    for position, title in enumerate(titles):
        made.add_column(title, justify="right" if position in right else "left", overflow="fold")
    return made
