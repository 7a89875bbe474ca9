"""Trains the chosen model on some rows, to the end of its run."""

import sys
from collections.abc import Generator
from dataclasses import replace
from time import perf_counter
from typing import TypeAlias

import numpy as np

from mlviz.algorithms.base import BUSY, AnyAlgorithm, Unsuitable
from mlviz.algorithms.moment import AnyMoment, Ending
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.gaps import filled_from
from mlviz.data.points import Points
from mlviz.data.sample import Sample
from mlviz.training.result import BUDGET_BYTES
from mlviz.training.run import END, Run
from mlviz.training.scores import predict
from mlviz.training.spec import RunSpec

SLICE_SECONDS = 0.02
FARTHEST = 1e50  # a diverged model's predictions stop here, so that their errors can be squared


class Model:
    """One finished fit. It is no dataclass, so the steps of a run share it as it is."""

    def __init__(self, algorithm: AnyAlgorithm, now: AnyMoment, table: Points) -> None:
        self.algorithm, self.now, self._table = algorithm, now, table
        self.data: Sample = now.data

    @property
    def diverged(self) -> bool:
        return self.now.ending is Ending.DIVERGED

    def predict(self, rows: Bools | Ints) -> Floats:
        """For those rows of the table, filled and scaled as its own training rows were."""
        features = filled_from(self._table, self.data.points).features[rows]
        return self.at(self.data.scaler.to_model(features))

    def at(self, X: Floats) -> Floats:
        """For rows in its own units: a value, or a position in the points' class names."""
        with np.errstate(all="ignore"):
            made = predict(self.algorithm, self.now, X)
        return np.nan_to_num(made).clip(-FARTHEST, FARTHEST) if self.data.regression else made

    def class_scores(self, X: Floats) -> Floats:
        """A row for each class that it has seen."""
        scores = self.algorithm.probabilities or self.algorithm.decision
        assert scores is not None
        return scores(self.now, X)


Training: TypeAlias = Generator[str, None, Model]


class Trainer:
    """The model and its settings, and the table of rows that are not in the test set."""

    def __init__(self, spec: RunSpec, data: Sample) -> None:
        self.table = data.points.without(data.is_test)
        algorithm = spec.algorithm
        if algorithm.unwatched_fit:
            algorithm = replace(algorithm, fit=algorithm.unwatched_fit)
        self.spec = replace(spec, algorithm=algorithm, test_share=0.0)

    def part(self, rows: Bools | Ints) -> Points:
        unused = np.ones(len(self.table), dtype=bool)
        unused[rows] = False
        return self.table.without(unused)

    def objection(self, points: Points) -> str:
        return replace(self.spec, data=points).objection()

    def on_rows(self, rows: Bools | Ints) -> Training:
        return self.on_points(self.part(rows))

    def on_points(self, points: Points) -> Training:
        """Raises Unsuitable if the model cannot be fitted to them."""
        run = Run(replace(self.spec, data=points), BUDGET_BYTES)
        _go_on(run)
        while run.ending is None:
            yield BUSY
            _go_on(run)
        if run.last < 0:
            raise Unsuitable(
                f"The model cannot be fitted to one of the training sets. {run.message}"
            )
        return Model(run.spec.algorithm, run.moment(run.last), self.table)


def _go_on(run: Run) -> None:
    """Step into follows the resampling's lines, and must not follow the model's."""
    deadline, tracer = perf_counter() + SLICE_SECONDS, sys.gettrace()
    sys.settrace(None)
    try:
        run.reach(END, lambda: perf_counter() > deadline)
    finally:
        sys.settrace(tracer)
