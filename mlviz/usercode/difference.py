"""First difference: the built-in method runs beside a program, from the program's own start."""

import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mlviz.algorithms.base import Steps
from mlviz.algorithms.by_shape import Reading, named
from mlviz.algorithms.clustering.kmeans.fit import kmeans
from mlviz.algorithms.linear.logistic import fit as logistic
from mlviz.algorithms.linear.online.perceptron import perceptron
from mlviz.algorithms.linear.penalty import Penalty
from mlviz.algorithms.linear.regression import fit as linear
from mlviz.algorithms.roles import stem
from mlviz.algorithms.variables import live_variables
from mlviz.algorithms.weights import Weights
from mlviz.arrays import Floats
from mlviz.scene.words import count, number
from mlviz.usercode.history import History
from mlviz.usercode.losses import LOGISTIC
from mlviz.usercode.parameters import METHODS, RATE
from mlviz.usercode.plan import Plan
from mlviz.usercode.state import ProgramState

TOLERANCE = 1e-6  # of the size of the model
NEARLY_STILL = 1e-3  # code may stop where the built-in would move by less than this
ENDLESS = 10**9
RANDOM_ORDER = re.compile(r"shuffle|permutation|randint|choice|sample\b|integers")


class Unstopped:
    """In place of the built-in's tests for stopping, since the program decides that."""

    def ending(self, w: Floats, iteration: int) -> None:
        return None

    def diverged(self, w: Floats) -> bool:
        return False


def methods_for(plan: Plan, params: Any) -> tuple[str, ...]:
    """The likeliest first."""
    if not hasattr(params, "task"):
        return ("k-means",)
    if params.task == "regression":
        return ("linear",)
    return ("logistic", "perceptron")[:: 1 if LOGISTIC.search(plan.code) else -1]


def _after_each(steps: Steps, phase: str) -> Iterator[Any]:
    return (live_variables(steps, name) for name in steps if name == phase)


def _rate_in(values: Mapping[str, Any], params: Any) -> float | None:
    rates = (value for name, value in {**vars(params), **values}.items() if RATE.match(stem(name)))
    return next((float(rate) for rate in rates if type(rate) in (int, float)), None)


