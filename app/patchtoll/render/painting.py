"""Shows a drawing: through Qt on a widget, a page or a PNG, or as SVG with its text as text."""

from collections.abc import Iterable
from math import ceil
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from PySide6.QtCore import QBuffer, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPainter, QPen

from patchtoll.plain_text import one_line
from patchtoll.render.drawing import Align, Box, Drawing, Line, Shape

SCALE = 2

_ANCHORS = {Align.LEFT: "start", Align.CENTRE: "middle", Align.RIGHT: "end"}
_FONTS = "Inter, system-ui, 'Segoe UI', 'Helvetica Neue', 'Noto Sans', Arial, sans-serif"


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


def svg_of(drawing: Drawing, title: str) -> bytes:
    width, height = ceil(drawing.width), ceil(drawing.height)
    root = Element(
        "svg",
        _attributes(
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=f"0 0 {width} {height}",
            font_family=_FONTS,
        ),
    )
    SubElement(root, "title").text = one_line(title)
    root.extend([_element(shape) for shape in drawing.shapes])
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _element(shape: Shape) -> Element:
    if isinstance(shape, Box):
        size = _attributes(width=shape.width, height=shape.height, rx=shape.radius)
        return Element("rect", _attributes(x=shape.x, y=shape.y, **size, fill=shape.colour))
    if isinstance(shape, Line):
        ends = _attributes(x1=shape.x, y1=shape.y, x2=shape.x + shape.dx, y2=shape.y + shape.dy)
        pen = _attributes(stroke=shape.colour, stroke_width=shape.thickness, stroke_linecap="round")
        return Element("line", ends | pen)
    text = Element(
        "text",
        _attributes(
            x=shape.x + shape.width * shape.align.value,
            y=shape.y,
            text_anchor=_ANCHORS[shape.align],
            font_size=shape.style.size,
            font_weight=shape.style.weight,
            fill=shape.style.colour,
            # Holds the layout where the reader's font is wider than the one that we measured.
            textLength=shape.width,
            lengthAdjust="spacingAndGlyphs",
        ),
    )
    text.text = shape.text
    return text


def _attributes(**values: str | float) -> dict[str, str]:
    return {
        name.replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
        for name, value in values.items()
    }
