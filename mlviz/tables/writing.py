"""Writes rows as text that a spreadsheet will never take for formulas."""

import csv
import io
import re
from collections.abc import Iterable

from mlviz.data.sheets import Sheet

PLAIN_NUMBER = re.compile(r"[+-]\d+(\.\d+)?")
CSV_ENCODING = "utf-8-sig"  # without the mark, Excel garbles accents
Cell = str | float


def guarded(cell: Cell) -> Cell:
    if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")):
        return cell if PLAIN_NUMBER.fullmatch(cell) else f"'{cell}"
    return cell


def as_text(rows: Iterable[Iterable[Cell]], separator: str = ",") -> str:
    text = io.StringIO()
    # Quoted, so that a spreadsheet that splits on another separator finds no new cell in a text.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(guarded, row) for row in rows)
    return text.getvalue()


def sheet_rows(sheet: Sheet, more: dict[str, list[Cell]]) -> Iterable[list[Cell]]:
    header = sheet.header()
    yield [*header, *more]
    for row in range(len(sheet.data)):
        cells = (sheet.cell(row, column) for column in range(len(header)))
        yield [*cells, *(values[row] for values in more.values())]
