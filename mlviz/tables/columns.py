"""Finds a table's header among its rows, and what each column holds."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np

from mlviz.arrays import Floats
from mlviz.scene.words import count
from mlviz.tables.cells import SPARE_ROWS, Cells, Row, check_shape
from mlviz.tables.numbers import MISSING_NUMBER, looks_numeric, readings, respelled
from mlviz.tables.splitter import SPACES
from mlviz.tables.table import TARGET_NAMES, Column, Table
from mlviz.tables.widths import fitted, usual_width, without_doubled_tabs

SAMPLED = 60
CELLS_AT_ONCE = 10_000  # NumPy keeps Python's lock while it converts them, and the window waits
SUMMARY = re.compile(r"((grand |sub)?totals?|sum|summe|gesamt|mean|average)\W*", re.IGNORECASE)
TEXT_NAMES = frozenset(("text", "message", "document", "review", "sentence", "body", "content"))


def as_table(cells: Cells, header: int | None = None, title: str = "") -> Table:
    """`header` is the header's line, 0 if there is none, or None to have it found."""
    if not cells.rows:
        raise ValueError("The table is empty.")
    notes = list(cells.notes)
    names, body, line, left_out = (
        (cells.names, cells.rows, 0, 0) if cells.names else _header_and_body(cells, header, notes)
    )
    check_shape(len(body), len(names))
    lines = np.array([row.number for row in body])
    texts = [
        [row.cells[c] if c < len(row.cells) else "" for row in body] for c in range(len(names))
    ]
    commas = _uses_decimal_commas(texts, cells.separator)
    columns = tuple(
        replace(_column(name, text, lines, commas), unnamed=bool(line) and not given)
        for name, given, text in zip(_distinct(names), names, texts, strict=True)
    )
    _note_sums(columns, lines, notes)
    return Table(
        columns, lines, tuple(notes), left_out, line, cells.target, cells.usual_target, title
    )


def _header_and_body(
    cells: Cells, header: int | None, notes: list[str]
) -> tuple[tuple[str, ...], list[Row], int, int]:
    """The names, the rows of data, the header's line, and how many rows were left out."""
    rows = without_doubled_tabs(cells.rows, notes) if cells.separator == "\t" else cells.rows
    rows = _without_margin(rows)
    usual = usual_width(rows)
    numeric = _numeric_columns(rows, usual)
    found, first = _find_header(rows, usual, numeric)
    if header:
        found = next((n for n, row in enumerate(rows) if row.number >= header), len(rows) - 1)
    elif header == 0:
        found, first = None, first if found is None else found
    start = first if found is None else found
    if start:
        notes.append(
            f"Passed over {count(start, 'line')} above the table, from row {rows[0].number}."
        )
    if found is None:
        notes.append("There is no header, so the columns are numbered.")
        body = rows[start:]
        names = ("",) * max(usual, *(len(row.cells) for row in body[:1]))
    else:
        names, body = rows[found].cells, rows[found + 1 :]
        if len(names) == usual - 1 and cells.separator == SPACES:
            names = ("", *names)  # as R writes row names
    body, left_out = _without_extra_rows(body, names, numeric, notes)
    if not body:
        raise ValueError("The table has a header but no rows.")
    room = len(names) if found is None else rows[found].width
    names, body = fitted(names, room, body, cells.separator, notes)
    return names, body, 0 if found is None else rows[found].number, left_out


