"""Functions for formulas. `function` makes any other that works entry by entry."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mlviz.arrays import Floats
from mlviz.maths.expressions import Expr, Layout, Operand, Operation, multiplied, raised
from mlviz.maths.notation import Digits, Fence, Name, Root, Script, joined, row
from mlviz.maths.writing import Level, Piece

COMPARISONS = {
    "=": np.equal,
    "≠": np.not_equal,
    "<": np.less,
    "≤": np.less_equal,
    ">": np.greater,
    "≥": np.greater_equal,
}


def called(tex: str) -> Layout:
    def layout(*arguments: Piece) -> Piece:
        listed = joined([argument.notation for argument in arguments], ",")
        return Piece(row(Name(tex), Fence("(", listed)), arguments[0].value, Level.POWER)

    return layout


def function(tex: str, compute: Callable[..., Any]) -> Callable[..., Expr]:
    return partial(Operation, compute, called(tex))


def _sigmoid(z: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -z))


exp = function(r"\exp", np.exp)
ln = function(r"\ln", np.log)
log2 = function(r"\log_2", np.log2)
tanh = function(r"\tanh", np.tanh)
sigmoid = function(r"\sigma", _sigmoid)
relu = function(r"\operatorname{ReLU}", lambda z: np.maximum(z, 0))
sign = function(r"\operatorname{sign}", np.sign)
larger = function(r"\max", np.maximum)
smaller = function(r"\min", np.minimum)
clip = function(r"\operatorname{clip}", np.clip)  # of a value, its least and its most


def _fenced(kind: str, below: str = "") -> Layout:
    def layout(a: Piece) -> Piece:
        fence = Fence(kind, a.notation)
        return Piece(Script(fence, below=Name(below)) if below else fence, a.value)

    return layout


def sqrt(a: Operand) -> Expr:
    return Operation(np.sqrt, lambda a: Piece(Root(a.notation), a.value, Level.POWER), a)


def absolute(a: Operand) -> Expr:
    return Operation(np.abs, _fenced("|"), a)


def norm(a: Expr) -> Expr:
    """A vector's Euclidean length, or a matrix's Frobenius norm, which is marked F."""
    axes = (-2, -1)[-a.rank :]
    length = _fenced("‖", "F" * (a.rank == 2))
    return Operation(lambda a: np.sqrt((a * a).sum(axes)), length, a, whole=True)


def norm1(a: Expr) -> Expr:
    return Operation(lambda a: abs(a).sum(-1), _fenced("‖", "1"), a, whole=True)


def outer(a: Expr, b: Expr) -> Expr:
    """The matrix a bᵀ."""
    transposed = raised(Name(r"\top"))
    return Operation(
        lambda a, b: a[..., :, None] * b[..., None, :],
        lambda a, b: multiplied(" ", a, transposed(b)),
        a,
        b,
        whole=True,
    )


def inverse(a: Expr) -> Expr:
    return Operation(_inverse, raised(Digits("-1")), a, whole=True)


def _inverse(a: Floats) -> Floats:
    try:
        return np.linalg.inv(a)
    except np.linalg.LinAlgError:  # rounding for print can make a matrix singular
        return np.full(a.shape, np.nan)


def det(a: Expr) -> Expr:
    return Operation(np.linalg.det, called(r"\det"), a, whole=True)


def indicator(a: Operand, comparison: str, b: Operand) -> Expr:
    """1 where the comparison holds, and 0 where it does not."""

    def layout(a: Piece, b: Piece) -> Piece:
        test = Fence("(", row(a.notation, comparison, b.notation))
        return Piece(row(Name("I"), test), a.value, Level.POWER)

    return Operation(COMPARISONS[comparison], layout, a, b)


def grouped(a: Expr) -> Expr:
    """In brackets, where the textbook has them although they are not needed."""
    return Operation(np.positive, _fenced("("), a)


def xlog(x: Expr, logarithm: Expr) -> Expr:
    """x times a logarithm, where 0 × log 0 counts as 0, as in an entropy."""
    sign = "⊙" if x.rank else ""
    return Operation(
        lambda x, log: np.where(x, x * log, 0), partial(multiplied, sign), x, logarithm
    )
