"""Runs a `fit` again to see what the timeline leaves out. Runs are repeatable."""

from collections.abc import Callable
from itertools import chain
from types import CodeType

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm, Steps
from mlviz.algorithms.variables import Variables
from mlviz.debugger.recorder import Record, Recorder
from mlviz.debugger.tracer import Lines, Tracer, lines_run
from mlviz.immutable import immutable

MOST_FINER = 48  # steps kept from inside one numbered step

Stop = Callable[[], bool]


@immutable(eq=False)
class Inside:
    """A numbered step with all its variables, and the finer steps that led to it."""

    record: Record
    finer: tuple[Record, ...]
    left_out: int  # finer steps after those
    ran: tuple[tuple[tuple[CodeType, int], ...], ...]  # the lines of each, and then of the whole


class Replay:
    """Steps are counted from this `fit`'s first. Going forwards is quick; going back starts again.

    Both questions are answered with None if `stop` says so first, and go on when asked again.
    """

    def __init__(
        self, algorithm: AnyAlgorithm, begin: Callable[[], Steps], start: Variables | None
    ) -> None:
        self._algorithm, self._begin, self._start = algorithm, begin, start
        self._recorder: Recorder | None = None
        self._done = 0  # steps that the recorder has taken
        self._inside: dict[int, Inside] = {}
        self._lines: dict[tuple[int, int], Lines] = {}

    def inside(self, step: int, stop: Stop = lambda: False) -> Inside | None:
        if step not in self._inside:
            if (recorder := self._approach(step, stop)) is None:
                return None
            self._inside = {step: _taken(recorder)}
            self._done += 1
        return self._inside[step]

    def lines(self, step: int, yields: int, stop: Stop = lambda: False) -> Lines | None:
        """Those that run after that many of the step's finer yields, up to the next yield."""
        if (step, yields) not in self._lines:
            if (recorder := self._approach(step, stop)) is None:
                return None
            self._recorder = None  # it is left in the middle of a step
            with np.errstate(all="ignore"):
                for n in range(yields):
                    phase, _ = recorder.advance()
                    if n == yields - 1:
                        recorder.record(phase)
                tracer = Tracer(self._algorithm, recorder.snapshots.last)
                with tracer.tracing():
                    phase, numbered = recorder.advance()
            if numbered:
                recorder.record(phase)
                self._recorder, self._done = recorder, self._done + 1
            self._lines = {(step, yields): tracer.lines}
        return self._lines[step, yields]

    def _approach(self, step: int, stop: Stop) -> Recorder | None:
        """A recorder that has just taken the step before."""
        if self._recorder is None or self._done > step:
            self._recorder = Recorder(self._algorithm, self._begin(), self._start, whole=True)
            self._done = 0
        with np.errstate(all="ignore"):
            while self._done < step:
                if (phase := self._recorder.approach_step(stop)) is None:
                    return None
                self._done += 1
                if self._done == step:
                    self._recorder.record(phase)
                elif stop():
                    return None
        return self._recorder


def _taken(recorder: Recorder) -> Inside:
    finer: list[Record] = []
    ran, left_out, earlier = [], 0, recorder.snapshots.last
    with np.errstate(all="ignore"), lines_run() as lines:
        while not (reached := recorder.advance())[1]:
            if len(finer) < MOST_FINER:
                ran.append(tuple(lines))
                lines.clear()
                finer.append(recorder.record(reached[0]))
            else:
                left_out += 1
        ran.append(tuple(chain(*ran, lines)))
    # The numbered step looks back to the numbered step before, as it does on the timeline.
    recorder.snapshots.last = earlier
    return Inside(recorder.record(reached[0]), tuple(finer), left_out, tuple(ran))
