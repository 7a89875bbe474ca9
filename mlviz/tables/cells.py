"""Rows of text, which is what every format is read into, and the limits on their size."""

from collections.abc import Iterable
from dataclasses import field
from typing import NamedTuple

from mlviz.immutable import immutable

MOST_ROWS = 200_000
MOST_COLUMNS = 1000
MOST_BYTES = 100 * 10**6
MOST_ARRAY_VALUES = 10**7  # each becomes a text, which a compact file does not hint at
SPARE_ROWS = 100  # for a title and a header


class Row(NamedTuple):
    number: int  # of its line in the file, from 1
    # With no padding, and no empty ones at the end. The cycle collector learns to skip a tuple,
    # where 200,000 lists would stall the window each time it looked through them.
    cells: tuple[str, ...]
    width: int  # with the empty ones at the end


@immutable(eq=False)
class Cells:
    rows: list[Row]  # empty ones are left out
    separator: str | None = None  # None if the format has no choice of one
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notes: list[str] = field(default_factory=list)
    names: tuple[str, ...] = ()  # where the format declares them, so that no row is a header
    target: int | None = None  # where the format marks one
    usual_target: int | None = None  # where it only has a custom
    encoded: bool = False  # it is a file of text, so it has an encoding


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"The table is larger than the limit of {MOST_BYTES // 10**6} MB unpacked."
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise ValueError(f"The table has more rows than the limit of {MOST_ROWS:,}.")
    if columns > MOST_COLUMNS:
        raise ValueError(f"The table has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.")


def check_array(rows: int, columns: int) -> None:
    check_shape(rows, columns)
    if rows * columns > MOST_ARRAY_VALUES:
        raise ValueError(
            f"The table has {rows:,} × {columns:,} values, and the limit for this format is "
            f"{MOST_ARRAY_VALUES:,}. Save a part of it."
        )


def collect(numbered: Iterable[tuple[int, list[str]]]) -> list[Row]:
    rows: list[Row] = []
    for number, cells in numbered:
        width = len(cells)
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, tuple(cells), width))
            check_shape(len(rows) - SPARE_ROWS, len(cells))
    return rows


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value).strip()
