"""Two keys that go through a whole lesson: a question, its run, and then the next slide."""

from mlviz.training.run import END
from mlviz.views.player import Player
from mlviz.views.run_controller import RunController
from mlviz.views.slides.deck import Deck

# Steps past the slide's own: one at a time while the idea is new, and then in growing leaps.
STOPS = (*range(13), 20, 40, 100, 400)


class Clicker:
    def __init__(self, deck: Deck, runs: RunController, player: Player) -> None:
        self._deck, self._runs, self._player = deck, runs, player
        self._aim: int | None = None  # where the last press is still going
        deck.changed.connect(self._forget_aim)
        player.shown.connect(lambda *_: self._forget_aim() if player.answered else None)

    def advance(self) -> None:
        deck, frame = self._deck, self._player.frame
        if self._runs.concealed and deck.slide:
            self._runs.reveal(deck.slide.step)
            self._aim = deck.slide.step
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
            self._deck.reset()
        else:
            self._turn(-1)

    def _can_ask_again(self) -> bool:
        slide = self._deck.slide
        return bool(slide and slide.script.question) and not (
            self._runs.concealed or self._deck.departed
        )

    def _stops(self) -> list[int]:
        first = self._deck.slide.step if self._deck.slide else 0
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
        self._deck.go_to(self._deck.order.current + by)
