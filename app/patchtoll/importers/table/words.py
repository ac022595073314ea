"""Tables typed with single spaces, where names hold spaces too."""

import re
from difflib import get_close_matches
from itertools import islice

from patchtoll.i18n import _
from patchtoll.importers.cleaning import filled_lines
from patchtoll.importers.draft import MOST_RESULTS, on_line, too_many_figures
from patchtoll.importers.table.cells import DIRECTION_WORDS, Row, direction_in, figure_in

_MOST_WORDS = 200
_MOST_OTHER_LINES = 15
_ENDS_IN_DIRECTION = re.compile(rf"(?im) \(?(?:{DIRECTION_WORDS})[). \t]{{0,200}}+$")
_TITLES = ("better", "direction", "higher/lower", "higher-or-lower")
_IS_BETTER = re.compile(r"(?i)(?<=\w) is better")


def split_words(text: str) -> list[Row]:
    """Read from the right: the direction, perhaps a unit, the figures, and then the name."""
    if not _ENDS_IN_DIRECTION.search(text):
        return []
    lines = [
        (number, _IS_BETTER.sub("", line[:2000]).split()[:_MOST_WORDS] or [""])
        for number, line in islice(filled_lines(text), MOST_RESULTS + 1)
    ]
    parsed = {number: parts for number, words in lines if (parts := _parts(words))}
    if not parsed or len(lines) > _MOST_OTHER_LINES + 2 * len(parsed):  # prose, not a table
        return []
    if len(lines) > MOST_RESULTS:
        raise too_many_figures(MOST_RESULTS)
    count = min(len(figures) for _name, figures, _rest in parsed.values())
    first, last = min(parsed), max(parsed)
    rows = []
    for number, words in lines:
        if number in parsed:
            name, figures, rest = parsed[number]
            if len(figures) > count and not _ends_a_name(figures[-count - 1], figures[-count]):
                raise on_line(number, _unclear_columns())
            rows.append(Row(number, [" ".join(name + figures[:-count]), *figures[-count:], *rest]))
        elif number < first and len(words) == count + 2 and words[-1].lower() in _TITLES:
            rows.append(Row(number, [*words[:-1], "unit", words[-1]]))
        elif first - 1 <= number <= last + 1 and _looks_like_a_row(words, first < number < last):
            raise on_line(number, _("A row needs a name, a figure, and “higher” or “lower”."))
        elif number >= first - 1:
            rows.append(Row(number, [" ".join(words)]))
    return rows


def _parts(words: list[str]) -> tuple[list[str], list[str], list[str]] | None:
    """The name's words, the figures, and the unit and direction."""
    *front, direction = words
    if len(front) < 2 or not direction_in(direction):
        return None
    unit = "" if figure_in(front[-1]) else front.pop()
    start = len(front)
    while start > 1 and figure_in(front[start - 1]):
        start -= 1
    return (front[:start], front[start:], [unit, direction]) if start < len(front) else None


def _looks_like_a_row(words: list[str], inside: bool) -> bool:
    """Just above or below the table it takes more, since titles end in years and versions."""
    if len(words) < 2 or words[0].startswith("#"):
        return False
    if inside:
        return bool(direction_in(words[-1]) or any(map(figure_in, words[-2:])))
    misspelt = get_close_matches(words[-1].lower(), ("higher", "lower"), cutoff=0.7)
    return bool(misspelt and any(map(figure_in, words)))


def _ends_a_name(number: str, following: str) -> bool:
    """As in “Copy 1024 5909.7”, but not “Copy 314 685” or a row with one figure too many."""
    grouped = len(number) <= 3 and re.match(r"\d{3}(?!\d)", following)
    return not grouped and bool(re.fullmatch(r"\d+[^\W\d]*", number))


def _unclear_columns() -> str:
    return _(
        "It is ambiguous where the name ends and the figures begin. "
        "Put tabs, semicolons or commas between the columns."
    )
