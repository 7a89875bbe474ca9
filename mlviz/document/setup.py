"""What is set up on one slide: the data, the algorithms and their settings, and the layout."""

from collections.abc import Mapping
from dataclasses import field, replace
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.example import Example
from mlviz.algorithms.program import Program
from mlviz.algorithms.registry import ALGORITHMS, find
from mlviz.algorithms.settings import make_params, settings_of
from mlviz.arrays import Bools
from mlviz.data.drawing import Drawing
from mlviz.data.gaps import filled
from mlviz.data.kinds import Kind, SourcedData, unlabelled, without_source
from mlviz.data.objective import SURFACES, Objective
from mlviz.data.points import Points
from mlviz.data.sample import points_for_testing
from mlviz.data.shapes import Shape
from mlviz.document.layout import Layout
from mlviz.immutable import immutable
from mlviz.resampling.choice import NONE, SPEEDS, Plan, Resampling
from mlviz.resampling.methods import refusal, resampled
from mlviz.training.messages import Pin
from mlviz.training.spec import RunSpec

NO_DRAWING = Drawing(Shape("moons"), Points.of(np.zeros((0, 2)), np.zeros(0, dtype=int)), False)


@cache
def usual_params(algorithm: AnyAlgorithm) -> Any:
    return make_params(algorithm.params, algorithm.example.settings)


@lru_cache(maxsize=8)
def suggested_rates(id: str, surface: Objective) -> Mapping[str, float]:
    race = ALGORITHMS[id].race
    return race.suggest_rates(surface) if race else {}


class Stroke(NamedTuple):
    """A mark of the pen or the highlighter. It is not data."""

    panel: str
    points: tuple[tuple[float, float], ...]
    highlighter: bool = False


@immutable
class PaneSetup:
    algorithm: AnyAlgorithm
    preset: str = ""  # the title of the ready example that was loaded
    # By algorithm, where they are not its usual ones, so that coming back to it finds them.
    changed: Mapping[str, Any] = field(default_factory=dict)
    put_by: AnyAlgorithm | None = None  # the user's own code, while a built-in one is in use

    @property
    def own_code(self) -> AnyAlgorithm | None:
        return self.algorithm if self.algorithm.program else self.put_by

    def algorithm_with(self, id: str) -> AnyAlgorithm:
        return self.own_code if self.own_code and self.own_code.id == id else find(id)

    @property
    def example(self) -> Example:
        return self.algorithm.presets.get(self.preset, self.algorithm.example)

    @property
    def params(self) -> Any:
        return self.changed.get(self.algorithm.id, usual_params(self.algorithm))

    @property
    def kind(self) -> Kind:
        return self.algorithm.kind_with(getattr(self.params, "task", None))

    def with_params(self, params: Any, id: str = "") -> "PaneSetup":
        id = id or self.algorithm.id
        changed = {**self.changed, id: params}
        if params == usual_params(self.algorithm_with(id)):
            del changed[id]
        return replace(self, changed=changed)


