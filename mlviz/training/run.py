"""Drives one algorithm's `fit` and records what it yields."""

import math
import sys
from array import array
from bisect import bisect_left
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from mlviz.algorithms.base import Steps, Streams, Unsuitable
from mlviz.algorithms.moment import AnyMoment, Ending, Moment
from mlviz.algorithms.phase import Phase
from mlviz.algorithms.settings import settings_of
from mlviz.algorithms.variables import Variables
from mlviz.debugger.recorder import Recorder
from mlviz.debugger.replay import Replay
from mlviz.immutable import immutable
from mlviz.training.spec import RunSpec
from mlviz.training.timeline import BUDGET_BYTES, Timeline
from mlviz.usercode import consent

if TYPE_CHECKING:
    from mlviz.usercode.recorder import ProgramRecorder

END = sys.maxsize  # the step that every run ends at or before


@immutable
class Segment:
    """The steps from `first` on, until the next edit."""

    first: int
    spec: RunSpec
    data: Any
    start: Variables | None  # of the step that it carries on from
    ticked: bool  # shown on the timeline as an edit

    def steps(self) -> Steps:
        spec = self.spec
        streams = Streams(*(np.random.default_rng([spec.seed, use, self.first]) for use in (2, 3)))
        return spec.algorithm.fit(self.data, spec.params, streams, self.start)

    @cached_property
    def replay(self) -> Replay:
        return Replay(self.spec.algorithm, self.steps, self.start)


class Edit(NamedTuple):
    step: int  # that was showing when the spec changed; -1 for the spec that the run began with
    spec: RunSpec


# Enough to make a run again, step for step, with no state of the algorithm's in it.
Journal: TypeAlias = tuple[Edit, ...]


