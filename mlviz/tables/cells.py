"""Splits a text file or a workbook into rows of text."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from mlviz.tables.numbers import looks_numeric

MOST_ROWS = 200_000
MOST_COLUMNS = 1000
MOST_BYTES = 100 * 10**6
SPARE_ROWS = 100  # for a title and a header
MOST_SHEET_CELLS = 5 * 10**7  # a sheet is read as a full rectangle, empty cells included
SAMPLED = 200  # lines from which the separator is told

SPACES, NONE = " ", ""
SEPARATORS = {
    ",": "Commas",
    ";": "Semicolons",
    "\t": "Tabs",
    "|": "Bars",
    SPACES: "Spaces",
    NONE: "None",
}
WORKBOOKS = (".xlsx", ".xlsm", ".ods")
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


class Row(NamedTuple):
    number: int  # of its line in the file, from 1
    # With no padding, and no empty ones at the end. The cycle collector learns to skip a tuple,
    # where 200,000 lists would stall the window each time it looked through them.
    cells: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Cells:
    rows: list[Row]  # empty ones are left out
    separator: str | None  # None in a workbook
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notes: list[str] = field(default_factory=list)


def read_cells(source: Path | str, separator: str | None = None, sheet: str | None = None) -> Cells:
    """A string is pasted text. Raises ValueError with the cause."""
    if isinstance(source, str):
        _check_size(len(source))
        return split_text(source, separator)
    try:
        if source.suffix.lower() in WORKBOOKS:
            return _read_workbook(source, sheet)
        with source.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise ValueError(f"Cannot read {source.name}: {error.strerror or error}.") from None
    _check_size(len(content))
    import chardet

    encoding = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=MOST_BYTES)[
        "encoding"
    ]
    try:
        return split_text(content.decode(encoding or ""), separator)
    except (LookupError, UnicodeError):
        raise ValueError(
            f"{source.name} is not a table in UTF-8, UTF-16 or Windows-1252 text, nor an xlsx or "
            "ods workbook. Save it as one of these."
        ) from None


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"The table is larger than the limit of {MOST_BYTES // 10**6} MB unpacked."
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > MOST_ROWS:
        raise ValueError(f"The table has more rows than the limit of {MOST_ROWS:,}.")
    if columns > MOST_COLUMNS:
        raise ValueError(f"The table has {columns:,} columns, and the limit is {MOST_COLUMNS:,}.")


def _collect(numbered: Iterator[tuple[int, list[str]]]) -> list[Row]:
    rows: list[Row] = []
    for number, cells in numbered:
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, tuple(cells)))
            check_shape(len(rows) - SPARE_ROWS, len(cells))
    return rows


def split_text(text: str, separator: str | None) -> Cells:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ValueError(f"Row {line:,} holds a NUL character, so the file is damaged or not text.")
    sample = [
        line[:20_000] for line in text.lstrip("\n").split("\n", SAMPLED)[:SAMPLED] if line.strip()
    ]
    splitter = Splitter(_guess_separator(sample) if separator is None else separator, sample)
    return Cells(_collect(splitter.records(text)), splitter.separator, notes=splitter.notes)


def _guess_separator(sample: list[str]) -> str:
    import clevercsv

    # The end of the sample, since titles are at the top.
    body = sample[-40:]
    while len(body) > 2 and sum(map(len, body)) > 8000:
        body = body[1:]
    dialect = clevercsv.Detector().detect(
        "\n".join(body), delimiters=list(filter(None, SEPARATORS))
    )
    found = (dialect and dialect.delimiter) or NONE
    if found not in ("\t", SPACES, NONE):
        return found
    # CleverCSV takes each space or tab as a separator, where aligned text means a run of them.
    body = body[len(body) // 3 :]
    by_runs = {len(Splitter(SPACES).split(line)) for line in body}
    by_tabs = {line.count("\t") for line in body}
    if len(by_runs) == 1 and by_runs != {1}:
        aligned = any(re.search(r"\S  +\S", line) for line in body)
        if found != "\t" or len(by_tabs) > 1 or aligned:
            return SPACES
    if found == "\t":
        return found
    numeric = sum(looks_numeric(word) for line in body for word in line.split())
    return (
        SPACES
        if max(by_runs, default=1) > 1 and 2 * numeric > sum(len(line.split()) for line in body)
        else NONE
    )


class Splitter:
    """A quote mark quotes only if it opens a cell and another closes it. Otherwise it is text."""

    def __init__(self, separator: str, sample: list[str] | None = None) -> None:
        self.separator, self.notes = separator, list[str]()
        mark = r" \t" if separator == SPACES else re.escape(separator)
        padding = "[ ]*+" if separator == "\t" else r"[ \t]*+"
        closing = "" if separator == SPACES else padding
        quoted = rf'"((?:[^"]++|"")*+)"{closing}(?![^{mark}\n])'
        self._cell = re.compile(rf"{padding}(?:{quoted}|([^{mark}\n]*+))")
        plain = [self.split(line) for line in sample or () if '"' not in line]
        self._width = max(Counter(map(len, plain)).items(), key=lambda n: n[1], default=(0, 0))[0]
        self._known = {
            cell for cells in plain if len(cells) == self._width for cell in cells if cell
        }

    def split(self, line: str) -> list[str]:
        if '"' in line:
            return self._record(line, 0)[0]
        if self.separator == SPACES:
            return line.split()
        return [cell.strip() for cell in (line.split(self.separator) if self.separator else [line])]

    def _record(self, text: str, at: int) -> tuple[list[str], int]:
        cells: list[str] = []
        while len(cells) < 20 * MOST_COLUMNS and (match := self._cell.match(text, at)):
            quoted, bare = match.groups()
            cells.append((bare if quoted is None else quoted.replace('""', '"')).strip())
            at = match.end() + 1
            if text[at - 1 : at] in ("\n", ""):
                break
        return cells, at

    def _is_row(self, line: str) -> bool:
        cells = self.split(line)
        return len(cells) == self._width and any(
            looks_numeric(cell) or cell in self._known for cell in cells
        )

    def records(self, text: str) -> Iterator[tuple[int, list[str]]]:
        at, number, joined = 0, 1, []
        while at < len(text):
            end = text.find("\n", at) + 1 or len(text) + 1
            line, extra = text[at : end - 1], 0
            cells, after = self._record(text, at) if '"' in line else (self.split(line), end)
            if after > end:
                swallowed = text[end : after - 1].split("\n")
                if all(
                    self._is_row(other) for other in swallowed if other.strip()
                ) and self._is_row(line):
                    self.notes.append(
                        f"The quote mark in row {number:,} is read as part of its text."
                    )
                    cells, after = self.split(line), end
                else:
                    extra = len(swallowed)
                    joined.append(f"{number:,} to {number + extra:,}")
            yield number, cells
            at, number = after, number + 1 + extra
        if joined:
            more = f", as are {len(joined) - 1:,} more like it" if len(joined) > 1 else ""
            self.notes.append(
                f"A quoted text runs over lines {joined[0]} and is read as one cell{more}."
            )
        del self.notes[3:-1]


def _read_workbook(path: Path, sheet: str | None) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(sum(entry.file_size for entry in archive.infolist()))
            for name in archive.namelist():
                if name.startswith("xl/worksheets/"):
                    _check_reach(archive.read(name))
        with CalamineWorkbook.from_path(path) as book:
            names = tuple(book.sheet_names)
            for name in names if sheet is None else (sheet,):
                page = book.get_sheet_by_name(name)
                check_shape(0, page.width)
                top = page.start[0] if page.start else 0
                values = enumerate(page.to_python(), start=top + 1)
                rows = _collect((n, list(map(_as_text, cells))) for n, cells in values)
                if len(rows) > 1:
                    break
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(f"{path.name} is damaged, locked or not a workbook: {error}.") from None
    notes = [f"The sheet {name!r} is read, of {len(names)}."] if len(names) > 1 else []
    return Cells(rows, None, names, name, notes)


def _check_reach(xml: bytes) -> None:
    rows, letters = 0, b""
    for match in re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>]*+(?<!/)>', xml):
        rows, letters = int(match[2]), max(letters, match[1], key=lambda name: (len(name), name))
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
    if rows * columns > MOST_SHEET_CELLS:
        raise ValueError(
            f"A sheet reaches to column {letters.decode()} and row {rows:,}, which is past the "
            "limits. Delete any stray cells out there."
        )


def _as_text(value: Any) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
