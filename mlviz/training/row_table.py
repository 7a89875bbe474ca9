"""Each row's own values at one step, for the data table."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.row_values import MOST_ALIKE, RowValue, RowValues
from mlviz.algorithms.variables import Unkept
from mlviz.arrays import Floats
from mlviz.data.corpus import Corpus
from mlviz.data.kinds import Data
from mlviz.data.objective import Objective
from mlviz.data.points import Points
from mlviz.data.ratings import Ratings
from mlviz.immutable import immutable
from mlviz.scene.words import number
from mlviz.training.run import Run
from mlviz.training.scores import predict_every_row
from mlviz.training.thresholds import Detector
from mlviz.training.workings import with_scratch

SETS = "train", "test"


@immutable(eq=False)
class ComputedColumn:
    name: str
    values: Floats  # for every row; NaN where it has none
    words: tuple[str, ...]  # if the values are positions in these

    @cached_property
    def _decimals(self) -> int:
        """The same down the column, so that it can be read at a glance."""
        largest = np.abs(self.values[np.isfinite(self.values)]).max(initial=0) or 1
        return 2 - math.floor(math.log10(largest)) + int(1 <= largest < 10)

    def text(self, position: int) -> str:
        if math.isnan(value := float(self.values[position])):
            return ""
        if self.words:
            return self.words[int(value)]
        if not (math.isfinite(value) and -4 < self._decimals < 7):
            return number(value)
        decimals = 0 if value.is_integer() else max(self._decimals, 1)
        return f"{value:z.{decimals}f}".replace("-", "−")


@immutable(eq=False)
class RowTable:
    data: Data  # that the step was computed from
    columns: tuple[ComputedColumn, ...]
    complete: bool = True  # False while large variables are being computed again

    def position(self, shown: Data, row: int) -> int | None:
        """Of a row of the data on screen, which may have been edited since."""
        if isinstance(shown, Points) and isinstance(self.data, Points):
            ids, id = self.data.ids, shown.ids[row]
            found = int(ids.searchsorted(id))
            return found if found < len(ids) and ids[found] == id else None
        return row if shown is self.data else None


def row_table(
    run: Run,
    now: AnyMoment,
    predictions: Floats,
    detector: Detector | None,
    stop: Callable[[], bool],
) -> RowTable | None:
    """`predictions` are those that the step is scored by, if it is."""
    spec = run.segment(now.step).spec
    if isinstance(spec.data, Objective):
        return None
    own = tuple(spec.algorithm.row_values(now))
    if any(isinstance(each.values, Unkept) for each in own):
        own = tuple(spec.algorithm.row_values(with_scratch(run, now, stop) or now))
    found = *_usual(spec.algorithm, now, predictions, detector), *own
    found += tuple(_class_scores(detector)) if detector else ()
    columns = tuple(_for_every_row(each, now) for each in found)
    return RowTable(spec.data, columns, not any(isinstance(v.values, Unkept) for v in own))


def _usual(
    algorithm: AnyAlgorithm, now: AnyMoment, predictions: Floats, detector: Detector | None
) -> RowValues:
    data = now.data
    if isinstance(data, Corpus | Ratings) and data.is_test.any():
        yield RowValue("set", data.is_test, SETS)
    if detector is not None:
        yield RowValue("prediction", predictions, data.points.class_names)
    elif isinstance(data, Ratings):
        yield from _errors(data.value, predict_every_row(algorithm, now))
    elif len(predictions):
        yield from _errors(data.points.truth, predictions)


def _errors(truth: Floats, predictions: Floats) -> RowValues:
    yield RowValue("prediction", predictions)
    yield RowValue("residual", truth - predictions)


def _class_scores(detector: Detector) -> RowValues:
    """Of two classes, or of very many, only the one to detect."""
    data, scores = detector.now.data, detector.row_scores
    for k in range(len(scores)) if 2 < len(scores) <= MOST_ALIKE else [detector.position]:
        name = data.class_name(k)
        yield RowValue(f"P({name})" if detector.gives_probabilities else f"score {name}", scores[k])


def _for_every_row(found: RowValue, now: AnyMoment) -> ComputedColumn:
    rows = now.data.row_count
    values = np.full(rows, np.nan)
    if not isinstance(found.values, Unkept):
        training = len(found.values) < rows
        values[~now.data.is_test if training else slice(None)] = found.values
    return ComputedColumn(found.name, values, found.words)
