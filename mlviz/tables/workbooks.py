"""Reads a sheet of an xlsx, xls or ods workbook."""

import io
import zipfile
import zlib
from typing import Any
from xml.etree.ElementTree import ParseError

from mlviz.scene.words import count
from mlviz.tables.cells import Cells, Row, cell_text, check_shape, check_size, collect
from mlviz.tables.numbers import looks_numeric, readings
from mlviz.tables.workbook_xml import Corner, check_reach, ods_merges, uncalculated_rows

MOST_READ_ME_ROWS = 10
SAMPLED = 60  # rows


def read_workbook(content: bytes, title: str, sheet: str | None) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        archive = _checked_archive(content) if content.startswith(b"PK") else None
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            return _read_sheet(book, archive, sheet)
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError) as error:
        raise ValueError(f"{title} is damaged, locked or not a workbook: {error}.") from None


def _checked_archive(content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_size(sum(entry.file_size for entry in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            check_reach(archive.read(name))
    return archive


def _read_sheet(book: Any, archive: zipfile.ZipFile | None, sheet: str | None) -> Cells:
    """Unless one is asked for, the first that holds a table. Hidden sheets come last."""
    from python_calamine import SheetVisibleEnum

    names = tuple(book.sheet_names)
    if not names:
        raise ValueError("The workbook has no sheet.")
    hidden = [s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible]
    read = []
    for name in sorted(names, key=hidden.__contains__) if sheet is None else (sheet,):
        page, notes = book.get_sheet_by_name(name), list[str]()
        merges = page.merged_cell_ranges or (ods_merges(archive, name) if archive else [])
        rows = _rows(page, merges, notes)
        uncalculated = uncalculated_rows(archive, name) if archive else []
        read.append((name, rows, notes, uncalculated))
        if uncalculated or (len(rows) > 1 and not _is_read_me(rows)):
            break
    else:
        name, rows, notes, uncalculated = next((r for r in read if len(r[1]) > 1), read[0])
    if uncalculated:
        notes.append(
            f"No value is stored for {count(len(uncalculated), 'formula')}, from row "
            f"{uncalculated[0]:,}, which leaves gaps. Open the workbook in a spreadsheet and "
            "save it again."
        )
        if len(rows) < 2:
            raise ValueError(notes[-1])
    if len(names) > 1:
        which = "hidden sheet" if name in hidden else "sheet"
        notes.insert(0, f"The {which} {name!r} is read, of {len(names)}.")
    return Cells(rows, None, names, name, notes)


def _is_read_me(rows: list[Row]) -> bool:
    """A few lines of words, one under another."""
    lines = all(len(row.cells) == 1 for row in rows)
    return lines and len(rows) <= MOST_READ_ME_ROWS and not looks_numeric(rows[-1].cells[0])


def _rows(page: Any, merges: list[tuple[Corner, Corner]], notes: list[str]) -> list[Row]:
    check_shape(0, page.width)
    top = page.start[0] if page.start else 0
    left = page.start[1] if page.start else 0
    values, filled = page.to_python(), []
    for (first, column), (last, right) in merges:
        # Cells merged across are a title or a heading, which belongs to no one column.
        inside = 0 <= first - top < len(values) and 0 <= column - left < page.width
        if column == right and inside and values[first - top][column - left] != "":
            for cells in values[first - top + 1 : last - top + 1]:
                cells[column - left] = values[first - top][column - left]
            filled.append(first + 1)
    if filled:
        notes.append(f"A merged cell counts in each of its rows, as from row {min(filled):,}.")
    _drop_thousands_points(values, notes)
    return collect((n, list(map(cell_text, cells))) for n, cells in enumerate(values, top + 1))


def _drop_thousands_points(values: list[list[Any]], notes: list[str]) -> None:
    """Beside texts such as 0,5 the text 1.037 is whole. Later it would pass for a number cell."""
    typed = [readings(v) for cells in values[:SAMPLED] for v in cells if isinstance(v, str)]
    marks = {
        found.point is None for found in typed if (found.point is None) != (found.comma is None)
    }
    if marks != {True}:
        return
    changed = []
    for cells in values:
        for n, value in enumerate(cells):
            if isinstance(value, str) and "." in value and readings(value).ambiguous:
                cells[n] = value.replace(".", "")
                changed.append(value)
    if changed:
        notes.append(
            f"The sheet has decimal commas, so the point in {changed[0]!r} marks thousands."
        )
