"""Works a step's formulas out: the symbols, the same with numbers put in, and the key."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from mlviz.arrays import Floats
from mlviz.immutable import immutable
from mlviz.maths.expressions import Expr, Symbol
from mlviz.maths.formula import Formula
from mlviz.maths.index import Index
from mlviz.maths.notation import Linked, Name, Notation, latex, row
from mlviz.maths.sums import Reduction
from mlviz.maths.writing import FIGURES, Pen, Piece, rounded, rounds_to
from mlviz.scene.words import capitalised

MOST_FIGURES = 7  # in an operand. If the result needs more, it follows "≈"
MOST_LINES = 6  # of a formula that is worked for each value of a subscript
MOST_ENTRIES = 8  # of a vector in the key


@immutable
class Worked:
    caption: str
    symbols: Notation
    lines: tuple[Notation, ...]  # with numbers

    @property
    def shown(self) -> tuple[Notation, ...]:
        """A value that is given has only its name for symbols, which its line says again."""
        return self.lines if isinstance(self.symbols, Linked) else (self.symbols, *self.lines)


@immutable
class Entry:
    symbol: Notation
    meaning: str
    value: str  # may hold the user's names
    code: str = ""  # its name in the code
    shape: tuple[int, ...] = ()
    row: int | None = None  # the id of the data row that it belongs to
    part: tuple[int, int] | None = None  # or else which one it is, and of how many


@immutable
class Working:
    formulas: tuple[Worked, ...] = ()
    key: tuple[Entry, ...] = ()
    rows: tuple[tuple[int, int], ...] = ()  # the id and number of each data row that is worked
    linked: tuple[Entry, ...] = ()  # what each symbol or number in the formulas stands for


def work(formulas: Iterable[Symbol], mask: Callable[..., Piece] = Pen.mask) -> Working:
    """A plain symbol is a value that is given, such as a random start."""
    formulas = list(formulas)
    symbols = [found for formula in formulas for found in _symbols(formula)]
    indices = [found for formula in formulas for found in _indices(formula)]
    entries: dict[Entry, int] = {}
    known: dict[tuple[object, ...], int] = {}

    def link(symbol: Symbol, at: Pen, notation: Notation) -> Notation:
        if (place := (symbol, *map(at.position, symbol.over))) not in known:
            entry = _entry(symbol, Pen("named", link, at.at))
            known[place] = entries.setdefault(entry, len(entries))
        return Linked(known[place], notation)

    pen = Pen("named", link, mask=mask)
    key: dict[Notation, Entry] = {}
    for entry in (_entry(symbol, pen) for symbol in dict.fromkeys(symbols)):
        listed = key.get(entry.symbol, entry)
        key[entry.symbol] = listed if listed.code or not entry.code else entry
    rows = {
        (int(index.ids[index.chosen]), int(index.numbers[index.chosen])): None
        for index in indices
        if index.ids is not None and len(index)
    }
    subscripts = _subscripts(index for index in indices if len(index) and index.names)
    with np.errstate(all="ignore"):
        worked = _merged(_worked(formula, pen) for formula in formulas)
    return Working(worked, (*key.values(), *subscripts), tuple(rows), tuple(entries))


def _merged(formulas: Iterable[Worked]) -> tuple[Worked, ...]:
    """The same formula for one cluster after another has its symbols once."""
    runs = groupby(formulas, key=lambda formula: (formula.caption, latex(formula.symbols)))
    return tuple(
        replace(first, lines=tuple(line for each in (first, *rest) for line in each.lines))
        for _, (first, *rest) in runs
    )


def uses_rows(formulas: Iterable[Symbol]) -> bool:
    return any(index.ids is not None for formula in formulas for index in _indices(formula))


def walk(expr: Expr) -> Iterator[Expr]:
    """The expression and all its parts. A formula's own definition is not among them."""
    yield expr
    for part in expr.parts:
        yield from walk(part)


def _within(formula: Symbol) -> Iterator[Expr]:
    yield formula
    if isinstance(formula, Formula):
        yield from walk(formula.expr)


def _symbols(formula: Symbol) -> Iterator[Symbol]:
    return (part for part in _within(formula) if isinstance(part, Symbol))


def _indices(formula: Symbol) -> Iterator[Index]:
    for part in _within(formula):
        yield from (*part.over, *([part.index] if isinstance(part, Reduction) else ()))


