"""Step into: a place inside a numbered step, found by a path of positions, one for each level."""

from collections.abc import Callable
from dataclasses import replace
from types import CodeType
from typing import Any

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.debugger.recorder import Record
from mlviz.debugger.replay import Inside
from mlviz.debugger.tracer import Line
from mlviz.immutable import immutable
from mlviz.training.run import Run

Stop = Callable[[], bool]


@immutable(eq=False)
class Finer:
    now: AnyMoment  # at the finer step, or at the yield that the line leads to
    record: Record  # of that moment
    ran: tuple[tuple[CodeType, int], ...]
    line: Line | None
    position: int
    count: int  # of the places at this level
    cut_short: bool  # more ran than are kept
    opens: bool  # there is a finer level still
    condition: bool | None = None  # how the line's test came out

    @property
    def label(self) -> str:
        noun = "line" if self.line else "part"
        return f"{noun} {self.position + 1} of {self.count}{'+' * self.cut_short}"


def inside_of(run: Run, step: int, stop: Stop = lambda: False) -> Inside | None:
    segment = run.segment(step)
    return segment.replay.inside(step - segment.first, stop)


def finer_moment(run: Run, now: AnyMoment, inside: Inside, n: int) -> AnyMoment:
    """Its loss, and the loss before it, are its own and not those of the numbered steps."""
    if n >= len(inside.finer):
        return replace(now, state=inside.record.state)
    losses, loss = now.trail("loss").copy(), run.segment(now.step).spec.loss.value
    with np.errstate(all="ignore"):
        losses[-1] = loss(inside.finer[n].state)
        if n and now.step:
            losses[-2] = loss(inside.finer[n - 1].state)
    columns = {**now.columns, "loss": losses}
    return replace(now, state=inside.finer[n].state, columns=columns, ending=None)


def locate(run: Run, now: AnyMoment, path: tuple[int, ...], stop: Stop) -> Finer | None:
    """None if `stop` came first. A count of 0 stands for a level with nothing in it."""
    if run.spec.algorithm.program:
        return _locate_in_program(now, path, stop)
    if (inside := inside_of(run, now.step, stop)) is None:
        return None
    parts, n, segment = (*inside.finer, inside.record), 0, run.segment(now.step)
    if inside.finer:
        n, path = path[0], path[1:]
    found = Finer(
        finer_moment(run, now, inside, n),
        parts[n],
        inside.ran[n],
        None,
        n,
        len(parts),
        inside.left_out > 0,
        True,
    )
    if not path:
        return found
    yields = n + inside.left_out * (n == len(inside.finer))
    if (lines := segment.replay.lines(now.step - segment.first, yields, stop)) is None:
        return None
    for position in path:
        if not lines.ran:
            return replace(found, count=0)
        line = lines.ran[position]
        opens = bool(line.inside.ran)
        found = replace(found, line=line, position=position, count=len(lines.ran))
        condition = lines.condition_at(position)
        found = replace(found, cut_short=lines.cut_short, opens=opens, condition=condition)
        lines = line.inside
    return found


def _locate_in_program(now: AnyMoment, path: tuple[int, ...], stop: Stop) -> Finer | None:
    from mlviz.usercode.lines import drawn_at, lines_of

    state: Any = now.state
    if (lines := lines_of(state, stop)) is None:
        return None
    found = Finer(now, Record(state, ()), (), None, 0, 0, False, False)
    for position in path:
        if not lines.ran:
            return replace(found, count=0)
        line: Any = lines.ran[position]
        if not line.in_helper:
            now = replace(now, state=drawn_at(state, line.state), ending=None)
        about = position, len(lines.ran), lines.cut_short, bool(line.inside.ran)
        found = Finer(now, found.record, found.ran, line, *about, line.state.step.outcome)
        lines = line.inside
    return found
