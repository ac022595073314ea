"""The text of a web page, with a line for each table row and tabs between its cells."""

from html.parser import HTMLParser

from patchtoll.errors import InputError
from patchtoll.i18n import _

_CELLS = {"td", "th"}
_ENDS_A_CELL = {*_CELLS, "tr", "table"}
_KEEPS_LINES = {"pre", "br"}
_BLOCKS = {*_KEEPS_LINES, "table", "tr", "p", "div", "li", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"script", "style"}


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
    parser = _Page()
    try:
        # No `close`: it takes quadratic time over tags that never end, where a browser gives up.
        parser.feed(page + "\n")
    except (AssertionError, ValueError):  # how the parser refuses a declaration or a character
        raise InputError(_("Its HTML is damaged. Copy the results from a browser.")) from None
    return "".join(parser.parts)
