"""When the canvas and the side panels are redrawn, so that drawing leaves time for training."""

from time import perf_counter

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer
from PySide6.QtWidgets import QGraphicsView

from mlviz.training.run import END

SHORTEST_LAG, LONGEST_LAG = 0.11, 0.33  # seconds by which the panels may trail the canvas
# With these, the lag settles where about one frame in twenty is late.
GIVE_WAY, RECOVER = 1.2, 0.99
QUICK_REFIT_MS = 50
EARLY = 0.2  # of a step, by which one may come early to be in time with the frames
MOST_OWED = 2  # steps that later frames make up for, one each, before any is skipped


class StepClock:
    """How many steps of play the next frame shows."""

    def __init__(self) -> None:
        self.reset(0)

    def reset(self, now: float, due: float = 0) -> None:
        self.steps, self._due, self._last_tick = 0, due, now

    def tick(self, speed: float, now: float) -> None:
        elapsed, self._last_tick = now - self._last_tick, now
        # Time lost to a slow frame is made up only in part, so that play never lurches.
        self._due = min(self._due + speed * elapsed, 1 + speed / 12, END)
        # Skipping a step for one late frame would leave a later frame with none.
        whole = int(self._due + EARLY)
        self.steps = max(whole - MOST_OWED, min(whole, 1))

    def take(self) -> int:
        steps, self.steps = self.steps, 0
        self._due = max(self._due - steps, -EARLY)
        return steps


class PanelPace:
    def __init__(self) -> None:
        self.lag = SHORTEST_LAG
        self._behind_since: float | None = None

    def may_skip(self) -> bool:
        self._behind_since = self._behind_since or perf_counter()
        return perf_counter() - self._behind_since < self.lag

    def caught_up(self) -> None:
        self._behind_since = None

    def note_frame(self, late: bool) -> None:
        """On a machine that cannot draw everything in time, the canvas comes first."""
        self.lag = min(max(self.lag * (GIVE_WAY if late else RECOVER), SHORTEST_LAG), LONGEST_LAG)


class PaintHold(QObject):
    """An edit that is refitted quickly is painted once, with its result, and before its words.

    Painting the points alone first would take turns with the training for Python's lock.
    """

    def __init__(self, canvas: QGraphicsView) -> None:
        super().__init__(canvas)
        self._scene, self._widget = canvas.scene(), canvas.viewport()
        self._edited_at, self._quick = 0.0, True
        self.waiting = False
        self._timer = QTimer(self, interval=QUICK_REFIT_MS, singleShot=True)
        self._timer.timeout.connect(lambda: self._widget.setUpdatesEnabled(True))

    def edited(self) -> None:
        # In a drag, edits follow each other too fast for every one to be waited for.
        if self._quick and 1000 * (perf_counter() - self._edited_at) > QUICK_REFIT_MS:
            self._widget.setUpdatesEnabled(False)
            self._timer.start()
        self._edited_at, self.waiting = perf_counter(), True

    def refitted(self) -> None:
        self._quick = 1000 * (perf_counter() - self._edited_at) < QUICK_REFIT_MS
        self.waiting = False
        self._timer.stop()
        if not self._widget.updatesEnabled():
            # The scene's own requests go first, or they would lead to a second paint.
            QCoreApplication.sendPostedEvents(self._scene, QEvent.Type.MetaCall)
            self._widget.setUpdatesEnabled(True)
            self._widget.repaint()
