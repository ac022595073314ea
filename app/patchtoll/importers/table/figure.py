"""What one cell holds. It is a figure only if all of it is understood."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from patchtoll.importers.numbers import is_either_way, read_number
from patchtoll.importers.table.units import unit_of

_DIGITS = r"[.,]?\d(?>(?:[\d.,]++|[ '’_](?=\d{3}(?!\d)))*)"
_PLAIN = re.compile(
    rf"([-+−]?(?:{_DIGITS}(?:[eE][-+]?\d+)?|(?i:nan|inf(?:inity)?)$))"
    r" ?((?:[^\W\d_]|[%/×°])[^\s\d,;()\[\]±~→>]{0,20}+(?: [^\W\d]+(?:/[^\W\d]+)?){0,2})?"
)
_TERM = re.compile(r"(\d[\d.,]*+) ?([^\W\d]++) ?")
_CLOCK = re.compile(r"(?:(\d{1,3}):(?=\d\d:))?(\d{1,3}):([0-5]\d(?:[.,]\d+)?)")
_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_POWERS = {
    sign: 10.0**power
    for signs, power in (("십十", 1), ("백百", 2), ("천千", 3), ("만万萬", 4), ("억億亿", 8))
    for sign in signs
}
_HAN_DIGITS = str.maketrans("〇零一二两三四五六七八九", "001223456789")
_NUMERAL = re.compile(rf"((?:[\d.,]*+ ?[{''.join(_POWERS)}] ?)+[\d.,]*+) ?(\D*)")
# A spread, or a change in per cent, says nothing of the figure itself.
REMARK = re.compile(
    r" {0,9}(?:[(\[*] {0,9}(?:[-+−±↑↓▲▼~] {0,9})?\d[\d.,]*+ ?(?:%|[x×])(?: [a-z]+)?[)\]*]"
    r"|\(?(?:±|\+/?-) {0,9}(?:\d[\d.,]*+|nan)(?: ?%| ?[nuμµm]?s\b)?\)?)"
)
ARROW = re.compile(r" ?(?:-{1,2}>|=>|[→⇒]) ?")
_BETWEEN = re.compile(rf"{ARROW.pattern}| ?/ ?(?=\d)| vs\.? | ?\((?=\d.*\)$)")
_BLANK = re.compile(r"(?i)[-–—?]*|#?n/?a|null|none")
_NUMERIC_START = re.compile(
    r"(?:[~≈<>≤≥약約约$(]|(?i:about|approx\.?|around|ca\.|over|under)|초당|[毎每]秒)?"
    r" ?[-+−±↑↓▲▼]? ?[.,]?\d(?!.*[^\W\d]{5})"
)
_CHANGE = re.compile(r"[^(]*\d ?(?:%|[x×배倍])(?:[ )].*)?|[-+−±↑↓▲▼x×].*|~")


class Figure(NamedTuple):
    terms: tuple[tuple[str, float], ...]  # numbers as typed, each with what it is multiplied by
    unit: str

    def value(self, mark: str | None) -> float:
        if len(self.terms) == 1 and self.terms[0][1] == 1:
            return read_number(self.terms[0][0], mark)
        return rounded(sum(read_number(number, mark) * size for number, size in self.terms))

    def size(self, mark: str) -> float:
        """In the base unit of its kind."""
        return self.value(mark) * getattr(unit_of(self.unit), "size", 1.0)


def rounded(value: float) -> float:
    """Without the error that multiplying leaves in the last digits."""
    return float(f"{value:.12g}")


@lru_cache(maxsize=4096)
def figure_in(cell: str) -> Figure | None:
    text = cell if cell.isascii() else unicodedata.normalize("NFKC", cell)
    if remark := REMARK.search(text, 1):
        spread_unit = re.search(r"[nuμm]?s$", remark[0])
        front = text[: remark.start()]
        if spread_unit and front[-1].isdigit():  # 37.5 ± 0.3 ms
            front += spread_unit[0]
        text = front + REMARK.sub("", text[remark.end() :])
    return _numeral(text) or _plain(text) or _duration(text)


def _plain(text: str) -> Figure | None:
    if not (match := _PLAIN.fullmatch(text)):
        return None
    unit = match[2] or ""
    scale, _space, rest = unit.partition(" ")
    if scale in _SCALES:
        return Figure(((match[1], _SCALES[scale]),), rest)
    return Figure(((match[1], 1),), unit)


def _duration(text: str) -> Figure | None:
    if clock := _CLOCK.fullmatch(text):
        return Figure(((clock[1] or "0", 3600), (clock[2], 60), (_decimal(clock[3]), 1)), "s")
    found = _TERM.findall(text) if not _TERM.sub("", text) else []
    units = [unit for _number, word in found if (unit := unit_of(word)) and unit.kind == "time"]
    if not 1 < len(found) == len(units) or any(a.size <= b.size for a, b in pairwise(units)):
        return None
    terms = zip(found, units, strict=True)
    return Figure(tuple((_decimal(term[0]), unit.size) for term, unit in terms), "s")


def _decimal(number: str) -> str:
    """No part of a duration is in thousands, and a fourth decimal says so."""
    return f"{number}0" if is_either_way(number) else number


def _numeral(text: str) -> Figure | None:
    """As in 14만7천65 or 1億2千万: a myriad multiplies all that follows the last larger one."""
    match = None if text.isascii() else _NUMERAL.fullmatch(text.translate(_HAN_DIGITS))
    if not match or (match[2] and not unit_of(match[2])):
        return None
    if re.search(r"[百千万萬億亿]\d$", match[1]):  # 1万5 is 15,000 in Chinese, 10,005 in Japanese
        return None
    terms: list[tuple[str, float]] = []
    for number, sign in re.findall(r"([\d.,]*) ?([^\d., ]?) ?", match[1]):
        size = _POWERS.get(sign, 1)
        smaller = [term for term in terms if term[1] < size] if size >= 1e4 else []
        terms[len(terms) - len(smaller) :] = [(each, part * size) for each, part in smaller]
        if number or (sign and not smaller):
            terms.append((number or "1", size))
    descending = all(first[1] > second[1] for first, second in pairwise(terms))
    return Figure(tuple(terms), match[2]) if descending else None


def pair_in(cell: str) -> tuple[str, str] | None:
    """Two figures, as in “12/15” or “12 → 15 ms”. A unit that only the last has is for both."""
    parts = _BETWEEN.split(REMARK.sub("", cell))
    if len(parts) != 2:
        return None
    first, second = parts[0], parts[1].removesuffix(")")
    if not ((one := figure_in(first)) and (other := figure_in(second))):
        return None
    return f"{first} {'' if one.unit else other.unit}".strip(), second


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(cell))


def is_change(cell: str) -> bool:
    return bool(_CHANGE.fullmatch(cell[:1] + REMARK.sub("", cell[1:])))


def is_certain(cell: str) -> bool:
    """A figure with a known unit or none, where “4 threads” may be a title."""
    figure = figure_in(cell)
    return figure is not None and (not figure.unit or unit_of(figure.unit) is not None)


def is_numeric(cell: str) -> bool:
    """Meant as a figure, so that it is refused if it is none, and never taken for a note."""
    return bool(figure_in(cell) or _NUMERIC_START.match(cell) or pair_in(cell))
