"""Lets the GUI thread finish what it is doing before background work goes on.

Qt and NumPy give up Python's lock at nearly every call, and each time a busy worker keeps it for a
whole switch interval. Beside one, a paint takes several times as long.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from PySide6.QtCore import QEvent, QObject, QTimer

LONGEST_WAIT = 0.1  # seconds, since the GUI thread may itself be waiting for the worker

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
    if not _free.is_set() and threading.get_ident() != threading.main_thread().ident:
        _free.wait(LONGEST_WAIT)


class PaintsFirst(QObject):
    """A window's event filter, which gives each of its paints priority."""

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest and _free.is_set():
            painting = ExitStack()
            painting.enter_context(gui_first())
            QTimer.singleShot(0, lambda: painting.close())
        return False
