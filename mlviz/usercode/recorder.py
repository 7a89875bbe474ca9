"""Turns what a child process reports into steps for the timeline."""

import weakref
from collections import Counter, deque
from collections.abc import Callable
from typing import Any, NamedTuple

from mlviz.algorithms.moment import Ending
from mlviz.usercode.difference import Comparison
from mlviz.usercode.endings import MOST_STEPS, ending_of, place_of_crash
from mlviz.usercode.findings import Checks
from mlviz.usercode.history import History
from mlviz.usercode.losses import Measure, choose_loss, finite
from mlviz.usercode.plan import Place
from mlviz.usercode.processes import Job
from mlviz.usercode.sentences import title_of
from mlviz.usercode.state import ProgramState, Step, decoded, place_of, shapes_text

MOST_HELD = 8  # steps that wait until it is known which number is the loss
MOST_PRINTS = 5  # of earlier steps, that a step shows above its own
STEP_BYTES = 1000
LIST_COST = 6  # a number in a list takes this many times its size in a message


class Recorded(NamedTuple):
    state: ProgramState
    size: int
    loss: float  # the nearest that is known, since the timeline has no gaps


class ProgramRecorder:
    def __init__(self, history: History) -> None:
        self.history, self._checks = history, Checks(history)
        compared = history.params.compared_with != "none"
        self._comparison = Comparison(history) if compared else None
        self._job: Job | None = None
        self._ready: deque[tuple[ProgramState, int]] = deque()
        self._last = ProgramState("", {}, {}, Step(-1, "", None), history)
        self._kinds: Counter[str] = Counter()
        self._ran: dict[int, Any] = {}  # as the last step reported it
        self._measure: Measure | None = None
        self._loss: float | None = None
        self._ending: Ending | None = None

    def next(self, stop: Callable[[], bool]) -> Recorded | Ending | None:
        """None if `stop` comes before the child has anything to say."""
        if self._job is None:
            self._job = self.history.job()
            weakref.finalize(self, self._job.abandon)
        while not (self._ending or (self._ready and self._measure)):
            if (message := self._job.next(stop)) is None:
                return None
            if message[0] == "step":
                self._take_step(self._job.last_size, *message[1:])
            elif message[0] == "modified":
                self._checks.place_modification(*message[1:])
            else:
                self._end(*message[1:])
        if not self._ready:
            return self._ending
        state, size = self._ready.popleft()
        if state.step.loss is not None:
            self._loss = state.step.loss
        elif self._loss is None:
            later = (each.step.loss for each, _ in self._ready)
            self._loss = next((loss for loss in later if loss is not None), None)
        return Recorded(state, size, self._loss or 0.0)

    def _take_step(
        self,
        size: int,
        kind: str,
        place: Place | None,
        depth: int,
        changed: dict[str, Any],
        removed: list[str],
        ran: dict[int, Any],
        events: dict[Any, Any],
        output: str,
    ) -> None:
        history, last, earlier = self.history, self._last.step, vars(self._last)
        self._kinds[kind] += 1
        step = Step(last.number + 1, kind, place, depth, self._kinds[kind], output=output)
        step.encoded = last.encoded | changed
        values = earlier | {name: decoded(value) for name, value in changed.items()}
        for name in removed:
            del values[name], step.encoded[name]
        step.shapes, step.ran = last.shapes, last.ran
        if ran != self._ran:
            self._note_lines(step, ran)
        printed = (*last.earlier_output, last.output) if last.output else last.earlier_output
        step.earlier_output = printed[-MOST_PRINTS:]
        only_counted = not removed and all(type(value) is int for value in changed.values())
        step.reading = (
            last.reading if only_counted and not last.reading.weights else history.read(values)
        )
        title = title_of(history, step, values)
        self._last = state = ProgramState(title, values, earlier, step, history)
        history.add_numbers(step, values)
        if step.reading is not last.reading:
            history.add_reading(step)
        history.failed_at = place if kind == "error" else None
        self._checks.look_at(state, changed, events)
        has_lists = any(type(value) is tuple and value[0] != "array" for value in changed.values())
        self._ready.append((state, STEP_BYTES + size * (LIST_COST if has_lists else 1)))
        if self._measure:
            self._measure_loss(state)
        elif kind == "pass" or len(self._ready) >= MOST_HELD:
            self._choose_loss()
        if self._comparison and self._comparison.parts_at(state):
            self._finish(Ending.ERROR, history.verdict)
        elif step.number >= MOST_STEPS:
            self._end("steps", None)

    def _note_lines(self, step: Step, ran: dict[int, Any]) -> None:
        """Steps share what is equal, since most passes of a loop are alike."""
        self._ran, lines = ran, frozenset(map(place_of, ran))
        made = {place_of(key): shapes_text(shapes) for key, shapes in ran.items() if shapes}
        if not made.items() <= step.shapes.items():
            step.shapes = step.shapes | made
        if lines != step.ran:
            step.ran = lines

    def _choose_loss(self) -> None:
        states = [state for state, _ in self._ready]
        self.history.loss_name, self._measure = choose_loss(self.history, states)
        for state in states:
            self._measure_loss(state)

    def _measure_loss(self, state: ProgramState) -> None:
        assert self._measure is not None
        state.step.loss = finite(self._measure(state))
        self._checks.look_at_loss(state.step)

    def _end(self, how: str, details: Any) -> None:
        last = self._last.step
        if last.number < 0 or (
            how not in ("returned", "steps") and last.kind not in ("error", "stopped")
        ):
            place = place_of_crash(self.history, details) if how == "crashed" else None
            kind = {"crashed": "error", "returned": "return"}.get(how, "stopped")
            self._take_step(0, kind, place, last.depth, {}, [], {}, {}, "")
        self._finish(*ending_of(self.history, how, details, self._last.step, self._kinds["pass"]))

    def _finish(self, ending: Ending, conclusion: str) -> None:
        assert self._job is not None
        self._job.abandon()
        if self._measure is None:
            self._choose_loss()
        self._ending, self.history.conclusion = ending, conclusion
