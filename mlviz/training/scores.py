"""How well a step's model does on the training and held-out points."""

from dataclasses import dataclass

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm, AnyMoment
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample


@dataclass(frozen=True, eq=False)
class Scores:
    metrics: dict[str, float]
    # One for each row, held out or not: a position in class_names, or a cluster.
    predictions: Ints


def predict(algorithm: AnyAlgorithm, now: AnyMoment, X: Floats) -> Ints:
    """X is in the model's units."""
    found: Ints = now.state.predict(X) if len(X) else np.zeros(0, dtype=int)
    return now.data.classes[found] if algorithm.needs == "classes" else found


def score(algorithm: AnyAlgorithm, now: AnyMoment) -> Scores:
    data, metrics = now.data, {name: float(v) for name, v in algorithm.metrics(now).items()}
    if not isinstance(data, Sample):
        return Scores(metrics, np.zeros(0, dtype=int))
    predictions = np.zeros(len(data.points), dtype=int)
    predictions[data.held_out] = predict(algorithm, now, data.X_test)
    fitted = algorithm.fitted(now.state)
    if fitted is None:
        fitted = now.state.predict(data.X)
    if algorithm.needs != "classes":
        predictions[~data.held_out] = fitted
        return Scores(metrics, predictions)
    predictions[~data.held_out] = data.classes[fitted]
    right = predictions == data.points.y
    accuracy = {"accuracy": float(right[~data.held_out].mean())}
    if data.held_out.any():
        accuracy["test_accuracy"] = float(right[data.held_out].mean())
    return Scores(accuracy | metrics, predictions)
