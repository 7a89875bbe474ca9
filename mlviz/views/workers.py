"""A background thread that runs one job at a time and hands results back to the GUI thread."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal, Slot

STACK_BYTES = 8 * 2**20  # NumPy overflows macOS's default


class _Runner(QObject):
    done = Signal(object)
    failed = Signal(object)

    @Slot(object, object)
    def run(self, job: Callable[[], Any], then: Callable[[Any], None]) -> None:
        try:
            self.done.emit(partial(then, job()))
        except Exception as error:
            self.failed.emit(error)


class Worker(QObject):
    _submitted = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stopped = False
        self._thread = QThread(self)
        self._thread.setStackSize(STACK_BYTES)
        self._runner = _Runner()
        self._runner.moveToThread(self._thread)
        self._submitted.connect(self._runner.run)
        self._runner.done.connect(self._deliver)
        self._runner.failed.connect(self._report)
        self._thread.start()

    def submit(self, job: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """`job` runs in the background and must not touch Qt. `then` gets its result here."""
        self._submitted.emit(job, then)

    def stop(self) -> None:
        self._stopped = True
        self._thread.quit()
        self._thread.wait()

    @Slot(object)
    def _deliver(self, hand_over: Callable[[], None]) -> None:
        if not self._stopped:
            hand_over()

    @Slot(object)
    def _report(self, error: Exception) -> None:
        sys.excepthook(type(error), error, error.__traceback__)
