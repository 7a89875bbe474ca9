"""What the user has set up: the algorithm, its settings and the data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.example import Example
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Place, Starts, make_params, settings_of
from mlviz.arrays import Bounds, Floats
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.kinds import Kind, SourcedData, kind_of, unlabelled
from mlviz.data.matrix import SamplePhoto
from mlviz.data.objective import SURFACES, Objective
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.lessons.lesson import Slide
from mlviz.training.messages import MOST_PANES
from mlviz.training.spec import RunSpec

UNDO_LIMIT = 500


@dataclass
class Setup:
    """One pane's algorithm, with the settings that each algorithm last had in it."""

    algorithm: AnyAlgorithm
    example: Example
    values: dict[str, dict[str, Any]]

    @property
    def params(self) -> Any:
        return self.algorithm.params(**self.values[self.algorithm.id])


class Workspace(QObject):
    algorithm_changed = Signal()  # or the kind of data, the panes, or the pane in focus
    started_afresh = Signal()  # after that, where the runs cannot keep their step
    authored = Signal()  # the user has made something that could not be had again with a click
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
        self._shares: dict[str, float] = {}  # of the test set, for each kind of data
        self.panes, self.pane = [Setup(algorithm, algorithm.example, {})], 0
        self._rates: dict[str, dict[str, float]] = {}
        # Until the user has chosen or touched the data, each algorithm opens on its own example.
        self._chosen: set[str] = set()
        if data is not None:
            self._chosen.add(kind_of(data))
            self._data[kind_of(data)] = Drawing.given(data) if isinstance(data, Points) else data
        self.choose(algorithm)

    @property
    def algorithm(self) -> AnyAlgorithm:
        return self.panes[self.pane].algorithm

    @property
    def example(self) -> Example:
        return self.panes[self.pane].example

    @property
    def comparing(self) -> bool:
        return len(self.panes) > 1

    @property
    def uses_distance(self) -> bool:
        return any(pane.algorithm.uses_distance for pane in self.panes)

    @property
    def uses_canvas(self) -> bool:
        return self.uses_points or self.data_kind == "objective"

    @property
    def material(self) -> SourcedData:
        """The data in use, with where it came from."""
        material: SourcedData = self._data[self.data_kind]
        return material

    @property
    def own_materials(self) -> tuple[SourcedData, ...]:
        """Of every kind that the user has chosen or touched."""
        return tuple(self._data[kind] for kind in sorted(self._chosen))

    @property
    def kind(self) -> Kind:
        return self.algorithm.kind_with(self.values.get("task"))

    @property
    def data_kind(self) -> str:
        return unlabelled(self.kind)

    @property
    def data(self) -> Any:
        """What the algorithm learns from."""
        return self.points if self.uses_points else self._data[self.data_kind]

    @property
    def drawing(self) -> Drawing:
        drawing: Drawing = self._data["values" if self.data_kind == "values" else "points"]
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
        return self.data_kind in ("points", "values")

    @property
    def test_share(self) -> float:
        return self._shares.get(self.data_kind, self.example.test_share)

    @property
    def share_for_testing(self) -> float:
        return self.test_share if self.algorithm.has_test_set else 0

    @property
    def values(self) -> dict[str, Any]:
        return self.panes[self.pane].values[self.algorithm.id]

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
        return list(self.rates).index(self.values[race.setting]) if race else self.pane

    @property
    def spec(self) -> RunSpec:
        return self.specs()[self.focus]

    def specs(self) -> tuple[RunSpec, ...]:
        algorithm, race = self.algorithm, self.algorithm.race
        runs = [(pane.algorithm, pane.params) for pane in self.panes]
        if race:
            racers = ({race.setting: racer, race.rate: rate} for racer, rate in self.rates.items())
            runs = [(algorithm, algorithm.params(**self.values | own)) for own in racers]
        standardize = self.uses_points and self.drawing.standardize
        return tuple(
            RunSpec(
                each, self.data, params, self.seed, standardize, self.test_share * each.has_test_set
            )
            for each, params in runs
        )

    def choose(
        self, algorithm: AnyAlgorithm, data: SourcedData | None = None, **settings: Any
    ) -> None:
        """With data, the algorithm opens on that, and what it replaces is one undo away."""
        pane, kind = self.panes[self.pane], self.data_kind if self.comparing else None
        pane.algorithm, pane.example = algorithm, algorithm.example
        usual = asdict(make_params(algorithm.params, algorithm.example.settings))
        values = pane.values.setdefault(algorithm.id, usual)
        if kind and "task" in values:
            values["task"] = "regression" if kind == "values" else "classification"
        values.update(settings)
        self._open_data(kind)
        if data is not None:
            self._shares[self.data_kind] = 0
            with QSignalBlocker(self):
                self._push("Open data", data, True)
            self._forget_starts(Place | Starts)
        self._announce_algorithm(afresh=not self.comparing or data is not None)

    def add_pane(self) -> None:
        """A copy of the pane in focus, to be changed."""
        if self.uses_points and len(self.panes) < MOST_PANES:
            self._shares[self.data_kind] = self.test_share
            pane = self.panes[self.pane]
            self.panes.append(replace(pane, values={k: dict(v) for k, v in pane.values.items()}))
            self.focus_pane(len(self.panes) - 1)

    def close_pane(self) -> None:
        if self.comparing:
            del self.panes[self.pane]
            self.pane = min(self.pane, len(self.panes) - 1)
            self._announce_algorithm(afresh=False)

    def focus_pane(self, pane: int) -> None:
        if pane != self.pane:
            self.pane = pane
            self._announce_algorithm(afresh=False)

    def set_up(self, slide: Slide, others: tuple[SourcedData, ...] = ()) -> None:
        """Takes on a slide's data and runs. Edits to the data before it can no longer be undone."""
        specs, remembered = slide.specs, self.panes[0].values
        race = specs[0].algorithm.race
        self.panes = [
            Setup(
                spec.algorithm,
                spec.algorithm.example,
                {id: dict(values) for id, values in remembered.items()}
                | {spec.algorithm.id: asdict(spec.params)},
            )
            for spec in (specs[slide.focus : slide.focus + 1] if race else specs)
        ]
        self.pane, self.seed = 0 if race else slide.focus, specs[0].seed
        for material in (*others, slide.data):
            kind = kind_of(material)
            self._data[kind] = material
            self._chosen.add(kind)
            if kind in self._stacks:
                self._stacks[kind].clear()
        self._shares[self.data_kind] = max(spec.test_share for spec in specs)
        self._rates.clear()
        if race:
            rates = {getattr(s.params, race.setting): getattr(s.params, race.rate) for s in specs}
            self._rates[self.algorithm.id] = rates
        self._open_data()
        self._announce_algorithm(afresh=True)

    def start_over(self, algorithm: AnyAlgorithm) -> None:
        self.forget_choices()
        self.panes, self.pane, self.seed = [Setup(algorithm, algorithm.example, {})], 0, 0
        self.choose(algorithm)

    def forget_choices(self) -> None:
        self._chosen, self._shares, self._rates = set(), {}, {}
        for stack in self._stacks.values():
            stack.clear()

    def _announce_algorithm(self, afresh: bool) -> None:
        for pane in self.panes:
            self._drop_misfit_starts(pane.algorithm, pane.values[pane.algorithm.id])
        self.algorithm_changed.emit()
        (self.started_afresh if afresh else self.edited).emit()

    def load_preset(self, preset: Example, data: Any) -> None:
        """The user's own data, which it replaces, is one undo away."""
        pane, kind = self.panes[self.pane], self.data_kind
        pane.example = preset
        if preset.standardize is not None:
            data = replace(data, standardize=preset.standardize)
        pane.values[self.algorithm.id] = asdict(make_params(self.algorithm.params, preset.settings))
        self._open_data(kind)
        self._rates.clear()
        self._shares.pop(self.data_kind, None)
        if self.data_kind in self._chosen:
            with QSignalBlocker(self):  # the settings and the data must change as one
                self._push("Load example", data, True)
        else:
            self._data[self.data_kind] = data
        self._announce_algorithm(afresh=True)

    def _open_data(self, kind_before: str | None = None) -> None:
        if kind_before not in (None, self.data_kind):  # panes share their data
            self.panes, self.pane = [self.panes[self.pane]], 0
        kind, examples = self.data_kind, self.algorithm.examples
        at_hand = (e.data for e in examples if not isinstance(e.data, Real | SamplePhoto))
        fitting: Any = next((data for data in at_hand if kind_of(data) == kind), None)
        if fitting is not None and kind not in self._chosen and not self.comparing:
            if isinstance(fitting, Shape):
                fitting = Drawing.of(fitting)
            self._data[kind] = fitting
        if kind not in self._stacks:
            self._stacks[kind] = QUndoStack(self.history, undoLimit=UNDO_LIMIT)
        self.use_data_history()

    @property
    def data_history(self) -> QUndoStack:
        return self._stacks[self.data_kind]

    def use_data_history(self) -> None:
        self.history.setActiveStack(self._stacks[self.data_kind])

    def set_value(self, name: str, value: Any) -> None:
        self.set_values({name: value})

    def set_values(self, changes: Mapping[str, Any]) -> None:
        """Raises ValueError, and changes nothing, if a value is not accepted."""
        settings, kind = settings_of(self.algorithm.params), self.data_kind
        values = self.values | {name: settings[name].check(name, v) for name, v in changes.items()}
        self._drop_misfit_starts(self.algorithm, values)
        for other, setting in settings.items():
            if isinstance(setting, Starts) and not isinstance(values[other], str):
                values[other] = self._padded(values[other], values[setting.count])
        self.algorithm.params(**values)
        if values == self.values:
            return
        self.values.update(values)
        if self.data_kind == kind:
            self._announce_settings()
        else:
            self._forget_starts(Place)
            self._open_data(kind)
            self._announce_algorithm(afresh=True)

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
        self._shares[self.data_kind] = share
        self._announce_points()

    def set_standardize(self, standardize: bool) -> None:
        self._push("Standardize", replace(self.drawing, standardize=standardize), True)

    def edit(self, text: str, points: Points, stroke: object = None) -> None:
        """Edits that share a stroke are undone together."""
        self._push(text, replace(self.drawing, points=points), None, stroke)
        self.authored.emit()

    def load(self, data: Any, fit: bool, stroke: object = None) -> None:
        """A Drawing, or data of the kind in use that is not points."""
        self._push("Change data", data, fit, stroke)
        if not (fit or isinstance(data, Drawing)):
            self.authored.emit()

    def restore(self, data: Any, fit: bool | None) -> None:
        """For the undo stack. `fit` is None for an edit by hand."""
        before, self._data[self.data_kind] = self._data[self.data_kind], data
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
        self._chosen.add(self.data_kind)
        self._shares[self.data_kind] = self.test_share
        self.use_data_history()
        self._stacks[self.data_kind].push(
            Change(self, text, self._data[self.data_kind], data, fit, stroke)
        )

    def _forget_starts(self, kind: Any) -> None:
        """Positions placed on other axes would mean nothing on these."""
        for id, values in (item for pane in self.panes for item in pane.values.items()):
            algorithm = ALGORITHMS[id]
            if (algorithm.kind == "objective") == self.uses_points:
                continue
            for name, setting in settings_of(algorithm.params).items():
                if isinstance(setting, kind) and not isinstance(values[name], str):
                    values[name] = getattr(algorithm.params, name)

    def _drop_misfit_starts(self, algorithm: AnyAlgorithm, values: dict[str, Any]) -> None:
        """Those placed among points with other features, as in an earlier example or picture."""
        for name, setting in settings_of(algorithm.params).items():
            placed = isinstance(setting, Starts) and not isinstance(values[name], str)
            if placed and len(values[name][0]) != self.points.X.shape[1]:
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
