"""Sums, products and extremes over a subscript."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from mlviz.arrays import Floats
from mlviz.maths.expressions import CANCELLED, Expr, added, multiplied
from mlviz.maths.functions import called
from mlviz.maths.index import Index
from mlviz.maths.notation import Braced, Name, Script, Sign, row
from mlviz.maths.writing import Level, Pen, Piece, numbers

MOST_TERMS = 8  # more are given as the chosen one and all the others together
MOST_EXPANDED = 4  # this few are written with their own numbers, unless they are rows of the data


class Kind(NamedTuple):
    tex: str
    compute: Callable[..., Any]  # along the first axis
    join: Callable[[list[Piece]], Piece]
    position: bool = False  # the result says which one


class Reduction(Expr):
    def __init__(self, kind: Kind, index: Index, term: Expr) -> None:
        if index not in term.over:
            raise ValueError(f"The term does not depend on {index.letter}.")
        self._kind, self.index, self.parts = kind, index, (term,)
        self.over = tuple(other for other in term.over if other is not index)
        self._terms = term.arranged((index, *self.over))
        self.among = index if kind.position else None
        with np.errstate(all="ignore"):
            self.value = np.asarray(kind.compute(self._terms), dtype=float)

    def write(self, pen: Pen) -> Piece:
        kind, index, (term,) = self._kind, self.index, self.parts
        if pen.form != "numbers":
            body = term.write(replace(pen, summed=pen.summed | {index})).within(Level.OPEN)
            operator = Script(Name(kind.tex), below=Name(index.under or index.letter))
            return Piece(row(operator, " ", body), np.zeros(()), Level.OPEN)
        if not len(index):
            return numbers(self.at(pen), pen.figures)
        terms = np.moveaxis(self._terms, 0, len(self.over))[tuple(map(pen.position, self.over))]
        if (not term.parts and len(index) <= MOST_TERMS) or self._expands:
            pieces = [term.write(pen.moved(index, n)) for n in range(len(index))]
        else:
            pieces = self._values(pen, terms)
        if len(pieces) == len(index) and (kind.position or not self._expands):
            pieces = self._in_order(pieces)
        with np.errstate(all="ignore"):
            value = kind.compute(np.array([piece.value for piece in pieces]))
        if len(pieces) < len(index) and kind.position:
            pieces, value = [*pieces[:-1], Piece(Sign("⋯"), value)], self.at(pen)
        return replace(kind.join(pieces), value=np.asarray(value, dtype=float))

    @property
    def _expands(self) -> bool:
        (term,) = self.parts
        return self.index.ids is None and len(self.index) <= MOST_EXPANDED and not _has_sum(term)

    def _in_order(self, pieces: list[Piece]) -> list[Piece]:
        """The second term of a batch or a shortlist is not row 2's, so each says whose it is."""
        index, is_position = self.index, self._kind.position
        if index.ids is None and not is_position:
            return pieces
        order = np.arange(len(index)) if is_position else np.argsort(index.numbers, kind="stable")
        if np.array_equal(index.numbers[order], np.arange(len(index)) + 1):
            return [pieces[n] for n in order]
        return [_labelled(pieces[n], f"{index.noun} {index.numbers[n]}") for n in order]

    def _values(self, pen: Pen, terms: Floats) -> list[Piece]:
        index, (term,) = self.index, self.parts
        if term.parts:
            pen.asides.append((term, pen.moved(index, index.chosen).at))
        if len(index) <= MOST_TERMS:
            return [numbers(np.asarray(value), pen.figures) for value in terms]
        rest = np.delete(terms, index.chosen, axis=0)
        others = rest[0] if self._kind.position else self._kind.compute(rest)
        words = f"{index.noun} {index.numbers[index.chosen]}", f"{len(rest):,} others"
        pieces = (numbers(np.asarray(part), pen.figures) for part in (terms[index.chosen], others))
        return [*map(_labelled, pieces, words)]


def _labelled(piece: Piece, words: str) -> Piece:
    return replace(piece, notation=Braced(piece.notation, words))


def _has_sum(expr: Expr) -> bool:
    return isinstance(expr, Reduction) or any(map(_has_sum, expr.parts))


def _sum(terms: Floats) -> Floats:
    result = terms.sum(axis=0)
    return np.where(abs(result) < CANCELLED * abs(terms).sum(axis=0), 0, result)


def _extreme(tex: str, compute: Callable[..., Floats], position: bool = False) -> Kind:
    return Kind(tex, partial(compute, axis=0), lambda pieces: called(tex)(*pieces), position)


def _over(kind: Kind) -> Callable[[Index, Expr], Expr]:
    return partial(Reduction, kind)


total = _over(Kind(r"\sum", _sum, partial(reduce, partial(added, "+"))))
product = _over(Kind(r"\prod", partial(np.prod, axis=0), partial(reduce, partial(multiplied, "×"))))
minimum = _over(_extreme(r"\min", np.min))
maximum = _over(_extreme(r"\max", np.max))
argmin = _over(_extreme(r"\operatorname{argmin}", np.argmin, position=True))
argmax = _over(_extreme(r"\operatorname{argmax}", np.argmax, position=True))
