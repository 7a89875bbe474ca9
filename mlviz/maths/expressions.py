"""Expressions over named quantities. Each is evaluated as it is built, for all of its subscripts.

A value's leading axes are its subscripts (`over`). What is left is a number, a column vector or a
matrix, and that is what is written and what the operators see.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from mlviz.arrays import Floats
from mlviz.maths.code import text_of, value_of
from mlviz.maths.index import Index
from mlviz.maths.notation import Fraction, Name, Notation, Script, row
from mlviz.maths.writing import Level, Pen, Piece, is_cut, numbers

Operand: TypeAlias = "Expr | float"
Over: TypeAlias = Index | tuple[Index, ...]
CANCELLED = 1e-13  # of the terms' size: a sum this small is rounding, and counts as 0


class Expr:
    over: tuple[Index, ...]
    value: Floats
    parts: tuple["Expr", ...] = ()
    among: Index | None = None  # the value is a position in this, and is shown as its number
    __array_ufunc__ = None  # so that a NumPy number on the left defers to these operators

    def write(self, pen: Pen) -> Piece:
        raise NotImplementedError

    @property
    def rank(self) -> int:
        return self.value.ndim - len(self.over)

    def at(self, pen: Pen) -> Floats:
        return np.asarray(self.value[tuple(map(pen.position, self.over))])

    def arranged(self, over: tuple[Index, ...]) -> Floats:
        """With an axis for each of those subscripts, of length 1 where it has no such subscript."""
        order = [self.over.index(index) for index in over if index in self.over]
        value = self.value.transpose(*order, *range(len(order), self.value.ndim))
        return np.expand_dims(value, [n for n, index in enumerate(over) if index not in self.over])

    def in_numbers(self, pen: Pen, figures: int) -> Piece:
        if self.among is None:
            return pen.mask(self, pen, numbers(self.at(pen), figures))
        shown = numbers(self.among.numbers[self.at(pen).astype(int)], 9)
        return pen.mask(self, pen, replace(shown, value=self.at(pen)))

    def __add__(self, other: Operand) -> "Expr":
        return Operation(lambda a, b: _cancelled(a + b, a, b), _infix("+"), self, other)

    def __radd__(self, other: float) -> "Expr":
        return Constant(other) + self

    def __sub__(self, other: Operand) -> "Expr":
        return Operation(lambda a, b: _cancelled(a - b, a, b), _infix("−"), self, other)

    def __rsub__(self, other: float) -> "Expr":
        return Constant(other) - self

    def __mul__(self, other: Operand) -> "Expr":
        """Between vectors or matrices, entry by entry."""
        entrywise = self.rank and isinstance(other, Expr) and other.rank
        return Operation(np.multiply, _product("⊙" if entrywise else ""), self, other)

    def __rmul__(self, other: float) -> "Expr":
        return Constant(other) * self

    def __truediv__(self, other: Operand) -> "Expr":
        return Operation(np.divide, _fraction, self, other)

    def __rtruediv__(self, other: float) -> "Expr":
        return Constant(other) / self

    def __pow__(self, other: Operand) -> "Expr":
        return Operation(np.power, _power, self, other)

    def __rpow__(self, other: float) -> "Expr":
        return Constant(other) ** self

    def __neg__(self) -> "Expr":
        return Operation(np.negative, _negative, self)

    def __matmul__(self, other: "Expr") -> "Expr":
        """A dot product of two vectors, or a matrix times a vector or a matrix."""
        rule: Callable[[Floats, Floats], Floats] = {
            (1, 1): np.vecdot,
            (2, 1): lambda a, b: (a @ b[..., None])[..., 0],
            (2, 2): np.matmul,
        }[self.rank, other.rank]  # type: ignore[assignment]

        def multiply(a: Floats, b: Floats) -> Floats:
            return _cancelled(rule(a, b), rule(abs(a), abs(b)), 0)

        return Operation(
            multiply, _product("·" if self.rank == 1 else " "), self, other, whole=True
        )

    @property
    def T(self) -> "Expr":
        """Of a matrix. Vectors are columns: see `@` and `outer`."""
        return Operation(lambda a: a.swapaxes(-1, -2), raised(Name(r"\top")), self, whole=True)


class Constant(Expr):
    def __init__(self, value: float) -> None:
        self.over, self.value = (), np.array(value, dtype=float)

    def write(self, pen: Pen) -> Piece:
        return numbers(self.value, 12)


class Symbol(Expr):
    """A named quantity. Give it a variable from `now.code` wherever the code has one.

    Subscripts are added to `tex`, unless it says where they go, as in `P(x_{<i>} | <k>)`. `labels`
    name a vector's entries, or a matrix's rows.
    """

    def __init__(
        self,
        tex: str,
        meaning: str,
        value: Any,
        over: Over = (),
        *,
        labels: Sequence[str] = (),
        among: Index | None = None,
    ) -> None:
        self.over = over if isinstance(over, tuple) else (over,)
        self.value, self.code = np.asarray(value_of(value), dtype=float), text_of(value)
        self.meaning, self.labels, self.among = meaning, labels, among
        letters = ",".join(f"<{index.letter}>" for index in self.over)
        self._tex = tex if not letters or re.search(r"<\w+>", tex) else f"{tex}_{{{letters}}}"
        if self.value.shape[: len(self.over)] != tuple(map(len, self.over)) or self.rank > 2:
            raise ValueError(f"{tex} has the shape {self.value.shape}, which its subscripts lack.")

    def name(self, pen: Pen) -> Notation:
        tex = self._tex
        for index in self.over:
            tex = tex.replace(f"<{index.letter}>", pen.subscript(index))
        return Name(tex)

    def write(self, pen: Pen) -> Piece:
        if pen.form != "numbers":
            return Piece(pen.link(self, pen, self.name(pen)), np.zeros(()))
        piece = self.in_numbers(pen, pen.figures)
        return piece.written_as(pen.link(self, pen, piece.notation))


Layout: TypeAlias = Callable[..., Piece]  # from the operands' pieces; its value is filled in after


class Operation(Expr):
    def __init__(
        self, compute: Callable[..., Any], layout: Layout, *parts: Operand, whole: bool = False
    ) -> None:
        """It works entry by entry, unless it takes vectors and matrices `whole`."""
        self.parts = tuple(part if isinstance(part, Expr) else Constant(part) for part in parts)
        self.over = tuple(dict.fromkeys(index for part in self.parts for index in part.over))
        self._compute, self._layout, self._whole = compute, layout, whole
        if not whole and len({part.rank for part in self.parts} - {0}) > 1:
            raise ValueError("A vector and a matrix cannot be combined entry by entry.")
        self.value = self._evaluate([part.arranged(self.over) for part in self.parts])

    def _evaluate(self, values: list[Floats]) -> Floats:
        if not self._whole:
            most = max(value.ndim for value in values)
            values = [value.reshape(value.shape + (1,) * (most - value.ndim)) for value in values]
        with np.errstate(all="ignore"):
            return np.asarray(self._compute(*values), dtype=float)

    def write(self, pen: Pen) -> Piece:
        pieces = [part.write(pen) for part in self.parts]
        written = self._layout(*pieces)
        if pen.form != "numbers":
            return written
        if any(is_cut(piece.value) and not piece.in_full for piece in pieces):
            # Nobody can check it from the page.
            return written.coming_to(self.at(pen), in_full=False)
        value = self._evaluate([piece.value for piece in pieces])
        return written.coming_to(value, in_full=True)


def _cancelled(result: Floats, a: Floats, b: Floats | float) -> Floats:
    return np.where(abs(result) < CANCELLED * (np.abs(a) + np.abs(b)), 0, result)


def added(sign: str, a: Piece, b: Piece) -> Piece:
    right = b.within(Level.OPEN if sign == "−" else Level.SUM)
    return replace(a, notation=row(a.notation, sign, right), level=Level.SUM)


def _infix(sign: str) -> Layout:
    return lambda a, b: added(sign, a, b)


def multiplied(sign: str, a: Piece, b: Piece) -> Piece:
    sign = sign or ("×" if b.numeral else " ")
    # A dot product does not regroup with its neighbours as other products do.
    least = Level.FRACTION if sign == "·" else Level.OPEN
    right = b.within(Level.FRACTION if b.level is Level.PRODUCT and b.dotted else least)
    left = a.within(Level.FRACTION if sign == "⊙" and a.dotted else Level.PRODUCT, leading=True)
    level = Level.OPEN if b.level is Level.OPEN and right is b.notation else Level.PRODUCT
    signed = a.signed and left is a.notation
    return Piece(row(left, sign, right), a.value, level, signed, a.numeral, sign in ("·", "⊙"))


def _product(sign: str) -> Layout:
    return lambda a, b: multiplied(sign, a, b)


def _fraction(a: Piece, b: Piece) -> Piece:
    return Piece(Fraction(a.notation, b.notation), a.value, Level.FRACTION, numeral=a.numeral)


def _power(a: Piece, b: Piece) -> Piece:
    return raised(b.notation)(a)


def raised(above: Notation) -> Layout:
    def layout(a: Piece) -> Piece:
        base = a.within(Level.ATOM)
        if isinstance(base, Script) and base.above is None:
            return Piece(replace(base, above=above), a.value, Level.POWER)
        return Piece(Script(base, above), a.value, Level.POWER, numeral=a.numeral)

    return layout


def _negative(a: Piece) -> Piece:
    return Piece(row("-", a.within(Level.OPEN)), a.value, max(a.level, Level.OPEN), True, a.numeral)
