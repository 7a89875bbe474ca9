"""Which way a model is resampled, if at all."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated, NamedTuple

import numpy as np

from mlviz.algorithms.settings import Choice, Flag, Number
from mlviz.data.drawing import Drawing
from mlviz.data.populations import POPULATIONS
from mlviz.data.shapes import Shape
from mlviz.immutable import immutable
from mlviz.resampling.metrics import METRICS, Metric

NONE, CROSS_VALIDATION = "none", "cross-validation"
BIAS_VARIANCE, LEARNING_CURVE = "bias-variance", "learning-curve"
METHODS = {
    NONE: "One fit, with no resampling",
    CROSS_VALIDATION: "Cross-validation",
    BIAS_VARIANCE: "Bias and variance",
    LEARNING_CURVE: "Learning curve",
}
SPEEDS = {CROSS_VALIDATION: 1, BIAS_VARIANCE: 4, LEARNING_CURVE: 1}  # steps a second
MOST_FOLDS = 1000
WITH_FOLDS = {"method": (NONE, CROSS_VALIDATION, LEARNING_CURVE)}  # a sweep always has them


@immutable
class Resampling:
    method: Annotated[
        str, Choice("Resampling", "Fit the model many times, to other rows.", options=METHODS)
    ] = NONE
    folds: Annotated[
        int | None,
        Number(
            "Folds",
            "Each fold is the validation set once. With n, each row is a fold: leave-one-out.",
            slider=(2, 20),
            whole=True,
            least=2,
            most=MOST_FOLDS,
            none="n",
            when=WITH_FOLDS,
        ),
    ] = 5
    stratify: Annotated[
        bool,
        Flag("Stratified", "Every fold has the classes in the same proportions.", when=WITH_FOLDS),
    ] = True
    metric: Annotated[
        str,
        Choice(
            "Metric",
            "What each fold is scored by.",
            options={id: metric.label for id, metric in METRICS.items()},
            when=WITH_FOLDS,
        ),
    ] = "accuracy"
    samples: Annotated[
        int,
        Number(
            "Samples",
            "How many training sets are drawn. The model is fitted to each.",
            slider=(2, 100),
            whole=True,
            least=2,
            most=200,
            when={"method": (BIAS_VARIANCE,)},
        ),
    ] = 30

    def metrics_for(self, regression: bool) -> dict[str, Metric]:
        """One row has no variance, so leave-one-out has no R²."""
        suited = {id: each for id, each in METRICS.items() if each.regression == regression}
        return {id: each for id, each in suited.items() if id != "r2" or self.folds}

    def metric_for(self, regression: bool) -> Metric:
        """The chosen one, or the usual one if that is for another task."""
        suited = self.metrics_for(regression)
        return suited.get(self.metric) or next(iter(suited.values()))


class Plan(NamedTuple):
    resampling: Resampling = Resampling()
    shape: Shape | None = None  # that fresh samples come from. With none, they are bootstrapped

    @classmethod
    def of(cls, resampling: Resampling, drawing: Drawing) -> "Plan":
        """With only the choices that its method reads, so that the others retrain nothing."""
        if resampling.method == BIAS_VARIANCE:
            return cls(Resampling(BIAS_VARIANCE, samples=resampling.samples), _shape_of(drawing))
        return cls(replace(resampling, samples=Resampling.samples))

    @property
    def for_sweep(self) -> "Plan":
        """A sweep cross-validates each value, unless it is after the bias and the variance."""
        if self.resampling.method == BIAS_VARIANCE:
            return self
        return Plan(replace(self.resampling, method=NONE))


@lru_cache(maxsize=4)
def _shape_of(drawing: Drawing) -> Shape | None:
    """Once the points are edited, they are no longer a sample of it."""
    shape, points = drawing.source, drawing.points
    if not isinstance(shape, Shape) or shape.name not in POPULATIONS:
        return None
    made = shape.points()
    same = made.X.shape == points.X.shape and np.array_equal(made.y, points.y)
    return shape if same and np.allclose(made.X, points.X, 1e-9, 1e-12) else None