def _worked(formula: Symbol, pen: Pen) -> Worked:
    general = replace(pen, form="symbols")
    caption = capitalised(formula.meaning)
    if not isinstance(formula, Formula):
        given = row(formula.write(pen).notation, "=", formula.in_numbers(pen, FIGURES).notation)
        return Worked(caption, formula.write(general).notation, (given,))
    symbols = row(formula.write(general).notation, "=", formula.expr.write(general).notation)
    if not all(map(len, formula.over)):
        return Worked(caption, symbols, ())
    pens, each = [pen], formula.each
    if each is not None:
        positions = sorted(
            [each.chosen, *(n for n in range(len(each)) if n != each.chosen)][:MOST_LINES]
        )
        pens = [pen.moved(each, position) for position in positions]
        if len(each) > len(pens):
            caption += f" ({len(pens)} of {len(each):,} shown)"
    lines: list[Notation] = []
    for at in pens:
        # One term of a sum is worked in full, on the chosen line alone.
        in_full = each is None or at.position(each) == each.chosen
        lines += _lines(formula, formula.expr, at, in_full)
    return Worked(caption, symbols, tuple(lines))


def _lines(name: Expr, expr: Expr, pen: Pen, in_full: bool) -> list[Notation]:
    """Operands get as many figures as it takes for the printed arithmetic to give the result."""
    result, equals = name.in_numbers(pen, FIGURES), "≈"
    tried: list[tuple[Pen, Piece]] = []
    for figures in range(FIGURES, MOST_FIGURES + 1):
        writing = replace(pen, form="numbers", figures=figures, asides=[])
        arithmetic = expr.write(writing)
        # With entries left out, more figures would not let anyone check it.
        left_out = not tried and "dots" in latex(arithmetic.notation)
        if left_out or rounds_to(arithmetic.value, name.at(pen)):
            equals = "="
            break
        tried.append((writing, arithmetic))
    else:
        writing, arithmetic = tried[1]  # more figures did not help, so they are left off
    parts: list[Notation | str] = [name.write(pen).notation]
    if latex(arithmetic.notation) != latex(result.notation):
        parts += ["=", arithmetic.notation]
    asides = [
        line
        for term, at in (writing.asides if in_full else ())
        for line in _lines(term, term, replace(pen, at=at), True)
    ]
    return [*dict.fromkeys(asides), row(*parts, equals, result.notation)]


def plain_number(value: float, figures: int = 4) -> str:
    return _words(f"{rounded(float(value), figures):.10g}")


def _words(number: str) -> str:
    return number.replace("-", "−").replace("inf", "∞").replace("nan", "undefined")


def _entry(symbol: Symbol, pen: Pen) -> Entry:
    name = symbol.name(pen)
    if not all(map(len, symbol.over)):
        return Entry(name, symbol.meaning, "none", symbol.code)
    value, among = symbol.at(pen), symbol.among
    text = _entries(value, symbol)
    if among is not None and not value.ndim:
        text = f"{among.noun} {among.numbers[int(value)]}"
        text += f" ({among.names[int(value)]})" if among.names else ""
    rows = (int(index.ids[pen.position(index)]) for index in symbol.over if index.ids is not None)
    parts = ((pen.position(index), len(index)) for index in symbol.over)
    place = next(rows, None), next(parts, None)
    return Entry(name, symbol.meaning, text, symbol.code, value.shape, *place)


def _entries(value: Floats, symbol: Symbol) -> str:
    if not value.ndim:
        return plain_number(float(value))
    if value.ndim == 2:
        labels = ", ".join(symbol.labels[:MOST_ENTRIES])
        labels += ", …" * (len(symbol.labels) > MOST_ENTRIES)
        return f"{len(value):,} × {value.shape[1]:,} matrix" + (
            f", rows: {labels}" if labels else ""
        )
    texts = [plain_number(entry) for entry in value[:MOST_ENTRIES]]
    if symbol.labels:
        texts = [f"{label}: {text}" for label, text in zip(symbol.labels, texts, strict=False)]
    rest = f", … ({len(value):,} entries)" * (len(value) > MOST_ENTRIES)
    return f"({', '.join(texts)}{rest})"


def _subscripts(indices: Iterable[Index]) -> Iterator[Entry]:
    """One entry for each letter, however many parts of its range the formulas use."""
    named: dict[tuple[str, str], dict[tuple[int, str], None]] = {}
    for index in indices:
        shown = range(len(index)) if len(index) <= MOST_ENTRIES else [index.chosen]
        pairs = ((int(index.numbers[n]), index.names[n]) for n in shown)
        named.setdefault((index.letter, index.noun), {}).update(dict.fromkeys(pairs))
    for (letter, noun), names in named.items():
        yield Entry(Name(letter), noun, ", ".join(f"{n}: {name}" for n, name in sorted(names)))
