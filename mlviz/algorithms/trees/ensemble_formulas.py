"""The subscripts and formulas that ensembles of trees have in common."""

from typing import Any

from mlviz.algorithms.moment import AnyMoment
from mlviz.maths import Expr, Index, Symbol, indicator, total
from mlviz.maths.working import MOST_LINES


def classes(now: AnyMoment) -> Index:
    return Index.of("k", "class", [*map(now.data.class_name, range(len(now.data.classes)))])


def picked(rows: Index) -> Index:
    """The picked row alone, where every row in every tree would be too much."""
    return rows.only([rows.chosen])


def if_few(index: Index) -> Index | None:
    """For a formula's `each`: a line for every one, if they all fit."""
    return index if len(index) <= MOST_LINES else None


def mean_error(now: AnyMoment, i: Index, y: Any, predicted: Symbol, tex: str = "n") -> Expr:
    """The share of those rows that are misclassified, or their mean squared error."""
    n = Symbol(tex, "the number of rows in the sum", len(i))
    if now.data.regression:
        return 1 / n * total(i, (Symbol("y", "the row's target", y, i) - predicted) ** 2)
    truth = Symbol("y", "the row's class", y, i, among=predicted.among)
    return 1 / n * total(i, indicator(predicted, "≠", truth))
