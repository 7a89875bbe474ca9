"""What a program's timeline follows: its own loss, or else one measured from its model."""

import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from mlviz.algorithms.by_shape import Reading, class_scores, is_drawable
from mlviz.algorithms.clustering.kmeans.fit import inertia_of
from mlviz.algorithms.roles import stem
from mlviz.data.sample import Sample
from mlviz.usercode.history import History
from mlviz.usercode.state import ProgramState

MINIMISED = re.compile(
    r"(\w+_)?(loss|cost|r?mse|sse|rss|inertia|wcss|distortion|objective|nll)(_?val(ue)?)?|J", re.I
)
MAXIMISED = re.compile(r"(\w+_)?(ll|log_?l(ik(elihood)?)?|likelihood)", re.I)
COUNTED = re.compile(r"(\w+_)?(errors|mistakes|misclassified|updates|wrong)", re.I)
EARLIER = re.compile(r"prev|old|last|best|min|test|val_|batch|delta|diff", re.I)
LOGISTIC = re.compile(r"sigmoid|expit|logistic|exp\(-")
Measure = Callable[[ProgramState], float | None]


def _inertia(reading: Reading, data: Sample) -> float | None:
    if reading.centroids is None:
        return None
    kept = reading.centroids[is_drawable(reading.centroids).all(axis=1)]
    return inertia_of(data.X, kept) if len(kept) else None


def _of_weights(name: str, reading: Reading, data: Sample) -> float | None:
    if (weights := reading.finite_weights) is None:
        return None
    if name == "training error":
        return float(np.mean(class_scores(weights, data.X).argmax(axis=0) != data.y))
    scores = weights.scores(data.X)[:, 0]
    if name == "MSE":
        return float(np.mean((scores - data.y) ** 2))
    return float(np.logaddexp(0, (1 - 2 * data.y) * scores).mean())


def _of_model(measure: Callable[[Reading], float | None]) -> Measure:
    """Steps that leave the model as it is share a reading, which is measured once."""
    remembered = lru_cache(maxsize=1)(measure)
    return lambda state: remembered(state.step.reading)


def choose_loss(history: History, states: Sequence[ProgramState]) -> tuple[str, Measure]:
    """From the first few steps. The name is "" where there is nothing to follow."""
    names = [name for state in states for name, _ in history.numbers_in(vars(state))]
    names = [name for name in names if not EARLIER.search(name) and name not in history.chosen]
    # In a recursion, such a number is about one call, and not about the model.
    patterns = (MINIMISED, MAXIMISED, COUNTED) * (history.plan.stepping != "call")
    if own := next((n for pattern in patterns for n in names if pattern.fullmatch(stem(n))), ""):
        return own, lambda state: dict(history.numbers_in(vars(state))).get(own)
    data, readings = history.data, [state.step.reading for state in states]
    if weights := next((each.weights for each in readings if each.weights), None):
        logistic = weights.values.shape[1] == 1 and LOGISTIC.search(history.plan.code)
        name = "MSE" if data.regression else "cross-entropy" if logistic else "training error"
        return name, _of_model(lambda reading: _of_weights(name, reading, data))
    if history.groups < 0 and any(each.centroids is not None for each in readings):
        return "inertia", _of_model(lambda reading: _inertia(reading, data))
    return "", lambda state: None


@lru_cache(maxsize=64)
def direction_of(name: str) -> int:
    """1 if it should fall at every step, -1 if it should rise, and 0 if it may do either."""
    if MINIMISED.fullmatch(stem(name)) or name == "cross-entropy":
        return 1
    return -1 if MAXIMISED.fullmatch(stem(name)) else 0


def finite(value: float | None) -> float | None:
    return value if value is not None and math.isfinite(value) else None
