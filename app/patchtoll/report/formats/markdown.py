"""Markdown, for a blog or an issue tracker."""

import re

from patchtoll.report.outline import Block, Bullets, Heading, Paragraph, outline
from patchtoll.report.view import Exportable, RatioView

_MARKUP = re.compile(r"[\\`*_\[\]|#~$]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)] )")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def markdown(view: Exportable) -> str:
    return "\n\n".join(_spell(block) for block in outline(view)) + "\n"


def _escaped(text: str | RatioView) -> str:
    plain = text if isinstance(text, str) else text.marked
    escaped = _MARKUP.sub(r"\\\g<0>", plain.strip())
    return _LIST_NUMBER.sub(r"\1\\\2", escaped).translate(_ENTITIES)


def _spell(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_escaped(block.text)}"
    if isinstance(block, Paragraph):
        return _escaped(block.text)
    if isinstance(block, Bullets):
        return "\n".join(f"- {_escaped(line)}" for line in block.lines)
    rule = ["---:" if column in block.figures else "---" for column in range(len(block.titles))]
    rows = [[_escaped(cell) for cell in row] for row in (block.titles, *block.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:]))
