"""The sigmoid, the softmax and the cross-entropy as formulas. `k` is None for two classes."""

from typing import Any

import numpy as np

from mlviz.maths import Expr, Formula, Index, Symbol, absolute, exp, larger, ln, total, xlog

SUREST = 18  # a score past which 1 − p has lost half its digits


def is_sure(z: Expr) -> bool:
    return bool(np.abs(z.value).max() > SUREST)


def _shifted(z: Symbol, i: Index) -> Expr:
    return z - Symbol(r"z^{\max}", "the row's largest score", z.value.max(axis=1), i)


def probability_of(tex: str, z: Symbol, i: Index, k: Index | None, computed: Any) -> Formula:
    if k is None:
        meaning = "probability of the class with y = 1, by the sigmoid"
        return Formula(tex, meaning, 1 / (1 + exp(-z)), computed)
    score = _shifted(z, i) if np.abs(z.value).max() > 500 else z
    softmax = exp(score) / total(k, exp(score))
    return Formula(tex, "probability of the class, by softmax", softmax, computed, over=(i, k))


def cross_entropy_of(z: Symbol, p: Symbol, y: Symbol, i: Index, k: Index | None) -> Formula:
    """Where a probability rounds to 0 or 1, it is worked from the score."""
    if k is None and is_sure(z):
        loss = larger((1 - 2 * y) * z, 0) + ln(1 + exp(-absolute(z)))
    elif k is None:
        loss = -(y * ln(p) + (1 - y) * ln(1 - p))
    elif is_sure(z):
        loss = ln(total(k, exp(_shifted(z, i)))) - total(k, y * _shifted(z, i))
    else:
        loss = -total(k, xlog(y, ln(p)))
    return Formula(r"\ell", "the row's cross-entropy", loss)
