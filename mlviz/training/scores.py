"""How well a step's model does on the training and test points."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.moment import AnyMoment
from mlviz.arrays import Bools, Floats
from mlviz.data.sample import Sample
from mlviz.immutable import immutable

NO_MODEL = "At this step there is no predict that works, and no variable is drawn as weights."


@immutable(eq=False)
class Scores:
    metrics: dict[str, float]
    # One for each row, training or test: a position in class_names, a value, or a cluster.
    predictions: Floats


def is_supervised(algorithm: AnyAlgorithm) -> bool:
    return algorithm.kind in ("classes", "values")


def classifies(algorithm: AnyAlgorithm, data: Any) -> bool:
    return algorithm.kind == "classes" and not data.regression


def predict(algorithm: AnyAlgorithm, now: AnyMoment, X: Floats) -> Floats:
    """X is in the model's units."""
    if algorithm.predict is None:
        raise ValueError(f"{algorithm.id} makes no predictions for new rows.")
    if not algorithm.has_model(now):
        raise ValueError(NO_MODEL)
    found = algorithm.predict(now, X) if len(X) else np.zeros(0, dtype=int)
    return np.asarray(now.data.classes[found] if classifies(algorithm, now.data) else found)


def predict_every_row(algorithm: AnyAlgorithm, now: AnyMoment) -> Floats:
    """Empty if there is nothing to predict with."""
    if not algorithm.has_model(now):
        return np.zeros(0, dtype=int)
    data, fitted = now.data, algorithm.fitted(now)
    if not isinstance(data, Sample) or (fitted is None and algorithm.predict is None):
        return np.zeros(0, dtype=int) if fitted is None else fitted
    if fitted is None:
        fitted = predict(algorithm, now, data.X)
    elif classifies(algorithm, data):
        fitted = data.classes[fitted]
    if not data.is_test.any():
        return np.asarray(fitted)
    predictions = np.zeros((len(data.points), *fitted.shape[1:]), dtype=fitted.dtype)
    predictions[~data.is_test] = fitted
    predictions[data.is_test] = predict(algorithm, now, data.X_test)
    return predictions


def parts(data: Sample) -> dict[str, Bools]:
    """The training and any test rows, by the prefix of their metrics."""
    return {"": ~data.is_test} | ({"test_": data.is_test} if data.is_test.any() else {})


def judge(truth: Floats, predictions: Floats, regression: bool) -> dict[str, float]:
    if not regression:
        return {"accuracy": float(np.mean(truth == predictions))}
    mse, variance = float(np.mean((truth - predictions) ** 2)), float(truth.var())
    # As in scikit-learn, a constant target scores 1 if it is met and 0 if not.
    r2 = 1 - mse / variance if variance else float(mse == 0)
    found = {"r2": r2, "mse": mse, "rmse": mse**0.5}
    return {name: value for name, value in found.items() if np.isfinite(value)}


def score(data: Sample, predictions: Floats) -> Scores:
    """Of a classifier or a regressor."""
    if not len(predictions):
        return Scores({}, predictions)
    chosen = parts(data) if data.is_test.any() else {"": slice(None)}  # which copies no rows
    metrics = {
        prefix + name: value
        for prefix, rows in chosen.items()
        for name, value in judge(
            data.points.truth[rows], predictions[rows], data.regression
        ).items()
    }
    return Scores(metrics, predictions)


def own_metrics(algorithm: AnyAlgorithm, now: AnyMoment) -> dict[str, float]:
    return {name: float(value) for name, value in algorithm.metrics(now).items()}
