"""A background thread that runs one job at a time and hands results back to the GUI thread."""

import atexit
import sys
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, Protocol

from PySide6.QtCore import QObject, Qt, QThread, Signal, Slot

from mlviz.atomic import abandon_writes, abandoned
from mlviz.views.priority import gui_first

STACK_BYTES = 8 * 2**20  # NumPy overflows macOS's default
PATIENCE_MS = 200  # with a job that is under way when the worker is stopped


class Jobs(Protocol):
    def submit(self, job: Callable[[], Any], then: Callable[[Any], object]) -> None: ...


class Immediate:
    """In a worker's place, where there is no window to keep responsive."""

    def submit(self, job: Callable[[], Any], then: Callable[[Any], object]) -> None:
        then(job())


class _Thread(QThread):
    """It has no parent, since a job that is slow to end must not keep its window open."""

    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__()
        self._work, self.abandoned = work, threading.Event()
        self.setStackSize(STACK_BYTES)

    def run(self) -> None:
        abandoned.set(self.abandoned)
        self._work()


class Worker(QObject):
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stopped, self._stopping = False, threading.Lock()
        self._jobs: SimpleQueue[Callable[[], Any]] = SimpleQueue()
        self._receivers: deque[Callable[[Any], object]] = deque()
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = _Thread(self._work)
        self._thread.start()

    def submit(self, job: Callable[[], Any], then: Callable[[Any], object]) -> None:
        """`job` runs in the background and must not touch Qt. `then` gets its result here."""
        self._receivers.append(then)
        self._jobs.put(job)

    def stop(self) -> None:
        """Drops the waiting jobs. A slow one is left to end unheard, and replaces no file."""
        with self._stopping:
            self._stopped = True
        self._jobs.put(lambda: None)
        if not self._thread.wait(PATIENCE_MS):
            abandon_writes(self._thread.abandoned)
            atexit.register(self._thread.wait)

    def _work(self) -> None:
        while not self._stopped:
            self._run(self._jobs.get())

    def _run(self, job: Callable[[], Any]) -> None:
        try:
            outcome: tuple[Any, Exception | None] = job(), None
        except Exception as error:
            outcome = None, error
        with self._stopping:  # once stopped, this object may be deleted
            if not self._stopped:
                self._finished.emit(partial(self._hand_over, *outcome))

    @Slot(object)
    def _deliver(self, hand_over: Callable[[], None]) -> None:
        with gui_first():
            hand_over()  # a result on its own might be converted by Qt

    def _hand_over(self, result: Any, error: Exception | None) -> None:
        then = self._receivers.popleft()
        if error is not None:
            sys.excepthook(type(error), error, error.__traceback__)
        elif not self._stopped:
            then(result)
