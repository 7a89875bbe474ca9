"""Two keys that go through a whole lesson: a question, its run, and then the next slide."""

from typing import NamedTuple

from mlviz.document.history import Effect
from mlviz.training.run import END
from mlviz.views.player import Player
from mlviz.views.run_controller import RunController
from mlviz.views.workspace import Workspace

# Steps past the slide's own: one at a time while the idea is new, and then in growing leaps.
STOPS = (*range(13), 25, 100)


class Place(NamedTuple):
    slide: int
    step: int | None  # None while the question is open


class Press(NamedTuple):
    start: Place
    end: Place


class Clicker:
    def __init__(self, workspace: Workspace, runs: RunController, player: Player) -> None:
        self._workspace, self._runs, self._player = workspace, runs, player
        self._aim: int | None = None  # where the last press is still going
        self._presses: list[Press] = []  # forwards, for going back the same way
        workspace.reopened.connect(self._forget_aim)
        player.shown.connect(lambda *_: self._forget_aim() if player.answered else None)

    def advance(self) -> None:
        start = self._place()
        if self._runs.locked:
            self._workspace.turn_to(start.slide + 1)
        elif start.step is None:
            self._aim = self._stops()[0]
            self._runs.reveal(self._aim)
        elif self._stepped_into():
            self._player.step(1)
        elif start.step == END:
            self._workspace.turn_to(start.slide + 1)
        else:
            self._go(next(stop for stop in self._stops() if stop > start.step))
        if (end := self._place()) != start:
            self._presses.append(Press(start, end))

    def retreat(self) -> None:
        here = self._place()
        if self._stepped_into():
            self._player.step(-1)
        elif (start := self._last_start(here)) is not None:
            self._return_to(start)
        elif here.step is not None and (earlier := self._stops_before(here.step)):
            self._go(earlier[-1])
        elif here.step is not None and self._workspace.document.hides_result:
            self._return_to(Place(here.slide, None))
        else:
            self._workspace.turn_to(here.slide - 1)

    def _last_start(self, here: Place) -> Place | None:
        """Of the press that led here, unless something else has moved things on since."""
        if not self._presses:
            return None
        start, end = self._presses[-1]
        if end.slide != here.slide or start.slide >= len(self._workspace.document.slides):
            self._presses.clear()
        elif (end.step is not None and here.step == self._clamped(end.step)) or end == here:
            return self._presses.pop().start
        elif here.step is None or (end.step is not None and here.step < end.step):
            self._presses.pop()
            return self._last_start(here)
        return None

    def _return_to(self, place: Place) -> None:
        workspace = self._workspace
        with self._player.batched():
            workspace.turn_to(place.slide)
            if place.step is None:
                workspace.amend(workspace.document, Effect.REOPEN)
            else:
                self._go(place.step)

    def _stepped_into(self) -> bool:
        frame = self._player.frame
        return frame is not None and bool(frame.finer)

    def _stops(self) -> list[int]:
        document = self._workspace.document
        first = document.slide.captured.view.step if document.has_slides else 0
        return [*(self._clamped(first + stop) for stop in STOPS), END]

    def _stops_before(self, step: int) -> list[int]:
        return [stop for stop in self._stops() if stop < step]

    def _last_step(self) -> int:
        frame = self._player.frame
        if frame is None or frame.request.specs != self._workspace.setup.specs:
            return END
        if frame.at_end:
            return frame.step
        return frame.progress.last if frame.progress.complete else END

    def _clamped(self, step: int) -> int:
        return END if step >= self._last_step() else step

    def _place(self) -> Place:
        frame, slide = self._player.frame, self._workspace.document.current
        if self._runs.concealed:
            return Place(slide, None)
        if self._aim is not None and not self._player.answered:
            return Place(slide, self._clamped(self._aim))
        arrived = frame is not None and frame.arrived
        step = frame.step if frame and arrived else self._workspace.view.step
        return Place(slide, self._clamped(step))

    def _go(self, step: int) -> None:
        if self._runs.locked:
            return
        here, last = self._place().step, self._last_step()
        leap = 0 if here is None else min(step, last) - min(here, last)
        self._aim = step
        self._runs.reveal()
        self._player.step(leap) if abs(leap) == 1 else self._player.seek(step)

    def _forget_aim(self) -> None:
        self._aim = None
