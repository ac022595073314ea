"""Chooses a picture's title, form and colours over a live preview."""

from functools import partial

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from patchtoll.i18n import _
from patchtoll.render.drawing import Drawing
from patchtoll.render.painting import SCALE, image_of, paint
from patchtoll.render.pictures import CardOptions, draw_card, render_picture
from patchtoll.report.model import Report
from patchtoll.ui.dialogs.base import Dialog
from patchtoll.ui.dialogs.files import save_as
from patchtoll.ui.session import Session
from patchtoll.ui.widgets import Text, button, primary_button, row

_LONGEST_TITLE = 160


def copy_card(session: Session, report: Report, options: CardOptions) -> None:
    QGuiApplication.clipboard().setImage(image_of(draw_card(report, options)))
    session.message.emit(_("Copied. Paste it anywhere."))


class _Preview(QWidget):
    def __init__(self, border: str) -> None:
        super().__init__()
        self.drawing, self._border = Drawing(1, 1), border
        self.setAccessibleName(_("Preview"))

    def minimumSizeHint(self) -> QSize:
        return QSize(320, 180)

    def paintEvent(self, event: QPaintEvent) -> None:
        card = self.drawing
        scale = min((self.width() - 2) / card.width, (self.height() - 2) / card.height)
        width, height = card.width * scale, card.height * scale
        with QPainter(self) as painter:
            painter.translate((self.width() - width) // 2, (self.height() - height) // 2)
            painter.fillRect(QRectF(-1, -1, width + 2, height + 2), QColor(self._border))
            painter.scale(scale, scale)
            paint(painter, card.shapes)


class PictureDialog(Dialog):
    def __init__(self, session: Session, parent: QWidget, report: Report, name: str) -> None:
        super().__init__(parent, _("Export a picture"))
        self._session, self._report, self._name = session, report, name
        headline = report.headline
        self.title = QLineEdit(headline)
        self.title.setPlaceholderText(headline)
        self.title.setMaxLength(max(_LONGEST_TITLE, len(headline)))
        self.title.setAccessibleName(_("Title"))
        self.title.setCursorPosition(0)
        self.shape = _choice(_("Shape"), _("Wide"), _("Tall"))
        self.colours = _choice(_("Colours"), _("Light"), _("Dark"))
        self.colours.setCurrentIndex(session.theme.dark)
        self.preview, self._status = _Preview(session.theme.border), Text(role="small", wrap=False)
        buttons = self.buttons(
            primary_button(_("Save PNG…"), partial(self._save, ".png")),
            button(_("Copy image"), self._copy),
            button(_("Save SVG…"), partial(self._save, ".svg")),
        )
        label = Text(_("Title"), wrap=False)
        self.body.addLayout(row(label, self.title, self.shape, self.colours, grow=1))
        self.body.addWidget(self.preview, 1)
        self.body.addLayout(row(self._status, buttons, spacing=16, grow=1))
        self.title.textChanged.connect(self._refresh)
        self.shape.currentIndexChanged.connect(self._refresh)
        self.colours.currentIndexChanged.connect(self._refresh)
        self._refresh()
        self.fit(980, 660)

    @property
    def options(self) -> CardOptions:
        tall, dark = self.shape.currentIndex() == 1, self.colours.currentIndex() == 1
        return CardOptions(self.title.text(), tall, dark)

    def _refresh(self) -> None:
        card = self.preview.drawing = draw_card(self._report, self.options)
        self.preview.setAccessibleDescription("\n".join(label.text for label in card.labels))
        self.preview.update()
        size = _("{width} × {height} pixels")
        self._status.setText(size.format(width=card.width * SCALE, height=card.height * SCALE))

    def _copy(self) -> None:
        copy_card(self._session, self._report, self.options)
        self._status.setText(_("Copied. Paste it anywhere."))

    def _save(self, suffix: str) -> None:
        content = partial(render_picture, self._report, suffix, self.options)
        save_as(self._session, self, self._name + suffix, content, self.accept)


def _choice(name: str, *entries: str) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.addItems(entries)
    box.setMinimumWidth(box.sizeHint().width() + 16)
    return box