def _without_margin(rows: list[Row]) -> list[Row]:
    """Drops empty columns on the left, as when a table does not start in a sheet's corner."""
    margin = min((next(n for n, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    return (
        [Row(row.number, row.cells[margin:], row.width - margin) for row in rows]
        if margin
        else rows
    )


def _numeric_columns(rows: list[Row], width: int) -> list[int]:
    full = [row.cells for row in rows[-2000:] if len(row.cells) >= width]
    sample = (full[1:] or full)[-SAMPLED:]
    given = ([c[n] for c in sample if c[n] not in MISSING_NUMBER] for n in range(width))
    return [n for n, c in enumerate(given) if c and 2 * sum(map(looks_numeric, c)) >= len(c)]


def _has_numbers(row: Row, numeric: list[int]) -> bool:
    cells = [row.cells[c] for c in numeric if c < len(row.cells) and row.cells[c]]
    fitting = sum(looks_numeric(cell) or cell in MISSING_NUMBER for cell in cells)
    return 2 * fitting >= len(cells) > 0


def _find_header(rows: list[Row], width: int, numeric: list[int]) -> tuple[int | None, int]:
    """The positions of the header, if there is one, and of the first row of data."""

    def is_wide(row: Row, least: float) -> bool:
        return sum(map(bool, row.cells)) >= max(min(2, width), least)

    top = rows[:SPARE_ROWS]
    if not numeric:
        first = next((n for n, row in enumerate(top) if is_wide(row, width - 1)), 0)
        return (first, first + 1) if _names_texts(rows[first], rows[first + 1 :]) else (None, first)
    first = next(
        (
            n
            for n, row in enumerate(top)
            if _has_numbers(row, numeric) and is_wide(row, width / 2 + 0.1)
        ),
        0,
    )
    wide = [n for n in range(first) if is_wide(rows[n], width - 1) or len(rows[n].cells) == width]
    wide = [n for n in wide if len(rows[n].cells) >= width] or wide
    if not wide:
        return (first, first + 1) if _names_years(rows[first:], numeric) else (None, first)
    # Of two such rows in a run, the second holds units.
    header = wide[-1]
    if header - 1 in wide and rows[header - 1].number == rows[header].number - 1:
        filled = [sum(map(bool, rows[n].cells)) for n in (header - 1, header)]
        header -= filled[0] >= filled[1]
    return header, header + 1


def _names_texts(row: Row, body: list[Row]) -> bool:
    """With no numbers to go by: short cells, of which one is a usual name or an odd label."""
    if any(len(cell.split()) > 3 for cell in row.cells):
        return False
    for n, name in enumerate(row.cells):
        below = [other.cells[n] for other in body[:2000] if n < len(other.cells)]
        if name in below:
            return False
    names = {cell.casefold() for cell in row.cells}
    labels = ({o.cells[n] for o in body[:2000] if n < len(o.cells)} for n in range(len(row.cells)))
    repeats = any(2 * len(distinct) <= len(body[:2000]) for distinct in labels)
    return repeats or bool(names & {*TEXT_NAMES, *TARGET_NAMES})


def _names_years(rows: list[Row], numeric: list[int]) -> bool:
    """Columns may be named 2019, 2020, 2021 or 0, 1, 2."""

    def counts_up(row: Row) -> bool:
        cells = [row.cells[c] for c in numeric if c < len(row.cells)]
        whole = len(cells) > 1 and all(cell.isdecimal() and len(cell) < 5 for cell in cells)
        return whole and (np.diff([int(cell) for cell in cells]) == 1).all().item()

    if not counts_up(rows[0]) or any(map(counts_up, rows[1:SAMPLED])):
        return False
    start = int(rows[0].cells[numeric[0]])
    decimals = any("." in cell for row in rows[1:SAMPLED] for cell in row.cells)
    return 1900 <= start <= 2100 or (start == 0 and len(numeric) > 2 and decimals)


def _without_extra_rows(
    body: list[Row], names: tuple[str, ...], numeric: list[int], notes: list[str]
) -> tuple[list[Row], int]:
    causes = {row.number: "repeats the header" for row in body if row.cells == names}
    if numeric and any(names) and len(body) > 1:
        cells = [body[0].cells[c] for c in numeric if c < len(body[0].cells)]
        words = [cell for cell in cells if cell not in MISSING_NUMBER]
        if words and not any(map(looks_numeric, words)):
            causes[body[0].number] = f"looks like units ({words[0]!r})"
    for row in body[:0:-1][:5] if numeric else ():
        word = next((cell for cell in row.cells if SUMMARY.fullmatch(cell)), None)
        if word and not any(
            word in other.cells for other in body[:-5][:2000] or body[: body.index(row)]
        ):
            causes[row.number] = f"looks like totals ({word!r})"
        elif len(row.cells) == 1 < len(names) and not looks_numeric(row.cells[0]):
            causes[row.number] = f"looks like a footnote ({row.cells[0][:40]!r})"
        else:
            break
    notes += [
        f"Row {line:,} {cause}, so it is left out." for line, cause in sorted(causes.items())
    ][:8]
    return [row for row in body if row.number not in causes], len(causes)


def _distinct(names: tuple[str, ...]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for position, given in enumerate(names, start=1):
        name = " ".join(_unguarded(given).split()) or f"column {position}"
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct


def _unguarded(text: str) -> str:
    """Undoes the apostrophe that keeps a spreadsheet from reading text as a formula."""
    return text[1:] if text[:2] in ("'=", "'+", "'-", "'@") else text


def _uses_decimal_commas(texts: list[list[str]], separator: str | None) -> bool | None:
    """None if nothing in the table tells."""
    sample = (readings(cell) for column in texts for cell in column[:SAMPLED] if len(cell) < 40)
    votes = Counter(
        found.point is None for found in sample if (found.point is None) != (found.comma is None)
    )
    if votes and separator is not None:
        return votes[True] > votes[False]
    return False if separator in (",", None) else None


def _plain_numbers(texts: list[str], commas: bool) -> Floats:
    """Raises ValueError unless each is a finite number, plainly written, or a gap."""
    if re.search("[_.]" if commas else "_", "".join(texts)):
        raise ValueError
    gaps = np.array([text in MISSING_NUMBER for text in texts])
    plain = ["nan" if text in MISSING_NUMBER else text for text in texts] if gaps.any() else texts
    values = np.array([t.replace(",", ".") for t in plain] if commas else plain, dtype=float)
    if not np.array_equal(np.isfinite(values), ~gaps):
        raise ValueError
    return values


def _column(name: str, texts: list[str], lines: Floats, commas: bool | None) -> Column:
    # Nearly every column of numbers is written plainly, and NumPy reads those quickly.
    if commas is not None:
        parts = (texts[n : n + CELLS_AT_ONCE] for n in range(0, len(texts), CELLS_AT_ONCE))
        with suppress(ValueError):
            values = np.concatenate([_plain_numbers(part, commas) for part in parts])
            if not np.isnan(values).all():
                return Column(name, texts, values)
    given = [text for text in dict.fromkeys(texts) if text not in MISSING_NUMBER]
    sample = [text for text in texts if text not in MISSING_NUMBER][:: 1 + len(texts) // 500]
    if not sample or 2 * sum(map(looks_numeric, sample)) <= len(sample):
        return Column(name, list(map(_unguarded, texts)), None)
    # Among a few whole numbers, "2-" is more likely a grade.
    amounts = len(given) > 10 or any(re.search(r"\d[.,]\d", text) for text in given)
    found = {text: readings(respelled(text) if amounts else text) for text in given}
    votes = Counter(
        r.point is None for r in found.values() if (r.point is None) != (r.comma is None)
    )
    doubtful = next((text for text, r in found.items() if r.ambiguous), None)
    if votes:
        commas, doubtful = votes[True] > votes[False], None
    elif commas is None:
        commas = doubtful is not None and "," in doubtful
    unit = Counter(r.unit for r in found.values()).most_common(1)[0][0]
    meant = {text: r[commas] if r.unit in (unit, "") else None for text, r in found.items()}
    values = np.array([meant.get(text) for text in texts], dtype=float)
    notes = [f"The {unit} signs in {name!r} are dropped."] if unit else []
    if doubtful is not None and ("," in doubtful or commas):
        line = lines[texts.index(doubtful)]
        notes.append(f"{doubtful!r} in row {line:,} of {name!r} is read as {meant[doubtful]:.10g}.")
    return Column(name, texts, values, tuple(notes))


def _note_sums(columns: tuple[Column, ...], lines: Floats, notes: list[str]) -> None:
    numbers = [c.numbers for c in columns if c.numbers is not None and np.isfinite(c.numbers[-1])]
    with np.errstate(all="ignore"):
        sums = [
            v[-1] != 0 and np.isclose(np.nansum(v[:-1]), v[-1], rtol=1e-4, atol=0) for v in numbers
        ]
    if len(lines) > 3 and sums and all(sums):
        notes.append(
            f"Row {lines[-1]:,} is the sum of the rows above. If it holds totals, delete it."
        )
