"""Drives a `fit` from `yield` to `yield`, and records its variables and where it is."""

from collections.abc import Callable
from types import CodeType
from typing import Any, NamedTuple, TypeAlias

from mlviz.algorithms.base import BUSY, AnyAlgorithm, Steps
from mlviz.algorithms.phase import Phase
from mlviz.algorithms.variables import Variables, is_hidden, live_variables, paused_frames
from mlviz.debugger.snapshots import Snapshots

# Each function that is under way, outermost first, with the line that it is at.
Site: TypeAlias = tuple[tuple[CodeType, int], ...]


class Record(NamedTuple):
    state: Variables
    site: Site


class Recorder:
    def __init__(
        self, algorithm: AnyAlgorithm, steps: Steps, start: Variables | None, whole: bool = False
    ) -> None:
        """`start` is the step before its first. A `whole` record keeps large scratch variables."""
        self._algorithm, self._steps = algorithm, steps
        self.snapshots = Snapshots(algorithm.scratch, whole)
        self.snapshots.last = vars(start) if start else {}

    def advance(self) -> tuple[Phase, bool]:
        """To the next `yield`, saying whether it is numbered. Raises StopIteration at the end."""
        while (name := next(self._steps)) is BUSY:
            pass
        return self._reached(name)

    def _reached(self, name: str) -> tuple[Phase, bool]:
        phase = self._algorithm.phase(name or "")
        if isinstance(phase.numbered, bool):
            return phase, phase.numbered
        return phase, phase.numbered(live_variables(self._steps, name))

    def approach_step(self, stop: Callable[[], bool]) -> Phase | None:
        """None if `stop` cut a slow step short. It goes on from there when asked again."""
        while True:
            if (name := next(self._steps)) is not BUSY:
                phase, numbered = self._reached(name)
                if numbered:
                    return phase
            elif stop():
                return None

    def record(self, phase: Phase) -> Record:
        (live, site), earlier = self._live(), self.snapshots.last
        return Record(Variables(phase.name, self.snapshots.take(live), earlier), site)

    def _live(self) -> tuple[dict[str, Any], Site]:
        live: dict[str, Any] = {}
        site = []
        for frame in paused_frames(self._steps):
            live.update(frame.f_locals)
            if not is_hidden(frame):
                site.append((frame.f_code, frame.f_lineno))
        return live, tuple(site)
