"""Named columns, and what can be told about their roles."""

import re
from functools import cached_property

import numpy as np

from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.points import Points
from mlviz.immutable import immutable
from mlviz.tables.numbers import MISSING_NUMBER, MISSING_TEXT

TARGET_NAMES = ("class", "label", "target", "species", "kind", "category", "group", "outcome")
COUNTER_NAME = re.compile(
    r"(?i:|id|.*[_ .]id|index|idx|row.*|no\.?|nr\.?|#|obs|unnamed.*)|.*[a-z]I[dD]"
)


@immutable(eq=False)
class Column:
    name: str
    texts: list[str]
    numbers: Floats | None  # NaN for a gap or a word; None if the column is mostly text
    notes: tuple[str, ...] = ()
    unnamed: bool = False  # its cell in the header is empty

    @cached_property
    def missing(self) -> Bools:
        if self.numbers is not None and np.isfinite(self.numbers).all():
            return np.zeros(len(self.texts), dtype=bool)
        marks = MISSING_TEXT if self.numbers is None else MISSING_NUMBER
        return np.array([text in marks for text in self.texts], dtype=bool)

    @cached_property
    def words(self) -> Bools:
        """The cells of a column of numbers that are neither numbers nor gaps."""
        return ~self.missing & (self.numbers is not None and np.isnan(self.numbers))

    @cached_property
    def distinct(self) -> list[str]:
        return sorted(
            {text for text, gap in zip(self.texts, self.missing.tolist(), strict=True) if not gap}
        )

    @property
    def is_whole(self) -> bool:
        return self.numbers is not None and not (np.floor(self.numbers) < self.numbers).any()

    @property
    def is_categorical(self) -> bool:
        most = 20 if self.numbers is None else 10 * self.is_whole
        return self.has_few(int(min(most, max(2, len(self.texts) / 2))))

    def has_few(self, most: int) -> bool:
        """From two different values to that many. The first rows usually settle it."""
        return (
            len(set(self.texts[:1000]) - MISSING_NUMBER) <= most and 1 < len(self.distinct) <= most
        )

    @property
    def is_prose(self) -> bool:
        return self.numbers is None and words_per_text(self.texts) > 2.5


@immutable(eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Ints  # each row's number in the file
    notes: tuple[str, ...] = ()
    left_out: int = 0  # rows of units, totals and the like
    header: int = 1  # its line, or 0
    target: int | None = None  # where the table itself says
    usual_target: int | None = None  # by the custom of its format
    title: str = ""  # its file's name, less the suffix

    @classmethod
    def of(cls, points: Points, target_name: str = "class") -> "Table":
        columns = [
            Column(name, [f"{value:.10g}" for value in values.tolist()], values)
            for name, values in zip(points.column_names, points.X.T, strict=True)
        ]
        if not points.regression:
            columns.append(Column(target_name, [points.class_names[k] for k in points.y], None))
        return cls(tuple(columns), np.arange(len(points)) + 1, target=len(columns) - 1)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def find(self, column: str) -> int:
        """A column is a name, or a position from 1."""
        wanted = " ".join(column.split())
        folded = [name.casefold() for name in self.names]
        if wanted in self.names:
            return self.names.index(wanted)
        if wanted.casefold() in folded:
            return folded.index(wanted.casefold())
        position = wanted.casefold().removeprefix("column ")
        if position.isdecimal() and 1 <= int(position) <= len(self.columns):
            return int(position) - 1
        raise ValueError(f"There is no column {column!r}. The columns: {listed(self.names, 60)}.")

    def is_counter(self, position: int) -> bool:
        """Row numbers or ids, which say nothing about a row."""
        column = self.columns[position]
        if column.numbers is None or not column.is_whole:
            return False
        present = int((~column.missing).sum())
        if len(column.distinct) < present or 2 * present <= len(self.lines):
            return False
        if column.unnamed or COUNTER_NAME.fullmatch(column.name):
            return True
        counts_up = column.numbers[0] in (0, 1) and (np.diff(column.numbers) == 1).all()
        others = sum(other.numbers is not None for other in self.columns[1:])
        return bool(
            position == 0 and counts_up and len(self.lines) > 9 and others > 2 and not self.header
        )

    def numeric_features(self, target: int | None) -> list[int]:
        return [
            n
            for n, column in enumerate(self.columns)
            if column.numbers is not None and n != target and not self.is_counter(n)
        ]


def listed(values: list[str], most: int = 12) -> str:
    return ", ".join(values[:most]) + (", …" if len(values) > most else "")


def words_per_text(texts: list[str]) -> float:
    return sum(len(text.split()) for text in texts[:200]) / max(1, len(texts[:200]))
