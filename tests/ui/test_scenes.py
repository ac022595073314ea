import pytest
from PySide6.QtWidgets import QGraphicsScene

from patchtoll.ui.compare.canvas import Canvas
from patchtoll.ui.history.trend import TrendChart


@pytest.mark.parametrize("make", [lambda: Canvas("#ffffff"), TrendChart])
def test_no_chart_keeps_an_index_that_could_outlive_its_items(qtbot, make):
    chart = make()
    qtbot.addWidget(chart)
    scene = getattr(chart, "scene_view", chart).scene()
    assert scene.itemIndexMethod() is QGraphicsScene.ItemIndexMethod.NoIndex
