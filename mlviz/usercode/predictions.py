"""A step's model: its own `predict`, which a child calls, or else its weights."""

from functools import cached_property
from time import perf_counter
from typing import Any

import numpy as np

from mlviz.algorithms.by_shape import class_scores
from mlviz.algorithms.roles import MOST_GROUPS
from mlviz.algorithms.weights import Weights
from mlviz.arrays import LARGEST, Bounds, Floats
from mlviz.scene.marks import GridFunction, leads_of, pointwise
from mlviz.usercode.history import History
from mlviz.usercode.parameters import rows_for
from mlviz.usercode.state import ProgramState, decoded
from mlviz.usercode.wire import Encoder

LIMIT_SECONDS = 10.0
QUICK_SECONDS, FINE_SECONDS = 0.06, 0.8  # for the regions, while things move and once they rest
FEWEST_COLUMNS = 18
PROBES = 60  # places among the points, at which `predict` is compared with the weights


class Predictor:
    def __init__(self, state: ProgramState) -> None:
        self._history: History = state.history
        self._encoded, self._weights = state.step.encoded, state.step.reading.finite_weights
        self._data = data = self._history.data
        self.method = self.failure = ""  # "predict" or "transform", if there is one
        self._seconds_a_row = 0.0
        self._grid: tuple[Any, Floats] | None = None
        low, high = data.X.min(axis=0), data.X.max(axis=0)
        self._probes = low + (high - low) * np.random.default_rng(0).random((PROBES, len(low)))
        self._tried = self._ask(np.vstack([data.X, data.X_test, self._probes]))

    @property
    def predicts(self) -> bool:
        return self.method == "predict" and self._tried is not None

    @property
    def has_model(self) -> bool:
        return self.predicts or self._weights is not None

    @property
    def of_training_rows(self) -> Floats | None:
        return None if self._tried is None else self._tried[: len(self._data.X)]

    @cached_property
    def weights(self) -> Weights | None:
        """Unless `predict` says something else. They give an exact line, and at once."""
        if (weights := self._weights) is None or self._tried is None or not self.predicts:
            return weights
        data = self._data
        rows = np.vstack([data.X, data.X_test, self._probes])
        if data.regression:
            ours, scale = weights.scores(rows)[:, 0], np.abs(self._tried).max()
            agree = np.allclose(ours, self._scores(self._tried), atol=1e-9 * scale)
        else:
            scores, own = class_scores(weights, rows), self._scores(self._tried).argmax(axis=0)
            agree = np.array_equal(scores.max(axis=0), scores[own, np.arange(len(rows))])
            agree = agree and bool(weights.values.any())
        return weights if agree else None

    def scores(self, X: Floats) -> Floats:
        """A row for each class or cluster; in regression, the predictions themselves."""
        data, n = self._data, len(self._data.X)
        if self.predicts and self._tried is not None:
            for rows, first in ((data.X, 0), (data.X_test, n)) if not self.weights else ():
                if X.shape == rows.shape and np.array_equal(X, rows):
                    return self._scores(self._tried[first : first + len(X)])
        if weights := self.weights:
            return weights.scores(X)[:, 0] if data.regression else class_scores(weights, X)
        found = self._ask(X)
        return self._scores(np.full(len(X), np.nan) if found is None else found)

    def labels(self, X: Floats) -> Floats:
        """Where a score ties, the program's own `predict` has the last word."""
        if self.predicts and self._tried is not None and X is self._data.X:
            return np.asarray(self._scores(self._tried[: len(X)]).argmax(axis=0))
        return np.asarray(self.scores(X).argmax(axis=0))

    @cached_property
    def groups(self) -> int:
        if self._history.groups > 0 or self._tried is None:
            return self._history.groups
        found = self._tried
        most = found.shape[1] if found.ndim > 1 else np.nan_to_num(found).max() + 1
        return int(min(max(most, 2), MOST_GROUPS))

    def leads(self, view: Bounds) -> GridFunction:
        """On a grid only as fine as the code's speed allows, and interpolated from there."""
        exact = pointwise(lambda xy: leads_of(self.scores(self._data.from_canvas(xy))))

        def on_grid(xs: Floats, ys: Floats) -> Floats:
            whole = ys[-1] - ys[0] > 0.99 * view.size[1]  # a fine picture comes in strips
            rows = (QUICK_SECONDS if whole else FINE_SECONDS) / max(self._seconds_a_row, 1e-9)
            aspect = 0.7
            if self._grid is None or self._grid[0] != (view, len(xs)):
                columns = int(min(max((rows / aspect) ** 0.5, FEWEST_COLUMNS), len(xs)))
                self._grid = (view, len(xs)), exact(*view.axes(columns, int(aspect * columns)))
            grid = self._grid[1]
            across, up = view.axes(grid.shape[2], grid.shape[1])
            return np.asarray(_interpolating(ys, up) @ grid @ _interpolating(xs, across).T)

        return on_grid

    def _scores(self, found: Floats) -> Floats:
        """Classes may come as 0, 1, …, as ±1, as one probability, or as a column for each."""
        if self._data.regression:
            return np.clip(found.reshape(len(found), -1)[:, 0], -LARGEST, LARGEST)
        if found.ndim > 1 and found.shape[1] == self.groups:
            return np.nan_to_num(found.T)
        found = found.reshape(len(found), -1)[:, 0]
        if self._history.groups != 2:
            return np.asarray(found == np.arange(self.groups)[:, None], dtype=float)
        usual = found if self._tried is None else self._tried
        signed = self._history.params.given_labels == "signed" or (usual < 0).any()
        score = np.nan_to_num(found / 2 if signed else found - 0.5)
        return np.array([-score, score])

    def _ask(self, X: Floats) -> Floats | None:
        history, began = self._history, perf_counter()
        if history.predict_failure or not history.plan.may_predict:
            self.failure = history.predict_failure
            return None
        rows = Encoder().encode(rows_for(history.params, X))
        limit = min(LIMIT_SECONDS + len(X) / 2000, history.params.time_limit)
        job = history.job(task="predict", variables=self._encoded, X=rows, seconds=limit)
        found = None
        while (message := job.next(lambda: False)) and message[0] != "end":
            found = decoded(message[2])
            self.method, self.failure = (
                (message[1], "") if found is not None else (self.method, message[1])
            )
        if message and message[1] != "returned":
            cause = "it was too slow, or was stopped" if message[1] != "crashed" else "it crashed"
            self.failure = history.predict_failure = cause
        if not isinstance(found, np.ndarray):
            return None
        self._seconds_a_row = (perf_counter() - began) / len(X)
        found = found.T if len(found) != len(X) else found
        return found[:, 0] if found.shape[1:] == (1,) and self.method == "predict" else found


def _interpolating(wanted: Floats, known: Floats) -> Floats:
    """The matrix of linear interpolation between evenly spaced places."""
    positions = np.interp(wanted, known, np.arange(len(known)))
    return np.asarray(np.maximum(1 - np.abs(positions[:, None] - np.arange(len(known))), 0))


def predictor_of(state: Any) -> Predictor:
    """Only the last one is kept, since each holds predictions for every row."""
    kept = state.history.predictor
    if kept is None or kept[0] is not state.step:
        kept = state.history.predictor = state.step, Predictor(state)
    found: Predictor = kept[1]
    return found
