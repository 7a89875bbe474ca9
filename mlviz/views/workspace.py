"""What the user has set up: the algorithm, its settings and the data."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from mlviz.algorithms.base import AnyAlgorithm, Example, Needs
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Place, Starts, make_params, settings_of
from mlviz.arrays import Bounds, Floats
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.matrix import SamplePhoto
from mlviz.data.objective import SURFACES, Objective
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.training.spec import RunSpec, kind_needed, kind_of

UNDO_LIMIT = 500


class Workspace(QObject):
    algorithm_changed = Signal()  # or the kind of data that it needs
    settings_changed = Signal()
    points_changed = Signal()
    data_replaced = Signal(bool)  # True if the view should be fitted to the new data
    edited = Signal()  # after any of the last three

    def __init__(self, parent: QObject, algorithm: AnyAlgorithm, data: Any) -> None:
        super().__init__(parent)
        self.history = QUndoGroup(self)  # a stack for each kind of data
        self._stacks: dict[str, QUndoStack] = {}
        self._data: dict[str, Any] = {
            "points": Drawing.of(Shape("moons")),
            "values": Drawing.of(Shape("sine", 60)),
        }
        self.seed = 0
        self._shares: dict[str, float] = {}  # held out, for each kind of data
        self._values: dict[str, dict[str, Any]] = {}
        self._rates: dict[str, dict[str, float]] = {}
        # Until the user has chosen or touched the data, each algorithm opens on its own example.
        self._chosen: set[str] = set()
        if data is not None:
            self._chosen.add(kind_of(data))
            self._data[kind_of(data)] = Drawing.given(data) if isinstance(data, Points) else data
        self.choose(algorithm)

    @property
    def needs(self) -> Needs:
        return self.algorithm.needs_with(self.values.get("task"))

    @property
    def kind(self) -> str:
        return kind_needed(self.needs)

    @property
    def data(self) -> Any:
        """What the algorithm learns from."""
        return self.points if self.uses_points else self._data[self.kind]

    @property
    def drawing(self) -> Drawing:
        drawing: Drawing = self._data["values" if self.kind == "values" else "points"]
        return drawing

    @property
    def objective(self) -> Objective:
        objective: Objective = self._data.get("objective", SURFACES["bowl"])
        return objective

    @property
    def points(self) -> Points:
        return self.drawing.points

    @property
    def uses_points(self) -> bool:
        return self.kind in ("points", "values")

    @property
    def test_share(self) -> float:
        return self._shares.get(self.kind, self.example.test_share)

    @property
    def share_held_out(self) -> float:
        return self.test_share if self.algorithm.holds_out else 0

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
        standardize = self.uses_points and self.drawing.standardize
        shared = self.seed, standardize, self.share_held_out
        return tuple(
            RunSpec(algorithm, self.data, algorithm.params(**self.values | own), *shared)
            for own in entrants
        )

    def choose(self, algorithm: AnyAlgorithm) -> None:
        self.algorithm, self.example = algorithm, algorithm.example
        self._values.setdefault(
            algorithm.id, asdict(make_params(algorithm.params, self.example.settings))
        )
        self._open_data()
        self.algorithm_changed.emit()

    def load_preset(self, preset: Example, data: Any) -> None:
        """The user's own data, which it replaces, is one undo away."""
        self.example = preset
        if preset.standardize is not None:
            data = replace(data, standardize=preset.standardize)
        self._values[self.algorithm.id] = asdict(
            make_params(self.algorithm.params, preset.settings)
        )
        self._open_data()
        self._rates.clear()
        self._shares.pop(self.kind, None)
        if self.kind in self._chosen:
            with QSignalBlocker(self):  # the settings and the data must change as one
                self._push("Load example", data, True)
        else:
            self._data[self.kind] = data
        self.algorithm_changed.emit()
        self.data_replaced.emit(True)

    def _open_data(self) -> None:
        kind, examples = self.kind, (self.algorithm.example, *self.algorithm.presets.values())
        at_hand = (e.data for e in examples if not isinstance(e.data, Real | SamplePhoto))
        fitting: Any = next((data for data in at_hand if kind_of(data) == kind), None)
        if fitting is not None and kind not in self._chosen:
            if isinstance(fitting, Shape):
                fitting = Drawing.of(fitting)
            self._data[kind] = fitting
        if kind not in self._stacks:
            self._stacks[kind] = QUndoStack(self.history, undoLimit=UNDO_LIMIT)
        self.history.setActiveStack(self._stacks[kind])

    def set_value(self, name: str, value: Any) -> None:
        self.set_values({name: value})

    def set_values(self, changes: Mapping[str, Any]) -> None:
        """Raises ValueError, and changes nothing, if a value is not accepted."""
        settings, kind = settings_of(self.algorithm.params), self.kind
        values = self.values | {name: settings[name].check(name, v) for name, v in changes.items()}
        for other, setting in settings.items():
            if isinstance(setting, Starts) and not isinstance(values[other], str):
                values[other] = self._padded(values[other], values[setting.count])
        self.algorithm.params(**values)
        if values == self.values:
            return
        self.values.update(values)
        if self.kind == kind:
            self._announce_settings()
        else:
            self._forget_starts(Place)
            self._open_data()
            self.algorithm_changed.emit()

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
        self._shares[self.kind] = share
        self._announce_points()

    def set_standardize(self, standardize: bool) -> None:
        self._push("Standardize", replace(self.drawing, standardize=standardize), True)

    def edit(self, text: str, points: Points, stroke: object = None) -> None:
        """Edits that share a stroke are undone together."""
        self._push(text, replace(self.drawing, points=points), None, stroke)

    def load(self, data: Any, fit: bool, stroke: object = None) -> None:
        """A Drawing, or data of the kind in use that is not points."""
        self._push("Change data", data, fit, stroke)

    def restore(self, data: Any, fit: bool | None) -> None:
        """For the undo stack. `fit` is None for an edit by hand."""
        before, self._data[self.kind] = self._data[self.kind], data
        if isinstance(data, Objective):
            self._rates.clear()
            self._forget_starts(Place)
        elif isinstance(data, Drawing) and not self.signalsBlocked():
            if data.points.column_names != before.points.column_names:
                self._forget_starts(Starts)
            if data.points.plane.names != before.points.plane.names:
                self._forget_starts(Place)
        if fit is not None:
            self.settings_changed.emit()
            self.data_replaced.emit(fit)
        self._announce_points()

    def _push(self, text: str, data: Any, fit: bool | None, stroke: object = None) -> None:
        self._chosen.add(self.kind)
        self._shares[self.kind] = self.test_share
        self._stacks[self.kind].push(Change(self, text, self._data[self.kind], data, fit, stroke))

    def _forget_starts(self, kind: type) -> None:
        """Positions placed on other axes would mean nothing on these."""
        for id, values in self._values.items():
            algorithm = ALGORITHMS[id]
            if (algorithm.needs == "objective") == self.uses_points:
                continue
            for name, setting in settings_of(algorithm.params).items():
                if isinstance(setting, kind) and not isinstance(values[name], str):
                    values[name] = getattr(algorithm.params, name)

    def _padded(self, positions: tuple[Any, ...], count: int) -> tuple[Any, ...]:
        """Cut or filled to that many, the new ones on a ring round the data's middle."""
        bounds = Bounds.around(self.points.xy if len(self.points) else np.zeros((1, 2)))
        angles = 2.4 * np.arange(len(positions), count)  # the golden angle never repeats a place
        ring = bounds.centre + 0.2 * bounds.size * np.column_stack([np.cos(angles), np.sin(angles)])
        return (*positions[:count], *map(tuple, self.points.plane.lift(ring).tolist()))

    def _announce_settings(self) -> None:
        self.settings_changed.emit()
        self.edited.emit()

    def _announce_points(self) -> None:
        # Training first: it runs on another thread while the points are redrawn.
        self.edited.emit()
        self.points_changed.emit()


class Change(QUndoCommand):
    def __init__(
        self,
        workspace: Workspace,
        text: str,
        before: Any,
        after: Any,
        fit: bool | None,
        stroke: object,
    ) -> None:
        super().__init__(text)
        self._workspace, self._fit, self._stroke = workspace, fit, stroke
        self._before, self._after = before, after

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
