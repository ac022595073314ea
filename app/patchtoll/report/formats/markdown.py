"""Markdown, for a blog or an issue tracker."""

import re

from patchtoll import __version__
from patchtoll.report.model import Report, RowKind
from patchtoll.report.outline import Block, Bullets, Heading, Paragraph, outline

_MARKUP = re.compile(r"[\\`*_\[\]|#~$]|^[-+=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)] )")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def markdown(report: Report) -> str:
    return "\n\n".join([*map(_spell, outline(report)), f"PatchToll {__version__}\n"])


def _escaped(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", text.strip())
    return _LIST_NUMBER.sub(r"\1\\\2", escaped).translate(_ENTITIES)


def _spell(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_escaped(block.text)}"
    if isinstance(block, Paragraph):
        return _escaped(block.text)
    if isinstance(block, Bullets):
        return "\n".join(f"- {_escaped(line)}" for line in block.lines)
    lines = [
        [_escaped(column.title) for column in block.all_columns],
        ["---:" if column.numeric else "---" for column in block.all_columns],
    ]
    for row in block.rows:
        name, *cells = (_escaped(cell.with_range) for cell in row.name_and_cells)
        lines.append([name if row.kind is RowKind.PLAIN else f"**{name}**", *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
