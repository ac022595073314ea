"""A page that redraws after a change only once someone looks at it."""

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent

from patchtoll.ui.widgets import ScrollPage


class LazyPage(ScrollPage):
    def __init__(self, *changes: SignalInstance) -> None:
        super().__init__()
        self._stale = True
        for signal in changes:
            signal.connect(self.invalidate)

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self._stale = False
            self.refresh()

    def refresh(self) -> None:
        raise NotImplementedError
