"""The symbols and formulas that naive Bayes and discriminant analysis share."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Loss
from mlviz.algorithms.moment import Moment
from mlviz.data.sample import Sample
from mlviz.maths import Formula, Index, Symbol, indicator, total
from mlviz.scene.words import count

Now = Moment[Sample, Any]


def error_loss(objective: str) -> Loss:
    return Loss("training error rate", lambda state: state.error, objective)


def classes(now: Now, chosen: int) -> Index:
    return Index.of("k", "class", [*map(now.data.class_name, range(len(now.data.classes)))], chosen)


def prior_of(now: Now, k: Index) -> Symbol:
    return Symbol(r"\pi", "the class's prior probability", now.code.prior, k)


def _n(now: Now) -> Symbol:
    return Symbol("n", "the number of rows", len(now.rows))


def priors(now: Now, k: Index) -> Formula:
    sizes = Symbol("n", "the number of rows in the class", np.bincount(now.data.y), k)
    return Formula(r"\pi", "prior probability", sizes / _n(now), now.code.prior, each=k)


def members(now: Now, k: Index, names: tuple[str, ...] = ()) -> tuple[Symbol, Symbol, Index]:
    """For an index of one class: its points, their number, and the index over them."""
    rows = np.flatnonzero(now.data.y == k.numbers[0] - 1)
    i = now.rows.only(rows, r"i \in C_k")
    x = Symbol(
        "x", "a point of the class", now.code.X[rows], i, labels=names or now.data.feature_names
    )
    return x, Symbol("n", "the number of rows in the class", [len(rows)], k), i


def error_rate(now: Now, k: Index, row: int) -> Formula:
    i = now.rows.at(row)
    y = Symbol("y", "the row's class", now.code.y, i, among=k)
    y_hat = Symbol(r"\hat{y}", "the predicted class", now.code.y_hat, i, among=k)
    rate = 1 / _n(now) * total(i, indicator(y_hat, "≠", y))
    return Formula(r"\text{Err}", now.loss_name, rate, now.code.error)


def errors(now: Now) -> str:
    wrong = int((now.state.y_hat != now.data.y).sum())
    return f"{count(wrong, 'error')} on {len(now.data.y):,} training points"


def standardized(now: Now) -> str:
    """To go before a quantity in the model's units."""
    return "standardized " * now.data.standardized
