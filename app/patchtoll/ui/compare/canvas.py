"""A pyqtgraph scene in widget pixels, with our own text over it.

pyqtgraph's labels are HTML, so words that a user may have typed never go through them.
"""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QWidget

from patchtoll.render.drawing import Drawing, Shape
from patchtoll.render.painting import paint

_REACH = 100  # no shape's ink lies farther from its y


class Canvas(QWidget):
    """Subclasses fill it in `draw`, which runs again whenever the size changes."""

    def __init__(self, background: str) -> None:
        super().__init__()
        self.scene_view = _SceneView(self, background)
        self._boxes: list[pg.ViewBox] = []

    def draw(self) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        for box in self._boxes:
            box.clear()
            self.scene_view.removeItem(box)
            box.deleteLater()
        self._boxes = []
        self.draw()
        self.scene_view.viewport().update()

    def add_plot(
        self, area: QRectF, x: tuple[float, float], y: tuple[float, float], *items: object
    ) -> None:
        """`y` runs from the top of the area to its bottom."""
        box = pg.ViewBox(enableMouse=False, enableMenu=False, invertY=y[0] < y[1])
        box.setFlag(box.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        self.scene_view.addItem(box)
        box.setGeometry(area)
        box.setRange(xRange=x, yRange=sorted(y), padding=0)
        for item in items:
            box.addItem(item, ignoreBounds=True)
        self._boxes.append(box)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.scene_view.setGeometry(self.rect())
        if event.size().width() != event.oldSize().width():
            self.redraw()


class _SceneView(pg.GraphicsView):  # type: ignore[misc]
    def __init__(self, parent: QWidget, background: str) -> None:
        super().__init__(parent, background=background)
        self.under: Sequence[Shape] = ()
        self.over: Sequence[Shape] = ()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setAntialiasing(True)
        drop_index(self)

    def drawBackground(self, painter: QPainter, area: QRectF) -> None:  # noqa: N802
        super().drawBackground(painter, area)
        paint(painter, _near(self.under, area))

    def drawForeground(self, painter: QPainter, area: QRectF) -> None:  # noqa: N802
        paint(painter, _near(self.over, area))


def drop_index(view: QGraphicsView) -> None:
    """pyqtgraph's items change their bounds unannounced, so Qt's index keeps them once deleted.

    Painting then reads freed memory. Our scenes are too small to need an index.
    """
    view.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)


def _near(shapes: Sequence[Shape], area: QRectF) -> list[Shape]:
    top, bottom = area.top() - _REACH, area.bottom() + _REACH
    return [shape for shape in shapes if top < shape.y < bottom]


class Picture(QWidget):
    """Shows a drawing as it is."""

    def __init__(self) -> None:
        super().__init__()
        self._drawing = Drawing()

    def show_drawing(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.setFixedHeight(round(drawing.height))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint(painter, self._drawing.shapes)
