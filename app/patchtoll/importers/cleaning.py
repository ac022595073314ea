"""Undoing what terminals, mail and web pages do to a report."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from patchtoll.errors import InputError
from patchtoll.i18n import _

_CELLS = {"td", "th"}
_ENDS_A_CELL = {*_CELLS, "tr", "table"}
_KEEPS_LINES = {"pre", "br"}
_BLOCKS = {*_KEEPS_LINES, "table", "tr", "p", "div", "li", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"script", "style"}

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]|[\u200b\ufeff\x1a]")
_ODD_SPACE = re.compile("[\u00a0\u2002-\u200a\u202f\u3000]")
# Atomic groups, since Python before 3.11.5 mismatches a group with a possessive repeat.
_MAIL_QUOTING = re.compile(r"^[ \t]*+(?>(?:>++(?: |$))+)", re.MULTILINE)
_WEB_PAGE = re.compile(r"</(?:html|table|pre|div|p|code)>|<br ?/?>", re.IGNORECASE)
_PAGE_WITH_TABLE = re.compile(r"</t[dh]>\s*+<t[dh]\b|</pre>", re.IGNORECASE)
_FILLED_LINE = re.compile(r"^[^\S\n]*+.+", re.MULTILINE)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._cell_start: int | None = None  # in `parts`
        self._cell_keeps_lines = False
        self._last_tag = ""  # if no text has followed it; an end tag has its slash

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._mark(tag)
        self._last_tag = tag
        if tag in _CELLS:
            self._cell_start, self._cell_keeps_lines = len(self.parts), False
        self._cell_keeps_lines |= tag in _KEEPS_LINES

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self._mark(tag)
        self._last_tag = f"/{tag}"

    def handle_data(self, data: str) -> None:
        tag, self._last_tag = self._last_tag, ""
        if tag in ("tr", "/td", "/th"):  # the source's indentation
            data = data.lstrip()
        elif tag.lstrip("/") in _BLOCKS:
            data = data.removeprefix("\n")
        if tag not in _UNSEEN:
            self.parts.append(data)

    def _mark(self, tag: str) -> None:
        if tag in _ENDS_A_CELL and self._cell_start is not None:
            text = "".join(self.parts[self._cell_start :])
            cell = text if self._cell_keeps_lines else " ".join(text.split())
            self.parts[self._cell_start :], self._cell_start = [cell, "\t"], None
        if tag in _BLOCKS:
            self.parts.append("\n")


def page_text(page: str) -> str:
    """With a line for each table row, and tabs between its cells."""
    parser = _Page()
    try:
        # No `close`: it takes quadratic time over tags that never end, where a browser gives up.
        parser.feed(page + "\n")
    except (AssertionError, ValueError):  # how the parser refuses a declaration or a character
        raise InputError(_("Its HTML is damaged. Copy the results from a browser.")) from None
    return "".join(parser.parts)


def clean(text: str, keep_stray_tags: bool = False) -> str:
    """`keep_stray_tags` is for typed tables, where a name may look like a tag."""
    is_page = _PAGE_WITH_TABLE if keep_stray_tags else _WEB_PAGE
    if is_page.search(text):
        text = page_text(text)
    if "\x1b" in text or "\x1a" in text or not text.isascii():
        text = _ODD_SPACE.sub(" ", _TERMINAL_CODE.sub("", text))
    return _MAIL_QUOTING.sub("", text) if ">" in text else text


def single_spaced(text: str) -> str:
    return re.sub(r"[ \t]{2,}+|\t", " ", text)


def filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines that are not blank, with their numbers, and with no list of them all in memory."""
    number, position = 1, 0
    for match in _FILLED_LINE.finditer(text):
        number += text.count("\n", position, match.start())
        position = match.start()
        yield number, match[0]


def at_line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
