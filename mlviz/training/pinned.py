"""What is left of a pinned run: its boundary and its curve."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.supervised import curve_in_view, decision_regions
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Lines, Mark, Regions
from mlviz.training.lane import Lane
from mlviz.training.messages import Pin
from mlviz.training.run import Run
from mlviz.training.sampling import Sampler, Viewport
from mlviz.training.scores import classifies

LEGEND = "pinned run"


class PinnedRun:
    def __init__(self, pin: Pin, run: Run) -> None:
        self.pin, self._algorithm, self._loss_name = pin, run.spec.algorithm, ""
        self._run: Run | None = run
        self._moment: AnyMoment | None = None
        self._curves: dict[bool, Floats] = {}
        self._sampled: tuple[Viewport, bool, tuple[Mark, ...]] | None = None

    def catch_up(self, stop: Callable[[], bool]) -> bool:
        """Says whether the run has reached the pinned step. It is then let go."""
        if (run := self._run) is not None:
            run.reach(self.pin.step, stop)
            if run.ending or run.last >= self.pin.step:
                self._run, self._moment = None, run.moment(self.pin.step) if run.last >= 0 else None
                self._loss_name = run.loss_name
                self._curves = {mode: Lane(run, mode).curve().copy() for mode in (False, True)}
        return self._run is None

    def curve(self, beside: Lane) -> Floats | None:
        alike = beside.run.loss_name == self._loss_name
        return self._curves.get(beside.by_iteration) if alike else None

    def marks(
        self, now: AnyMoment, view: Viewport, fine: bool, stop: Callable[[], bool]
    ) -> tuple[Mark, ...]:
        then = self._moment
        if then is None or not isinstance(then.data, Sample) or not isinstance(now.data, Sample):
            return ()
        if then.data.points.plane.names != now.data.points.plane.names:
            return ()
        if self._sampled is None or self._sampled[0] != view or fine > self._sampled[1]:
            outlines = self._outlines(replace(then, view=view.bounds))
            self._sampled = (
                view,
                fine,
                tuple(Sampler().sample(m, view, fine, stop) for m in outlines),
            )
        return self._sampled[2]

    def _outlines(self, then: AnyMoment) -> list[Mark]:
        predict, probabilities = self._algorithm.predict, self._algorithm.probabilities
        if not self._algorithm.has_model(then):
            return []
        if then.data.regression and predict:
            path = curve_in_view(then, partial(predict, then))
            return [Lines("pinned", path, "muted", 2.6, dashed=True, legend=LEGEND)]
        if classifies(self._algorithm, then.data) and probabilities:
            regions = [decision_regions(then.data, partial(probabilities, then))]
        else:
            regions = [m for m in self._algorithm.draw(then).marks if isinstance(m, Regions)]
        return [
            replace(mark, key="pinned", proposal=True, proposal_role="muted", legend=LEGEND)
            for mark in regions[:1]
        ]
