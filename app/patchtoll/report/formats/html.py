"""One HTML file that needs nothing else, with every value escaped."""

from collections.abc import Iterable

from patchtoll import __version__, i18n
from patchtoll.bundle import resource_path
from patchtoll.report.axis import RatioAxis, axis_for, has_bar
from patchtoll.report.model import Report
from patchtoll.report.outline import Block, outline


def html(report: Report) -> str:
    return render_blocks("page.html", outline(report), title=report.headline)


def render_blocks(template: str, blocks: Iterable[Block], **values: object) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(resource_path("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(axis_for=axis_for, has_bar=has_bar, span=_span)
    return environment.get_template(template).render(
        blocks=[(type(block).__name__, block) for block in blocks],
        language=i18n.language().replace("_", "-"),
        version=__version__,
        **values,
    )


def _span(axis: RatioAxis, one: float, other: float) -> str:
    """The CSS that stretches a box between two ratios."""
    left, right = sorted((axis.share(one), axis.share(other)))
    return f"left:{left:.1%};width:{right - left:.1%}"
