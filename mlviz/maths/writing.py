"""Writes an expression's parts, with brackets where they are needed and nowhere else."""

import math
from collections.abc import Callable
from dataclasses import field, replace
from enum import IntEnum
from functools import lru_cache
from operator import gt
from typing import Any, Literal

import numpy as np

from mlviz.arrays import Floats
from mlviz.immutable import immutable
from mlviz.maths.index import Index
from mlviz.maths.notation import Cells, Digits, Fence, Notation, Script, Sign, row
from mlviz.scene.words import halves_up

FIGURES = 3  # significant, in a result
MOST_EXACT_FIGURES = 5  # a number that needs no more is written in full
MOST_ROWS = 8  # of a vector or matrix; a larger one is cut to CUT_TO and dots
MOST_COLUMNS = 5
CUT_TO = 3
NEGLIGIBLE = 1e-15  # of the entries on a diagonal


class Level(IntEnum):
    """How tightly a piece holds together."""

    SUM = 0
    OPEN = 1  # ends in a Σ, which would take in a factor that followed
    PRODUCT = 2
    FRACTION = 3
    POWER = 4
    ATOM = 5


@immutable(eq=False)
class Piece:
    notation: Notation
    value: Floats  # what the numbers come to as they are printed
    level: Level = Level.ATOM
    signed: bool = False  # begins with a minus
    numeral: bool = False  # begins with a number
    dotted: bool = False  # a dot product or an entrywise one
    in_full: bool = False  # worked from operands that are printed whole, however large it is

    def written_as(self, notation: Notation) -> "Piece":
        """This and `coming_to` run for every operand, where `replace` is several times as slow."""
        flags = self.signed, self.numeral, self.dotted, self.in_full
        return Piece(notation, self.value, self.level, *flags)

    def coming_to(self, value: Floats, in_full: bool) -> "Piece":
        flags = self.signed, self.numeral, self.dotted, in_full
        return Piece(self.notation, value, self.level, *flags)

    def within(self, least: Level, leading: bool = False) -> Notation:
        """Only a leading operand may begin with a minus and go without brackets."""
        loose = self.level < least or (self.signed and not leading)
        return Fence("(", self.notation) if loose else self.notation


@immutable(eq=False)
class Pen:
    """In what form to write: xᵢ is "symbols", x₃ is "named", and 1.5 is "numbers"."""

    form: Literal["symbols", "named", "numbers"]
    link: Callable[[Any, "Pen", Notation], Notation]  # joins a symbol's notation to the key
    at: dict[Index, int] = field(default_factory=dict)
    summed: frozenset[Index] = frozenset()  # these keep their letter
    figures: int = FIGURES
    mask: Callable[[Any, "Pen", Piece], Piece] = lambda symbol, pen, piece: piece  # of its number
    # Terms of sums that were given only as their values, to be worked on a line of their own.
    asides: list[tuple[Any, dict[Index, int]]] = field(default_factory=list)

    def position(self, index: Index) -> int:
        return self.at.get(index, index.chosen)

    def moved(self, index: Index, position: int) -> "Pen":
        return replace(self, at=self.at | {index: position})

    def subscript(self, index: Index) -> str:
        general = self.form == "symbols" or index in self.summed
        return index.letter if general else str(index.numbers[self.position(index)])


def figures_of(value: float, figures: int) -> int:
    """Whole numbers keep all their digits, and short decimals such as 12.25 are not rounded."""
    if not value or not math.isfinite(value):
        return figures
    if 1 <= abs(value) < 1e7:
        figures = max(figures, len(str(int(abs(value)))))
    exact = float(f"{value:.{MOST_EXACT_FIGURES}g}")
    return max(figures, MOST_EXACT_FIGURES) if abs(exact - value) < 1e-13 * abs(value) else figures


@lru_cache(maxsize=1024)
def rounded(value: float, figures: int) -> float:
    return float(f"{halves_up(value):.{figures_of(value, figures)}g}") + 0.0


@lru_cache(maxsize=1024)
def _scalar(value: float, figures: int) -> Piece:
    shown = rounded(value, figures)
    level, notation = Level.ATOM, Digits(np.format_float_positional(shown, trim="-"))
    if not math.isfinite(shown):
        return Piece(Digits("-" * (shown < 0) + r"\infty"), np.array(shown), level, shown < 0, True)
    if not shown or 1e-5 <= abs(shown) < 1e7:
        return Piece(notation, np.array(shown), level, shown < 0, True)
    digits, _, power = np.format_float_scientific(shown, trim="-").partition("e")
    scientific = row(Digits(digits), "×", Script(Digits("10"), Digits(str(int(power)))))
    return Piece(scientific, np.array(shown), Level.PRODUCT, shown < 0, True)


def shown_part(value: Floats) -> Floats:
    """The entries of a vector or matrix that are printed."""
    if not is_cut(value):
        return value
    limits = zip(value.shape, (MOST_ROWS, MOST_COLUMNS), strict=False)
    return value[tuple(slice(CUT_TO if size > most else None) for size, most in limits)]


def is_cut(value: Floats) -> bool:
    return any(map(gt, value.shape, (MOST_ROWS, MOST_COLUMNS)))


def _without_rounding(part: Floats) -> Floats:
    """In a square matrix, by the diagonal entries of its row and column, so in any units."""
    if part.ndim != 2 or len(part) != part.shape[1] or not np.isfinite(part).all():
        return part
    scales = np.sqrt(np.abs(part.diagonal().astype(float)))
    return np.where(np.abs(part) < NEGLIGIBLE * np.outer(scales, scales), 0, part)


def numbers(value: Floats, figures: int) -> Piece:
    """A number, a column vector or a matrix."""
    if not value.ndim:
        return _scalar(float(value), figures)
    part = _without_rounding(shown_part(value))
    table = part.reshape(len(part), -1) if len(part) else np.zeros((0, 1))
    pieces = [[_scalar(entry, figures) for entry in line] for line in table.astype(float).tolist()]
    printed = np.reshape([[piece.value for piece in line] for line in pieces], part.shape)
    cells: list[list[Notation]] = [[piece.notation for piece in line] for line in pieces]
    if value.shape[1:] != part.shape[1:]:
        cells = [[*line, Sign("⋯")] for line in cells]
    if len(value) != len(part):
        cells.append([Sign("⋮")] * len(cells[0]))
    return Piece(Cells(tuple(map(tuple, cells))), value if is_cut(value) else printed)


def rounds_to(printed: Floats, result: Floats) -> bool:
    """Whether arithmetic that comes to `printed` gives the result as that is printed."""
    pairs = zip(shown_part(printed).ravel(), shown_part(result).ravel(), strict=True)
    return all(_is_within_rounding(float(got), float(want)) for got, want in pairs)


def _is_within_rounding(got: float, want: float) -> bool:
    shown = rounded(want, FIGURES)
    if not shown or not math.isfinite(shown):
        return got == shown
    last_place = math.floor(math.log10(abs(shown))) + 1 - figures_of(want, FIGURES)
    return abs(got - shown) <= 0.500001 * 10.0**last_place
