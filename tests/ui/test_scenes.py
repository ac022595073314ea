from PySide6.QtWidgets import QGraphicsScene

from patchtoll.ui.history.trend import TrendChart


def test_the_trend_keeps_no_index_that_could_outlive_its_items(qtbot):
    chart = TrendChart()
    qtbot.addWidget(chart)
    assert chart.scene().itemIndexMethod() is QGraphicsScene.ItemIndexMethod.NoIndex
