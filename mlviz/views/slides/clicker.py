"""Two keys that go through a whole lesson: a question, its run, and then the next slide."""

from mlviz.document.history import Effect
from mlviz.training.run import END
from mlviz.views.player import Player
from mlviz.views.run_controller import RunController
from mlviz.views.workspace import Workspace

# Steps past the slide's own: one at a time while the idea is new, and then in growing leaps.
STOPS = (*range(13), 20, 40, 100, 400)


class Clicker:
    def __init__(self, workspace: Workspace, runs: RunController, player: Player) -> None:
        self._workspace, self._runs, self._player = workspace, runs, player
        self._aim: int | None = None  # where the last press is still going
        workspace.reopened.connect(self._forget_aim)
        player.shown.connect(lambda *_: self._forget_aim() if player.answered else None)

    def advance(self) -> None:
        frame = self._player.frame
        if self._runs.concealed:
            self._aim = self._stops()[0]
            self._runs.reveal(self._aim)
        elif self._position() == END or (self._player.answered and frame and frame.at_end):
            self._turn(1)
        else:
            self._go(next(stop for stop in self._stops() if stop > self._position()))

    def retreat(self) -> None:
        frame, position = self._player.frame, self._position()
        here = frame.step if frame and position == END and self._player.answered else position
        earlier = [stop for stop in self._stops() if stop < here]
        if earlier and not self._runs.concealed:
            self._go(earlier[-1])
        elif self._can_ask_again():
            self._workspace.amend(self._workspace.document, Effect.REOPEN)
        else:
            self._turn(-1)

    def _can_ask_again(self) -> bool:
        slide = self._workspace.document.slide
        return bool(slide.script.question) and not (self._runs.concealed or slide.retrained)

    def _stops(self) -> list[int]:
        document = self._workspace.document
        first = document.slide.captured.view.step if document.has_slides else 0
        return [*(min(first + stop, END) for stop in STOPS), END]

    def _position(self) -> int:
        frame = self._player.frame
        if frame is None or (self._aim is not None and not self._player.answered):
            return self._stops()[0] if self._aim is None else self._aim
        return frame.step

    def _go(self, step: int) -> None:
        leap, self._aim = step - self._position(), step
        self._runs.reveal()
        self._player.step(leap) if abs(leap) == 1 else self._player.seek(step)

    def _forget_aim(self) -> None:
        self._aim = None

    def _turn(self, by: int) -> None:
        self._workspace.turn_to(self._workspace.document.current + by)
