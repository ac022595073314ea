"""Shows a drawing through Qt: on a widget, a page or a PNG."""

from collections.abc import Iterable
from math import ceil

from PySide6.QtCore import QBuffer, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter, QPen

from patchtoll.render.drawing import Box, Drawing, Line, Shape

SCALE = 2


def paint(painter: QPainter, shapes: Iterable[Shape]) -> None:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    for shape in shapes:
        if isinstance(shape, Box):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(shape.colour))
            area = QRectF(shape.x, shape.y, shape.width, shape.height)
            painter.drawRoundedRect(area, shape.radius, shape.radius)
        elif isinstance(shape, Line):
            pen = QPen(QColor(shape.colour), shape.thickness)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            painter.drawLine(QLineF(shape.x, shape.y, shape.x + shape.dx, shape.y + shape.dy))
        else:
            painter.setPen(QColor(shape.style.colour))
            painter.setFont(shape.style.font)
            painter.drawText(QPointF(shape.x, shape.y), shape.text)


def image_of(drawing: Drawing) -> QImage:
    width, height = ceil(drawing.width) * SCALE, ceil(drawing.height) * SCALE
    # With an alpha channel Qt smooths text in grey, not in one screen's subpixel colours.
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(SCALE, SCALE)
        paint(painter, drawing.shapes)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def png_of(drawing: Drawing, title: str) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"png")
    writer.setText("Title", title)
    writer.write(image_of(drawing))
    return bytes(buffer.data().data())