@immutable
class Setup:
    panes: tuple[PaneSetup, ...]
    sourced: SourcedData  # what every pane learns from
    # The user has chosen or touched it. Until then, each algorithm opens on its own example.
    own_data: bool = False
    other_data: Mapping[str, SourcedData] = field(default_factory=dict)  # the user's, by kind
    test_shares: Mapping[str, float] = field(default_factory=dict)  # by kind of data
    pane: int = field(default=0, compare=False)  # moving the focus is not an edit
    seed: int = 0
    own_rates: Mapping[str, float] = field(default_factory=dict)  # of racers, where changed
    pin: Pin | None = None
    layout: Layout = field(default_factory=Layout)
    ink: tuple[Stroke, ...] = ()
    resampling: Resampling = field(default_factory=Resampling)  # it waits while it cannot be used

    @property
    def focused(self) -> PaneSetup:
        return self.panes[self.pane]

    @property
    def algorithm(self) -> AnyAlgorithm:
        return self.focused.algorithm

    @property
    def example(self) -> Example:
        return self.focused.example

    @property
    def values(self) -> dict[str, Any]:
        """In a race, the learning rate is that of the racer that is followed."""
        params, race = self.focused.params, self.algorithm.race
        values = {name: getattr(params, name) for name in settings_of(self.algorithm.params)}
        return values | {race.rate: self.rates[values[race.setting]]} if race else values

    @property
    def programs(self) -> list[Program]:
        """The user's own code that it runs."""
        pinned = [self.pin.journal[-1].spec.algorithm] if self.pin else []
        algorithms = *(pane.algorithm for pane in self.panes), *pinned
        return [algorithm.program for algorithm in algorithms if algorithm.program]

    @property
    def comparing(self) -> bool:
        return len(self.panes) > 1

    @property
    def kind(self) -> Kind:
        return self.focused.kind

    @cached_property
    def data_kind(self) -> str:
        return unlabelled(self.kind)

    @property
    def uses_points(self) -> bool:
        return isinstance(self.sourced, Drawing)

    @property
    def uses_canvas(self) -> bool:
        return isinstance(self.sourced, Drawing | Objective)

    @property
    def uses_distance(self) -> bool:
        return any(pane.algorithm.uses_distance for pane in self.panes)

    @property
    def data(self) -> Any:
        return without_source(self.sourced)

    @property
    def drawing(self) -> Drawing:
        """An empty one, if the data is not points."""
        return self.sourced if isinstance(self.sourced, Drawing) else NO_DRAWING

    @property
    def points(self) -> Points:
        """With any gaps filled as the runs fill them."""
        return self._filled if self.drawing.points.gaps else self.drawing.points

    @cached_property
    def _filled(self) -> Points:
        return filled(self.drawing.points, self.is_test)

    @property
    def shown_data(self) -> Any:
        return self.points if self.uses_points else self.data

    @property
    def objective(self) -> Objective:
        return self.sourced if isinstance(self.sourced, Objective) else SURFACES["bowl"]

    @property
    def test_share(self) -> float:
        return self.test_shares.get(self.data_kind, self.example.test_share)

    @property
    def share_for_testing(self) -> float | None:
        return self.test_share if self.algorithm.has_test_set else None

    @property
    def is_test(self) -> Bools:
        """For each point."""
        return points_for_testing(self.drawing.points, self.share_for_testing, self.seed)

    @property
    def rates(self) -> dict[str, float]:
        """Each racer's learning rate. Empty unless the algorithm is a race."""
        if self.algorithm.race is None:
            return {}
        return {**suggested_rates(self.algorithm.id, self.objective), **self.own_rates}

    @property
    def focus(self) -> int:
        """Which of the runs is explained."""
        race = self.algorithm.race
        return list(self.rates).index(self.values[race.setting]) if race else self.pane

    @property
    def why_not_resampled(self) -> str:
        return next(filter(None, (refusal(pane.algorithm) for pane in self.panes)), "")

    @cached_property
    def plan(self) -> Plan:
        """The resampling that is in effect."""
        chosen = (
            replace(self.resampling, method=NONE) if self.why_not_resampled else self.resampling
        )
        return Plan.of(chosen, self.drawing)

    @property
    def method(self) -> str:
        return self.plan.resampling.method

    @property
    def is_resampled(self) -> bool:
        return self.method != NONE

    @property
    def speed(self) -> float:
        """Steps a second, until the user sets it."""
        return SPEEDS.get(self.method, self.example.speed)

    @cached_property
    def specs(self) -> tuple[RunSpec, ...]:
        return tuple(resampled(spec, self.plan) for spec in self._models)

    @cached_property
    def _models(self) -> tuple[RunSpec, ...]:
        runs = [(pane.algorithm, pane.params) for pane in self.panes]
        if race := self.algorithm.race:
            racers = ({race.setting: racer, race.rate: rate} for racer, rate in self.rates.items())
            runs = [(self.algorithm, replace(self.focused.params, **own)) for own in racers]
        shared = self.seed, self.drawing.standardize
        return tuple(
            RunSpec(algorithm, self.data, params, *shared, self.test_share * algorithm.has_test_set)
            for algorithm, params in runs
        )

    @property
    def spec(self) -> RunSpec:
        return self.specs[self.focus]

    @property
    def model(self) -> RunSpec:
        """The run in focus as one fit, whether or not it is being resampled."""
        return self._models[self.focus]


def setup_of(specs: tuple[RunSpec, ...], sourced: SourcedData, focus: int = 0) -> Setup:
    """The setup that has these runs: a pane for each, or one for a race."""
    algorithm, shares = (
        specs[0].algorithm,
        {unlabelled(specs[0].kind): max(s.test_share for s in specs)},
    )
    if isinstance(sourced, Drawing):
        sourced = replace(sourced, standardize=specs[0].standardize)
    panes = tuple(PaneSetup(spec.algorithm).with_params(spec.params) for spec in specs)
    setup = Setup(panes, sourced, True, test_shares=shares, pane=focus, seed=specs[0].seed)
    if (race := algorithm.race) is None:
        return setup
    rates = {getattr(s.params, race.setting): getattr(s.params, race.rate) for s in specs}
    unused = {race.rate: getattr(usual_params(algorithm), race.rate)}
    pane = PaneSetup(algorithm).with_params(replace(specs[focus].params, **unused))
    return with_rates(replace(setup, panes=(pane,), pane=0), rates)


def with_rates(setup: Setup, rates: Mapping[str, float]) -> Setup:
    usual = suggested_rates(setup.algorithm.id, setup.objective)
    own = {
        racer: rate for racer, rate in (setup.rates | dict(rates)).items() if rate != usual[racer]
    }
    return replace(setup, own_rates=own)
