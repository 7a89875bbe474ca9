"""Runs a spec to its end, for Python and the command line."""

from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.algorithms.moment import AnyMoment
from mlviz.data.corpus import Corpus
from mlviz.data.inputs import as_matrix, as_pairs, as_rows_like, as_texts
from mlviz.data.matrix import Matrix
from mlviz.data.ratings import Ratings
from mlviz.data.sample import Sample
from mlviz.training.run import END, Run
from mlviz.training.scores import is_supervised, own_metrics, predict, predict_every_row, score
from mlviz.training.spec import RunSpec

# Only the last state is needed here.
BUDGET_BYTES = 16 * 2**20


def _is_finite(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_finite, value))
    return np.asarray(value).dtype.kind != "f" or bool(np.isfinite(value).all())


def _classifies(spec: RunSpec) -> bool:
    return spec.kind in ("classes", "labelled texts")


def model_of(spec: RunSpec, now: AnyMoment, labels: NDArray[Any] | None) -> dict[str, Any]:
    """A value can overflow on its way back to the user's units, and is then left out."""
    with np.errstate(all="ignore"):
        learned = spec.algorithm.learned(now)
    model = {name: deepcopy(value) for name, value in learned.items() if _is_finite(value)}
    if labels is not None and _classifies(spec):
        model["classes"] = labels[getattr(now.data, "classes", slice(None))]
    return model


class Result:
    """A finished run. See docs/interface.md."""

    def __init__(self, spec: RunSpec, labels: NDArray[Any] | None, named: bool = False) -> None:
        fit = spec.algorithm.unwatched_fit or spec.algorithm.fit
        run = Run(replace(spec, algorithm=replace(spec.algorithm, fit=fit)), BUDGET_BYTES)
        run.reach(END)
        self._algorithm, self._named = spec.algorithm, named
        self._labels = labels if _classifies(spec) else None
        self._last: AnyMoment | None = run.moment(run.last) if run.last >= 0 else None
        self.ending = str(run.ending)
        self.message, self._warnings = run.message, run.warnings
        self.steps = max(run.last, 0)
        self._scores: dict[str, float] = {}
        self.model: dict[str, Any] = {}
        self.predictions: NDArray[Any] = np.zeros(0)
        if self._last is not None:
            self.steps += vars(self._last.state).get("skipped_steps", 0)
            with np.errstate(all="ignore"):
                predictions = predict_every_row(spec.algorithm, self._last)
                if is_supervised(spec.algorithm):
                    self._scores = score(self._last.data, predictions).metrics
            self.predictions = self._as_given(predictions).copy()
            self.model = model_of(spec, self._last, labels)

    @cached_property
    def metrics(self) -> dict[str, float]:
        """Worked out when first read, since a silhouette can take longer than the training."""
        with np.errstate(all="ignore"):
            own = own_metrics(self._algorithm, self._last) if self._last else {}
        return {name: value for name, value in (self._scores | own).items() if _is_finite(value)}

    def predict(self, X: Any) -> NDArray[Any]:
        if self._last is None:
            raise ValueError(f"There is no model to predict with. {self.message}")
        data = self._last.data
        if isinstance(data, Sample):
            rows: Any = data.scaler.to_model(as_rows_like(X, data.points, self._named))
        elif isinstance(data, Matrix):
            rows = as_matrix(X, features=data.values.shape[1])
        elif isinstance(data, Corpus):
            rows = as_texts(X)
        elif isinstance(data, Ratings):
            rows = as_pairs(X)
        else:
            raise ValueError(f"{self._algorithm.id} makes no predictions.")
        with np.errstate(all="ignore"):
            return self._as_given(predict(self._algorithm, self._last, rows))

    def _as_given(self, predictions: NDArray[Any]) -> NDArray[Any]:
        return predictions if self._labels is None else self._labels[predictions]

    def __repr__(self) -> str:
        return f"<{self._algorithm.id}, {self.ending} after {self.steps} steps: {self.message}>"


def warnings_of(result: Result) -> list[str]:
    """About the user's own code. They are for the command line, and no part of `Result`."""
    return result._warnings
