"""Clocks for a real window."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget


class PaintClock(QObject):
    """Notes when a widget is painted with something new, as told by `showing`."""

    def __init__(self, widget: QWidget, showing: Callable[[], object] = object) -> None:
        super().__init__()
        self.times: list[float] = []
        self.shown: object = None
        self._showing = showing
        widget.installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint and (showing := self._showing()) is not self.shown:
            self.shown = showing
            self.times.append(perf_counter())
        return False

    def rate(self) -> float:
        return (len(self.times) - 1) / (self.times[-1] - self.times[0])


def run_for(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def run_until(done: Callable[[], object]) -> None:
    """Returns once the event that made it true, a paint included, has been handled in full."""
    while not done():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
