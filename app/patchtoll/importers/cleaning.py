"""Undoing what terminals, mail and web pages do to a report."""

import re
from collections.abc import Iterator

from patchtoll.importers.web_page import page_text

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]|[\u200b\ufeff\x1a]")
_ODD_SPACE = re.compile("[\u00a0\u2002-\u200a\u202f\u3000]")
# Atomic groups, since Python before 3.11.5 mismatches a group with a possessive repeat.
_MAIL_QUOTING = re.compile(r"^[ \t]*+(?>(?:>++(?: |$))+)", re.MULTILINE)
_WEB_PAGE = re.compile(r"</(?:html|table|pre|div|p|code)>|<br ?/?>", re.IGNORECASE)
_PAGE_WITH_TABLE = re.compile(r"</t[dh]>\s*+<t[dh]\b|</pre>", re.IGNORECASE)
_FILLED_LINE = re.compile(r"^[^\S\n]*+.+", re.MULTILINE)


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
