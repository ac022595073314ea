"""The card that gives the answer: a headline, the overall ratios and the first warning."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from patchtoll.i18n import _, ngettext
from patchtoll.model.comparison import Verdict
from patchtoll.report.model import KeyFigure, Report
from patchtoll.ui.compare.aside import basis_lines
from patchtoll.ui.session import Session
from patchtoll.ui.style import tone_of
from patchtoll.ui.widgets import Card, Text, clear, column, fill, row, tooltip_text


def figure_column(figure: KeyFigure, compact: bool = False) -> QVBoxLayout:
    def centred(*texts: Text) -> QHBoxLayout:
        return row(None, *texts, None, spacing=4)

    tone = tone_of(figure.cell.verdict)
    marks = [Text(figure.cell.mark, tone=tone, wrap=False)] if figure.cell.mark else []
    number = Text(figure.cell.text, "title" if compact else "figure", tone=tone, wrap=False)
    number.setToolTip(tooltip_text("\n".join(basis_lines(figure.cell))))
    spread = _("range {range}").format(range=figure.cell.range) if figure.cell.range else ""
    title, *captions = (
        centred(Text(line, "small", wrap=False))
        for line in (figure.title, figure.caption, spread)
        if line
    )
    return column(None, title, centred(*marks, number), *captions, None, spacing=0)


class Headline(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._verdict = session, Verdict.UNCLEAR
        self.title, self.summary = Text(role="title"), Text(role="muted")
        self.context, self.warning = Text(role="small"), Text(role="heading", tone="caution")
        self._figures = row(spacing=24)
        words = column(None, self.title, self.summary, self.warning, self.context, None, spacing=4)
        self.add(row(words, self._figures, spacing=24, grow=0))

    def show_report(self, report: Report, compact: bool) -> None:
        """`compact` sets it smaller, which leaves a short window room for the chart."""
        self._verdict = report.verdict or Verdict.UNCLEAR
        for text, size in ((self.title, 17), (self.summary, 12), (self.warning, 12)):
            text.setStyleSheet(f"QLabel {{ font-size: {size}px; }}" if compact else "")
        self.body.setContentsMargins(*((20, 6, 14, 6) if compact else (24, 12, 22, 12)))
        self.title.setText(report.headline)
        self.summary.setText(report.summary)
        ends = (*report.sides[:1], *report.sides[-1:])
        dates = " → ".join(dict.fromkeys(side.dates for _role, side in ends if side.dates))
        self.context.setText(" · ".join(filter(None, (report.machine, dates, report.credit))))
        self.warning.setText(_first_of(report.warnings))
        for text in (self.summary, self.context, self.warning):
            text.setVisible(bool(text.text()))
        clear(self._figures)
        fill(self._figures, *(figure_column(figure, compact) for figure in report.key_figures[:2]))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(0, 0, 6, self.height())
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(self._session.theme.fill_of(self._verdict)))
            painter.drawRoundedRect(QRectF(self.rect()), 10, 10)


def _first_of(warnings: Sequence[str]) -> str:
    if len(warnings) < 2:
        return "".join(f"⚠ {warning}" for warning in warnings)
    rest = len(warnings) - 1
    more = ngettext("{count} more warning below.", "{count} more warnings below.", rest)
    return f"⚠ {warnings[0]} {more.format(count=rest)}"
