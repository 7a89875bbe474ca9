"""What a fold can be scored by: each metric's function, words and formula."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mlviz.algorithms import metrics
from mlviz.arrays import Floats
from mlviz.maths import Expr, Index, Symbol, absolute, indicator, total
from mlviz.scene.words import capitalised, number, percent


class Scored(NamedTuple):
    """The symbols of some rows and their predictions."""

    i: Index
    y: Symbol
    y_hat: Symbol
    class_names: tuple[str, ...]

    def mean(self, term: Expr) -> Expr:
        return (
            1 / Symbol("m", "the number of rows that are scored", len(self.i)) * total(self.i, term)
        )


class Metric(NamedTuple):
    id: str
    name: str  # as in the middle of a sentence
    regression: bool
    is_error: bool  # lower is better
    compute: Callable[[Floats, Floats], float]
    formula: Callable[[Scored], Expr]

    @property
    def label(self) -> str:
        return capitalised(self.name)

    def text(self, value: Any) -> str:
        return number(float(value)) if self.regression else percent(float(value))

    def best(self, values: Floats) -> int:
        return int(values.argmin() if self.is_error else values.argmax())


def _class_counts(rows: Scored, classes: Floats) -> tuple[Index, Symbol, Symbol, Symbol, Symbol]:
    names = [rows.class_names[int(k)] for k in classes]
    c = Index("c", "class", classes.astype(int) + 1, names=names)
    true, predicted = (each.value == classes[:, None] for each in (rows.y, rows.y_hat))
    return (
        c,
        Symbol("C", "the number of classes among these rows", len(c)),
        Symbol(r"\text{TP}", "rows of the class that get it", (true & predicted).sum(axis=1), c),
        Symbol(r"\text{FN}", "rows of the class that miss it", (true & ~predicted).sum(axis=1), c),
        Symbol(r"\text{FP}", "other rows that get it", (~true & predicted).sum(axis=1), c),
    )


def _balanced_accuracy(rows: Scored) -> Expr:
    c, count, tp, fn, _ = _class_counts(rows, np.unique(rows.y.value))
    return 1 / count * total(c, tp / (tp + fn))


def _macro_f1(rows: Scored) -> Expr:
    c, count, tp, fn, fp = _class_counts(rows, np.union1d(rows.y.value, rows.y_hat.value))
    return 1 / count * total(c, 2 * tp / (2 * tp + fp + fn))


def _r2(rows: Scored) -> Expr:
    i, y, y_hat, _ = rows
    if not y.value.var():  # it is met or it is not
        return indicator(total(i, (y - y_hat) ** 2), "=", 0)
    mean = Symbol(r"\bar{y}", "the mean target of the rows that are scored", y.value.mean())
    return 1 - total(i, (y - y_hat) ** 2) / total(i, (y - mean) ** 2)


def _accuracy(rows: Scored) -> Expr:
    return rows.mean(indicator(rows.y_hat, "=", rows.y))


def _error_rate(rows: Scored) -> Expr:
    return rows.mean(indicator(rows.y_hat, "≠", rows.y))


def _mse(rows: Scored) -> Expr:
    return rows.mean((rows.y - rows.y_hat) ** 2)


def _mae(rows: Scored) -> Expr:
    return rows.mean(absolute(rows.y - rows.y_hat))


_BALANCED = metrics.balanced_accuracy, _balanced_accuracy
METRICS = {
    metric.id: metric
    for metric in (
        Metric("accuracy", "accuracy", False, False, metrics.accuracy, _accuracy),
        Metric("error_rate", "error rate", False, True, metrics.error_rate, _error_rate),
        Metric("balanced_accuracy", "balanced accuracy", False, False, *_BALANCED),
        Metric("f1", "macro F1", False, False, metrics.macro_f1, _macro_f1),
        Metric("r2", "R²", True, False, metrics.r2, _r2),
        Metric("mse", "MSE", True, True, metrics.mean_squared_error, _mse),
        Metric("mae", "MAE", True, True, metrics.mean_absolute_error, _mae),
    )
}
