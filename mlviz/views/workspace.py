"""What the user has set up: the algorithm, its settings and the data."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Place, Starts, make_params, settings_of
from mlviz.arrays import Bounds, Floats
from mlviz.data.drawing import Drawing
from mlviz.data.objective import SURFACES, Objective
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.training.spec import RunSpec

UNDO_LIMIT = 500


class Workspace(QObject):
    algorithm_changed = Signal()
    settings_changed = Signal()
    points_changed = Signal()
    data_replaced = Signal(bool)  # True if the view should be fitted to the new data
    edited = Signal()  # after any of the last three

    def __init__(
        self, parent: QObject, algorithm: AnyAlgorithm, data: Points | Objective | None
    ) -> None:
        super().__init__(parent)
        self.history = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self.drawing = Drawing.of(Shape("moons"))
        self.objective = SURFACES["bowl"]
        self.seed, self.test_share = 0, 0.0
        self._values: dict[str, dict[str, Any]] = {}
        self._rates: dict[str, dict[str, float]] = {}
        # Until the user has chosen or touched the data, each algorithm opens on its own example.
        self._chosen: set[type] = set() if data is None else {type(data)}
        if isinstance(data, Points):
            self.drawing = Drawing.given(data)
        elif data is not None:
            self.objective = data
        self.choose(algorithm)

    @property
    def points(self) -> Points:
        return self.drawing.points

    @property
    def uses_points(self) -> bool:
        return self.algorithm.needs != "objective"

    @property
    def values(self) -> dict[str, Any]:
        return self._values[self.algorithm.id]

    @property
    def rates(self) -> dict[str, float]:
        """Each racer's own rate. Empty unless the algorithm is a race."""
        race = self.algorithm.race
        if race and self.algorithm.id not in self._rates:
            self._rates[self.algorithm.id] = race.suggest_rates(self.objective)
        return self._rates.get(self.algorithm.id, {})

    @property
    def focus(self) -> int:
        race = self.algorithm.race
        return list(self.rates).index(self.values[race.setting]) if race else 0

    def specs(self) -> tuple[RunSpec, ...]:
        algorithm, race = self.algorithm, self.algorithm.race
        entrants: list[dict[str, Any]] = [{}]
        if race:
            entrants = [
                {race.setting: racer, race.rate: rate} for racer, rate in self.rates.items()
            ]
        data = self.points if self.uses_points else self.objective
        shared = self.seed, self.drawing.standardize, self.test_share
        return tuple(
            RunSpec(algorithm, data, algorithm.params(**self.values | own), *shared)
            for own in entrants
        )

    def choose(self, algorithm: AnyAlgorithm) -> None:
        self.algorithm, example = algorithm, algorithm.example
        self._values.setdefault(
            algorithm.id, asdict(make_params(algorithm.params, example.settings))
        )
        if isinstance(example.data, Shape) and Points not in self._chosen:
            self.drawing = Drawing.of(example.data, self.drawing.standardize)
        elif isinstance(example.data, Objective) and Objective not in self._chosen:
            self.objective = example.data
        self.algorithm_changed.emit()

    def set_value(self, name: str, value: Any) -> None:
        """Raises ValueError, and changes nothing, if the value is not accepted."""
        settings = settings_of(self.algorithm.params)
        values = self.values | {name: settings[name].check(name, value)}
        for other, setting in settings.items():
            if isinstance(setting, Starts) and not isinstance(values[other], str):
                values[other] = self._padded(values[other], values[setting.count])
        self.algorithm.params(**values)
        if values != self.values:
            self.values.update(values)
            self._announce_settings()

    def place(self, name: str, xy: Floats) -> None:
        """Sets a start from positions on the canvas. Any that are missing are made up."""
        single = isinstance(settings_of(self.algorithm.params)[name], Place)
        self.set_value(name, xy[0] if single else xy if len(xy) else self._padded((), 1))

    def set_rate(self, racer: str, value: Any) -> None:
        race = self.algorithm.race
        assert race is not None
        self.rates[racer] = settings_of(self.algorithm.params)[race.rate].check(race.rate, value)
        self._announce_settings()

    def set_seed(self, seed: int) -> None:
        self.seed = seed
        self._announce_settings()

    def set_test_share(self, share: float) -> None:
        self.test_share = share
        self._announce_points()

    def set_standardize(self, standardize: bool) -> None:
        self._push("Standardize", replace(self.drawing, standardize=standardize), True)

    def set_objective(self, objective: Objective) -> None:
        self.objective = objective
        self._chosen.add(Objective)
        self._rates.clear()
        self._forget_starts(Place)
        self.data_replaced.emit(True)
        self._announce_settings()

    def edit(self, text: str, points: Points, stroke: object = None) -> None:
        """Edits that share a stroke are undone together."""
        self._push(text, replace(self.drawing, points=points), None, stroke)

    def load(self, drawing: Drawing, fit: bool, stroke: object = None) -> None:
        self._push("Change data", drawing, fit, stroke)

    def restore(self, drawing: Drawing, fit: bool | None) -> None:
        """For the undo stack. `fit` is None for an edit by hand."""
        if drawing.points.feature_names != self.points.feature_names:
            self._forget_starts(Starts)
            self.settings_changed.emit()
        self.drawing = drawing
        if fit is not None:
            self.data_replaced.emit(fit)
        self._announce_points()

    def _push(self, text: str, drawing: Drawing, fit: bool | None, stroke: object = None) -> None:
        self._chosen.add(Points)
        self.history.push(Change(self, text, drawing, fit, stroke))

    def _forget_starts(self, kind: type) -> None:
        """Positions placed on other axes would mean nothing on these."""
        for id, values in self._values.items():
            params = ALGORITHMS[id].params
            for name, setting in settings_of(params).items():
                if isinstance(setting, kind) and not isinstance(values[name], str):
                    values[name] = getattr(params, name)

    def _padded(self, positions: tuple[Any, ...], count: int) -> tuple[Any, ...]:
        """Cut or filled to that many, the new ones on a ring round the data's middle."""
        bounds = Bounds.around(self.points.X if len(self.points) else np.zeros((1, 2)))
        angles = 2.4 * np.arange(len(positions), count)  # the golden angle never repeats a place
        ring = bounds.centre + 0.2 * bounds.size * np.column_stack([np.cos(angles), np.sin(angles)])
        return (*positions[:count], *map(tuple, ring.tolist()))

    def _announce_settings(self) -> None:
        self.settings_changed.emit()
        self.edited.emit()

    def _announce_points(self) -> None:
        # Training first: it runs on another thread while the points are redrawn.
        self.edited.emit()
        self.points_changed.emit()


class Change(QUndoCommand):
    def __init__(
        self, workspace: Workspace, text: str, after: Drawing, fit: bool | None, stroke: object
    ) -> None:
        super().__init__(text)
        self._workspace, self._fit, self._stroke = workspace, fit, stroke
        self._before, self._after = workspace.drawing, after

    def id(self) -> int:
        return -1 if self._stroke is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, Change) or other._stroke is not self._stroke:
            return False
        self._after = other._after
        return True

    def redo(self) -> None:
        self._workspace.restore(self._after, self._fit)

    def undo(self) -> None:
        self._workspace.restore(self._before, self._fit)
