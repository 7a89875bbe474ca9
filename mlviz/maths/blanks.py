"""The named numbers in a step's worked formulas, and those formulas with one of them hidden."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlviz.immutable import immutable
from mlviz.maths.expressions import Expr, Symbol
from mlviz.maths.notation import Cells, Digits, Linked, Notation, Row, latex, row
from mlviz.maths.working import Entry, Working, work
from mlviz.maths.writing import Level, Pen, Piece, shown_part

HIDDEN = Digits("?")


class Blank(NamedTuple):
    """It names no row or value, so it holds for other data too."""

    symbol: str  # in LaTeX, with letters for subscripts
    which: int = 0  # of that symbol's subscripts, in the order that they are written
    part: tuple[int, ...] = ()  # of a vector or a matrix


@immutable
class Quantity:
    blank: Blank
    name: Notation  # with its subscripts
    words: str  # may hold the user's names
    value: float
    is_position: bool  # such as the number of the nearest centroid
    formula: int  # the first in which it is written
    is_result: bool  # of that formula


def _named(symbol: Symbol, pen: Pen) -> Notation:
    return symbol.name(replace(pen, form="named", summed=frozenset()))


def _words(symbol: Symbol, pen: Pen, part: tuple[int, ...]) -> str:
    places = [f"{index.noun} {index.numbers[pen.position(index)]}" for index in symbol.over]
    if len(part) == 1 and part[0] < len(symbol.labels):
        places.append(symbol.labels[part[0]])
    elif part:
        places.append(f"entry {', '.join(str(n + 1) for n in part)}")
    return symbol.meaning + f" ({', '.join(places)})" * bool(places)


def quantities(formulas: Sequence[Symbol]) -> list[Quantity]:
    found, seen, counts = list[Quantity](), set[Notation](), Counter[str]()
    for n, formula in enumerate(formulas):

        def note(expr: Expr, pen: Pen, piece: Piece, n: int = n) -> Piece:
            if isinstance(expr, Symbol) and (name := _named(expr, pen)) not in seen:
                seen.add(name)
                general, value = latex(expr.name(replace(pen, form="symbols"))), expr.at(pen)
                if expr.among is not None:
                    value = np.asarray(expr.among.numbers[value.astype(int)])
                for part in np.ndindex(shown_part(value).shape):
                    blank, words = Blank(general, counts[general], part), _words(expr, pen, part)
                    about = expr.among is not None, n, expr is formulas[n] and hasattr(expr, "expr")
                    found.append(Quantity(blank, name, words, float(value[part]), *about))
                counts[general] += 1
            return piece

        work([formula], note)
    return [each for each in found if np.isfinite(each.value)]


def blanked(formulas: Sequence[Symbol], hidden: Quantity, with_numbers: bool) -> Working:
    """The later formulas are left out, since they would give it away."""

    def hide(expr: Expr, pen: Pen, piece: Piece) -> Piece:
        if not isinstance(expr, Symbol) or _named(expr, pen) != hidden.name:
            return piece
        if not isinstance(piece.notation, Cells):
            return replace(piece, notation=HIDDEN, level=Level.ATOM, signed=False)
        cells, (down, across, *_) = [*map(list, piece.notation.rows)], (*hidden.blank.part, 0)
        cells[down][across] = HIDDEN
        return replace(piece, notation=Cells(tuple(map(tuple, cells))))

    def unsaid(entry: Entry) -> Entry:
        return replace(entry, value="?") if entry.symbol == hidden.name else entry

    working = work(formulas[: hidden.formula + 1], hide)
    *earlier, last = working.formulas
    if hidden.is_result and not with_numbers:
        own = (line for line in last.lines if isinstance(line, Row) and _is_of(line, hidden.name))
        last = replace(last, lines=tuple(row(each.parts[0], "=", each.parts[-1]) for each in own))
    key, linked = (tuple(map(unsaid, entries)) for entries in (working.key, working.linked))
    return Working((*earlier, last), key, working.rows, linked)


def _is_of(line: Row, name: Notation) -> bool:
    return isinstance(head := line.parts[0], Linked) and head.body == name
