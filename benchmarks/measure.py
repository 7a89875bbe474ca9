"""Clocks for a real window."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

# The user's preferences, autosaves and log are neither read nor touched.
_home = tempfile.TemporaryDirectory()
os.environ.update({f"XDG_{kind}_HOME": _home.name for kind in ("CACHE", "CONFIG", "DATA")})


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


class StallClock(QObject):
    """The longest that the GUI thread goes without getting to a timer that is due."""

    def __init__(self) -> None:
        super().__init__()
        self.longest, self._last = 0.0, perf_counter()
        self._timer = QTimer(self, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()

    def _tick(self) -> None:
        self.longest, self._last = max(self.longest, perf_counter() - self._last), perf_counter()

    def stop(self) -> float:
        self._timer.stop()
        return self.longest


def output_of(*command: object) -> str:
    # QtPy has named our binding in the environment, and Orange uses another.
    env = {name: value for name, value in os.environ.items() if name != "QT_API"}
    done = subprocess.run(list(map(str, command)), env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def printed_by(*command: object) -> float:
    return float(output_of(*command).split()[-1])
