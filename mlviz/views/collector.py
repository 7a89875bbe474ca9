"""Runs the cycle collector on the GUI thread. Left to itself, it frees Qt objects on a worker."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

INTERVAL_MS = 50
NEW_OBJECTS = 700  # that make a young collection worth while
# A full collection looks through every recorded step, so it waits for a pause, within reason.
FULL_IN_A_PAUSE, FULL_ANYWAY = 200, 6000  # young collections since the last
PAUSE_TICKS = 40


class Collector:
    def __init__(self, is_idle: Callable[[], bool]) -> None:
        self._is_idle, self._idle_ticks = is_idle, 0

    def tick(self) -> None:
        rested, self._idle_ticks = self._idle_ticks, self._idle_ticks + 1 if self._is_idle() else 0
        if rested and not self._idle_ticks:
            return  # the user has just acted, and waits for the answer
        new, _, since_full = gc.get_count()
        if since_full > (FULL_IN_A_PAUSE if self._idle_ticks > PAUSE_TICKS else FULL_ANYWAY):
            gc.collect()
        elif new > NEW_OBJECTS:
            gc.collect(1)


@contextmanager
def collecting(is_idle: Callable[[], bool]) -> Iterator[None]:
    collector, timer = Collector(is_idle), QTimer(interval=INTERVAL_MS)
    timer.timeout.connect(collector.tick)
    timer.start()
    gc.freeze()  # what is there already stays for good
    try:
        yield
    finally:
        timer.stop()
        gc.unfreeze()