class Comparison:
    def __init__(self, history: History) -> None:
        self._history, self._method = history, history.params.compared_with
        self._name = f"the built-in {METHODS[self._method]}"
        self._models: Iterator[Floats] | None = None
        self._own = self._built_in = np.zeros(0)
        self._iterations, self._factor, self._rate = 0, 1.0, 1.0
        self._rate_is_known = False
        self._weights: Weights | None = None
        self._refused = self._refusal()
        what = "centroids" if self._method == "k-means" else "weights"
        history.verdict = self._refused or f"No variable is drawn as {what}, so none was compared."

    def parts_at(self, state: ProgramState) -> bool:
        """Says whether this is the step at which the two differ."""
        step, history = state.step, self._history
        model = self._model_in(step.reading)
        if self._refused or model is None or step.kind not in ("start", "pass", "yield"):
            return False
        if self._models is None:
            self._begin(state, model)
            return False
        if model.shape != self._own.shape:
            return False
        still = np.array_equal(model, self._own)
        if still and step.kind != "pass":
            history.built_in[step.number] = self._built_in
            return False
        self._iterations += 1
        before, expected = self._built_in, next(self._models, self._built_in)
        scale = max(np.abs(expected).max(), np.abs(before).max(), 1e-12)
        if still and np.abs(expected - before).max() < NEARLY_STILL * scale:
            self._own = self._built_in = history.built_in[step.number] = model
            self._models, history.verdict = self._models_from(model), self._agreement()
            return False
        moved, self._own = model - before, model
        if self._iterations == 1 and (factor := self._convention(moved, expected - before)):
            self._factor, self._rate = factor if self._rate_is_known else 1, self._rate * factor
            self._models = self._models_from(before)
            expected = next(self._models, before)
        history.built_in[step.number] = self._built_in = expected
        differs = ~(np.abs(model - expected) <= TOLERANCE * scale)
        if differs.any():
            how = self._how(state, differs, moved, expected - before)
            history.verdict = f"First difference from {self._name}, in iteration "
            history.verdict += f"{self._iterations:,}: {how}"
        else:
            history.verdict = self._agreement()
        return bool(differs.any())

    def _refusal(self) -> str:
        plan, method = self._history.plan, self._method
        if method not in methods_for(plan, self._history.params):
            return f"This task is not that of {self._name}, so nothing was compared."
        if method != "k-means" and self._history.groups > 2:
            return "First difference needs two classes."
        if method == "perceptron" and RANDOM_ORDER.search(plan.loop_code):
            return "Your code takes the rows in a random order. Turn that off to compare it."
        if method in ("linear", "logistic") and plan.is_stochastic:
            return (
                "First difference compares full-batch descent, and your steps see only some rows."
            )
        return ""

    def _model_in(self, reading: Reading) -> Floats | None:
        if self._method == "k-means":
            return reading.centroids
        return reading.weights.values[:, 0] if reading.weights else None

    def _begin(self, state: ProgramState, model: Floats) -> None:
        history, self._weights = self._history, state.step.reading.weights
        rate = _rate_in(vars(state), history.params)
        self._rate, self._rate_is_known = 1.0 if rate is None else rate, rate is not None
        if self._method == "perceptron" and self._bias_column() is None:
            self._refused = history.verdict = "Your model has no bias, and the built-in has one."
            return
        self._own = self._built_in = history.built_in[state.step.number] = model
        self._models = self._models_from(model)
        history.verdict = "Your code has no iteration to compare."

    def _bias_column(self) -> int | None:
        assert self._weights is not None
        constant = np.flatnonzero(~self._weights.mapping[:-1].any(axis=0))
        return int(constant[0]) if len(constant) else None

    def _models_from(self, start: Floats) -> Iterator[Floats]:
        """After each iteration of the very generators that the built-in algorithms run."""
        data = self._history.data
        if self._method == "k-means":
            steps = kmeans(data.X, start.copy(), ENDLESS)
            return (now.centroids.copy() for now in _after_each(steps, "update"))
        assert self._weights is not None
        X = self._weights.design(data.X)
        if self._method == "perceptron":
            at, rows = self._bias_column() or 0, np.arange(len(X))
            model = np.delete(start, at), start[at]
            steps = perceptron(
                np.delete(X, at, axis=1), 2 * data.y - 1, *model, lambda: rows, self._rate, ENDLESS
            )
            unit = "update" if self._history.plan.stepping == "yield" else "epoch"
            return (np.insert(now.w, at, now.b) for now in _after_each(steps, unit))
        method, none = linear if self._method == "linear" else logistic, np.zeros(len(start))
        stop: Any = Unstopped()
        steps = method.gradient_descent(
            X, data.y, start, self._rate, Penalty(0, none, none), stop, 0
        )
        return (now.w for now in _after_each(steps, "update"))

    def _convention(self, own: Floats, other: Floats) -> float | None:
        """A loss may be written with or without a half, which scales a right gradient."""
        if self._weights is None:
            return None
        if (whole := _factor(own, other)) and whole > 0 and not self._rate_is_known:
            return whole
        parts = (slice(-1), slice(-1, None)) * (len(self._weights.names) > 1)
        factors = [whole or 0, *(_factor(own[part], other[part]) or 0 for part in parts)]
        usual = (c for c in (1, 2, 0.5) for f in factors if math.isclose(f, c, rel_tol=1e-6))
        return None if (found := next(usual, 1)) == 1 else found

    def _agreement(self) -> str:
        agrees = f"It agrees with {self._name} for {count(self._iterations, 'iteration')}"
        if self._factor == 1:
            return f"{agrees}."
        if self._method == "perceptron":
            return f"{agrees}, but its updates are {number(self._factor)} times as large."
        return (
            f"{agrees}, but for a constant factor of {number(self._factor)} in the gradient: "
            "a loss with or without a ½."
        )

    def _how(self, state: ProgramState, differs: Any, own: Floats, other: Floats) -> str:
        reading = state.step.reading
        if not own.any():
            return "your model stays where it was, and the built-in's moves."
        if reading.weights is None:
            worst = np.nan_to_num(np.abs(own - other), nan=np.inf).max(axis=1).argmax()
            name, wrong = reading.roles["centroids"].name, differs.any(axis=1).sum()
            among = f" ({wrong} of {len(own)} differ)" * int(wrong > 1)
            return f"{name}[{worst}] is not the mean of its nearest points{among}."
        noun = "update" if self._method == "perceptron" else "gradient"
        if factor := _factor(own, other):
            return f"your {noun} differs by a constant factor of {self._named(factor)}"
        names, last = reading.weights.names, np.arange(len(own)) == len(own) - 1
        for name, part in zip(names, (~last, last), strict=False) if len(names) > 1 else ():
            if not differs[~part].any():
                factor = _factor(own[part], other[part])
                by = f" by a factor of {self._named(factor)}" if factor else "."
                return f"only the {noun} of {name} differs{by}"
        return f"your {noun} of {named(reading.weights)} points another way."

    def _named(self, factor: float) -> str:
        n = len(self._history.data.X)
        known = {
            -1: "−1, so its sign is wrong.",
            -2: "−2, so its sign is wrong.",
            n: f"n = {n:,}: a sum where the mean should be.",
            2 * n: f"2n = {2 * n:,}: a sum where the mean should be.",
            -n: f"−n = −{n:,}: a sum where the mean should be, with the wrong sign.",
            1 / n: f"1/n = 1/{n:,}: it is divided by n twice.",
        }
        close = (
            words for value, words in known.items() if math.isclose(factor, value, rel_tol=1e-6)
        )
        return next(close, f"{number(factor)}.")


def _factor(own: Floats, other: Floats) -> float | None:
    """If one step is a multiple of the other."""
    if not (other.any() and own.any() and np.isfinite(own).all()):
        return None
    factor = float(own @ other / (other @ other))
    return factor if np.abs(own - factor * other).max() <= TOLERANCE * np.abs(own).max() else None