class Run:
    def __init__(self, spec: RunSpec, budget: int = BUDGET_BYTES) -> None:
        self.timeline, self._budget = Timeline(budget), budget
        self.segments: list[Segment] = []
        self.journal: Journal = (Edit(-1, spec),)
        self.whole_steps = array("q")  # those that are not details, and the first
        self.ending: Ending | None = None
        self._program: ProgramRecorder | None = None
        self._replaying: deque[Edit] = deque()
        with np.errstate(all="ignore"):
            self._objection = spec.objection()
        self._begin(spec, None)
        if self._objection:
            self.ending = Ending.UNSUITABLE_DATA

    @classmethod
    def replaying(cls, journal: Journal, budget: int = BUDGET_BYTES) -> "Run":
        """Makes the edits again as their steps are reached."""
        with np.errstate(all="ignore"):
            possible = all(
                later.spec.can_follow(earlier.spec) for earlier, later in pairwise(journal)
            )
        run = cls(journal[0].spec, budget)
        if len(journal) > 1 and (run.ending or not possible):
            return cls(journal[-1].spec, budget)
        run.journal, run._replaying = journal, deque(journal[1:])
        return run

    @property
    def spec(self) -> RunSpec:
        return self.journal[-1].spec

    @property
    def last(self) -> int:
        """The last step computed so far, or -1."""
        return self.timeline.last

    @property
    def loss_name(self) -> str:
        """A program's is known only once it runs, and is empty if it has none."""
        return self._program.history.loss_name if self._program else self.spec.loss.name

    @property
    def warnings(self) -> list[str]:
        """Likely bugs in the user's code."""
        history = self._program and self._program.history
        return list(map(history.said, history.findings.values())) if history else []

    @property
    def marked_lines(self) -> tuple[int, ...]:
        return self._program.history.marked_lines if self._program else ()

    @property
    def awaits_consent(self) -> bool:
        return self._objection == consent.LACKING

    @property
    def message(self) -> str:
        if self.ending is None or self._objection:
            return self._objection
        with np.errstate(all="ignore"):
            return self.spec.algorithm.conclude(self.moment(self.last))

    def reach(self, step: int, stop: Callable[[], bool] = lambda: False) -> None:
        """Computes up to that step, or the end. Takes at least one step before asking `stop`.

        The user's code may never get to a step, and one step of resampling is a whole fit, so
        `stop` also ends the wait for those.
        """
        with np.errstate(all="ignore"):
            while self.ending is None and self.last < step:
                program = self._program
                if not (self._receive_step(program, stop) if program else self._take_step(stop)):
                    return
                self._replay()
                if stop() and self.last >= 0:
                    return

    def _replay(self) -> None:
        edits = self._replaying
        while edits and self.last >= 0 and (self.last >= edits[0].step or self.ending):
            self._carry_on(edits.popleft().spec, self.last)

    def carry_on(self, spec: RunSpec, step: int) -> int:
        """Continues from that step under a new spec. Returns the first step of the new segment."""
        step = self.timeline.at_or_before(step).step
        self.journal = (*(edit for edit in self.journal if edit.step <= step), Edit(step, spec))
        self._replaying.clear()
        return self._carry_on(spec, step)

    def _carry_on(self, spec: RunSpec, step: int) -> int:
        # A detail step is taken again, so that a stream of edits does not pile up steps.
        first = step if self.phase(step).detail and step else step + 1
        self._continue_from(first, spec, self.timeline.at_or_before(step).state, True)
        return first

    def adjust(self, spec: RunSpec) -> bool:
        """Takes on a spec without starting again, if the settings that changed allow that."""
        changed = spec.changed_settings(self.spec)
        if self._objection or not spec.differs_only_in_settings(self.spec):
            return False
        if not all(setting.look or setting.redo_from for setting in changed) or spec.objection():
            return False
        if phases := {setting.redo_from for setting in changed if not setting.look}:
            first = self.timeline.first_of(phases)
            if not first or self.edits or self.timeline.at_or_before(first - 1).step != first - 1:
                return False
            self._continue_from(first, spec, self.timeline.at_or_before(first - 1).state, False)
            self.journal = (Edit(-1, spec),)
        settings = settings_of(spec.algorithm.params)
        looks = {name: getattr(spec.params, name) for name in settings if settings[name].look}

        def looking(old: RunSpec) -> RunSpec:
            return replace(old, params=replace(old.params, **looks))

        self.segments = [replace(segment, spec=looking(segment.spec)) for segment in self.segments]
        self.journal = tuple(Edit(step, looking(old)) for step, old in self.journal)
        self._replaying = deque(Edit(step, looking(old)) for step, old in self._replaying)
        return True

    def _continue_from(self, first: int, spec: RunSpec, start: Variables, ticked: bool) -> None:
        self.timeline.forget_from(first)
        del self.whole_steps[bisect_left(self.whole_steps, first) :]
        self.segments = [segment for segment in self.segments if segment.first < first]
        self.ending = None
        self._begin(spec, start, ticked)

    @property
    def edits(self) -> list[int]:
        return [segment.first for segment in self.segments[1:] if segment.ticked]

    def phase(self, step: int) -> Phase:
        return self.spec.algorithm.phase(self.timeline.at_or_before(step).state.phase)

    def segment(self, step: int) -> Segment:
        return next(segment for segment in reversed(self.segments) if segment.first <= step)

    def moment(self, step: int) -> AnyMoment:
        entry = self.timeline.at_or_before(step)
        segment, ending = self.segment(entry.step), self.ending if entry.step == self.last else None
        params, columns = segment.spec.params, self.timeline.columns()
        loss_name = self.loss_name if self._program else segment.spec.loss.name
        return Moment(segment.data, params, entry.state, entry.step, columns, loss_name, ending)

    def _begin(self, spec: RunSpec, start: Variables | None, ticked: bool = False) -> None:
        self.segments.append(Segment(self.last + 1, spec, spec.prepared(), start, ticked))
        if not self._objection and (program := spec.algorithm.program):
            from mlviz.usercode.history import History  # slow to import
            from mlviz.usercode.recorder import ProgramRecorder

            history = History(program, spec.params, self.segments[-1].data, spec.seed)
            self._program = ProgramRecorder(history)
        elif not self._objection:
            spare = self._budget - spec.algorithm.working_bytes(self.segments[-1].data)
            self.timeline.budget = max(spare, self._budget // 4)
            self._recorder = Recorder(spec.algorithm, self.segments[-1].steps(), start)
            self._loss = spec.loss.value

    def _receive_step(self, program: "ProgramRecorder", stop: Callable[[], bool]) -> bool:
        if isinstance(found := program.next(stop), Ending):
            self.ending = found
        elif found:
            self.timeline.append(found.state, (), found.size, {"loss": found.loss})
            self.whole_steps.append(self.last)
        return found is not None

    def _take_step(self, stop: Callable[[], bool]) -> bool:
        try:
            if (phase := self._recorder.approach_step(stop)) is None:
                return False
        except StopIteration as stopped:
            self.ending = Ending(stopped.value or Ending.CONVERGED)
        except Unsuitable as cause:
            self.ending, self._objection = Ending.UNSUITABLE_DATA, str(cause)
        else:
            self._record(phase)
        return True

    def _record(self, phase: Phase) -> None:
        (state, site), snapshots = self._recorder.record(phase), self._recorder.snapshots
        loss = self._loss(state) if snapshots.finite else math.nan
        if math.isfinite(loss):
            tracked = {"loss": loss, **self.spec.algorithm.track(state)}
            self.timeline.append(state, site, snapshots.new_bytes, tracked)
            if not self.last or not phase.detail:
                self.whole_steps.append(self.last)
        elif self.last >= 0:
            self.ending = Ending.DIVERGED
        else:
            self.ending = Ending.UNSUITABLE_DATA
            self._objection = (
                "Training cannot start: the values there are undefined, or too large to "
                "compute with."
            )
