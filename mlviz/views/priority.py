"""Lets the GUI thread finish what it is doing before background work goes on.

Qt and NumPy give up Python's lock at nearly every call, and each time a busy worker keeps it for a
whole switch interval. Beside one, a paint takes several times as long.

A worker that makes many small NumPy calls is worse. It takes the lock back before the GUI thread
has woken, and that starts the GUI thread's switch interval again, so it may never get its turn.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from time import perf_counter, sleep

from PySide6.QtCore import QEvent, QObject, QTimer

LONGEST_WAIT = 0.1  # seconds, since the GUI thread may itself be waiting for the worker
LONGEST_TURN, PAUSE = 0.008, 0.00002  # seconds that a job works, and then leaves the lock alone

_turn = threading.local()
_free = threading.Event()
_free.set()


@contextmanager
def gui_first() -> Iterator[None]:
    """For the GUI thread."""
    outermost = _free.is_set()
    _free.clear()
    try:
        yield
    finally:
        if outermost:
            _free.set()


def give_way() -> None:
    """For a job, between two pieces of its work."""
    if _free.is_set() and perf_counter() < getattr(_turn, "end", 0):
        return
    if threading.get_ident() != threading.main_thread().ident:
        if _free.is_set():
            sleep(PAUSE)
        _free.wait(LONGEST_WAIT)
    _turn.end = perf_counter() + LONGEST_TURN


def in_turns(pieces: Iterable[str]) -> Iterator[str]:
    """For a job that makes a long text."""
    for piece in pieces:
        yield piece
        give_way()


def giving_way(cancelled: threading.Event) -> Callable[[], bool]:
    """A job's `stop`, which it asks between two pieces of its work."""

    def stop() -> bool:
        give_way()
        return cancelled.is_set()

    return stop


class PaintsFirst(QObject):
    """A window's event filter, which gives each of its paints priority."""

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest and _free.is_set():
            painting = ExitStack()
            painting.enter_context(gui_first())
            QTimer.singleShot(0, lambda: painting.close())
        return False
