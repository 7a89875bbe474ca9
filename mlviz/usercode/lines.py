"""Step into: a child runs the program again, and reports the lines of one step."""

import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from mlviz.debugger.tracer import Line, Lines
from mlviz.usercode.state import ProgramState, Step, decoded, place_of, shapes_text


class Reported(NamedTuple):
    step: Step
    inside: list["Reported"]
    cut_short: bool  # of those inside


class LineReplay:
    def __init__(self, state: ProgramState) -> None:
        self._job = state.history.job(task="replay", step=state.step.number)
        weakref.finalize(self, self._job.abandon)
        self._top = state.step.depth if state.step.kind == "pass" else 1
        self._reported: list[Reported] = []
        self._encoded: dict[str, Any] = {}
        self._shapes = state.step.shapes
        self._cut: set[int] = set()
        self._lines: Lines | None = None

    def lines(self, state: ProgramState, stop: Callable[[], bool]) -> Lines | None:
        while self._lines is None:
            if (message := self._job.next(stop)) is None:
                return None
            if message[0] == "line":
                self._take(state.step.number, *message[1:])
            elif message[0] == "left out":
                self._cut.add(message[1])
            if message[0] == "end" or self._top in self._cut:
                self._job.abandon()
                top = self._built(state, self._reported, vars(state.before), in_helper=False)
                self._lines, self._reported = Lines(top, bool(self._cut)), []
        return self._lines

    def _take(
        self,
        number: int,
        key: int,
        depth: int,
        outcome: bool | None,
        shapes: Any,
        changed: dict[str, Any],
        removed: list[str],
        output: str,
    ) -> None:
        """A line is reported once it has run, and so after the lines of what it called."""
        place = place_of(key)
        self._encoded = {n: v for n, v in self._encoded.items() if n not in removed} | changed
        if shapes and self._shapes.get(place) != shapes_text(shapes):
            self._shapes = self._shapes | {place: shapes_text(shapes)}
        step = Step(number, "line", place, depth, 0, frozenset([place]), self._shapes, output)
        step.encoded, step.outcome = self._encoded, outcome
        first = len(self._reported)
        while first and self._reported[first - 1].step.depth > depth:
            first -= 1
        cut = {level for level in self._cut if level > depth}
        self._reported[first:] = [Reported(step, self._reported[first:], bool(cut))]
        self._cut -= cut

    def _built(
        self, whole: ProgramState, reported: list[Reported], known: dict[str, Any], in_helper: bool
    ) -> list[Line]:
        """A variable counts as changed if it differs from the line before, or this line sets it."""
        lines, plan, before = [], whole.history.plan, dict[str, Any]()
        for step, inside, cut_short in reported:
            values = {
                name: known[name] if name in before and before[name] == value else decoded(value)
                for name, value in step.encoded.items()
            }
            earlier = {
                name: value if name not in before else known[name]
                for name, value in values.items()
                if name in before or not (name not in known and name[:6] == "return")
                if name in before or not plan.assigning(name, step.ran)
            }
            state = ProgramState(whole.phase, values, earlier, step, whole.history)
            called = Lines(self._built(whole, inside, {}, in_helper=True), cut_short)
            lines.append(Line((), in_helper, state, called))
            before, known = step.encoded, values
        return lines


def lines_of(state: ProgramState, stop: Callable[[], bool]) -> Lines | None:
    """None if `stop` came first. It goes on when it is asked again."""
    history, number = state.history, state.step.number
    if state.step.kind == "stopped":  # it would not end this time either
        return Lines()
    if history.replayed is None or history.replayed[0] != number:
        history.replayed = number, LineReplay(state)
    found: Lines | None = history.replayed[1].lines(state, stop)
    return found


def drawn_at(whole: ProgramState, line: ProgramState) -> ProgramState:
    """The step, as far as one of its own lines has taken it."""
    if not line.step.reading.roles:
        line.step.reading = whole.history.read(vars(whole.before) | vars(line))
        line.step.earlier_output = whole.step.earlier_output
    return line if line.step.reading.roles else whole
