"""Rows that have more or fewer cells than their table has columns."""

from collections import Counter

from mlviz.scene.words import count
from mlviz.tables.cells import Row
from mlviz.tables.numbers import looks_numeric
from mlviz.tables.splitter import SPACES
from mlviz.tables.table import words_per_text


def usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows[-2000:])
    return max(widths, key=lambda width: (widths[width], width))


def without_doubled_tabs(rows: list[Row], notes: list[str]) -> list[Row]:
    """Closes up a row that is too long by just its empty cells, as when tabs align columns."""
    room = Counter(row.width for row in rows[-2000:]).most_common(1)[0][0]
    usual = usual_width(rows)
    filled = {row: tuple(filter(None, row.cells)) for row in rows if len(row.cells) > usual}
    if any(len(cells) > usual for cells in filled.values()):
        return rows  # the last column is seldom used, so an empty cell is a gap
    closed = {
        row.number: Row(row.number, cells, room)
        for row, cells in filled.items()
        if row.width > room and len(cells) == usual
    }
    if closed:
        notes.append(f"A doubled tab in {_which(list(closed))} is read as one.")
    return [closed.get(row.number, row) for row in rows]


def fitted(
    names: tuple[str, ...], room: int, body: list[Row], separator: str | None, notes: list[str]
) -> tuple[tuple[str, ...], list[Row]]:
    """`room` is the header's width, with its unnamed columns. No row that results is too long."""
    width = len(names)
    long = [row for row in body if len(row.cells) > width]
    if separator == SPACES:
        _refuse([row for row in body if len(row.cells) != width], width)
    if not long:
        return names, body
    if separator and _ends_in_sentences(body, long, width):
        glue = " " if separator == "\t" else f"{separator} "
        notes.append(
            f"The text of {_which([row.number for row in long])} spills past the last named "
            "column, and is joined up again."
        )
        return names, [_joined(row, width, glue) for row in body]
    _refuse([row for row in long if len(row.cells) > room or row.width > room], width)
    if 2 * len(long) > len(body):
        width = max(width, usual_width(body))
        long = [row for row in long if len(row.cells) > width]
    if long:
        notes.append(
            f"What stands beside the table in {_which([row.number for row in long])} is left out "
            f"({long[0].cells[-1][:40]!r})."
        )
    return names + ("",) * (width - len(names)), [r._replace(cells=r.cells[:width]) for r in body]


def _ends_in_sentences(body: list[Row], long: list[Row], width: int) -> bool:
    """Whether the last column is the only one whose text could have held the separator."""
    sample = [row.cells for row in body[:200] if len(row.cells) >= width]
    before = ([cells[n] for cells in sample] for n in range(width - 1))
    last = [" ".join(cells[width - 1 :]) for cells in sample]
    own_column = 2 * sum(looks_numeric(row.cells[-1]) for row in long) > len(body)
    shifted = any(looks_numeric(row.cells[width - 1]) for row in long) and any(
        looks_numeric(cells[width - 2]) for cells in sample
    )
    return (
        words_per_text(last) > 2.5
        and not (own_column or shifted)
        and all(words_per_text(texts) <= 2.5 for texts in before)
    )


def _joined(row: Row, width: int, glue: str) -> Row:
    text = glue.join(filter(None, row.cells[width - 1 :]))
    return row._replace(cells=(*row.cells[: width - 1], text)) if len(row.cells) > width else row


def _refuse(rows: list[Row], width: int) -> None:
    if rows:
        raise ValueError(
            f"Row {rows[0].number:,} has {count(len(rows[0].cells), 'cell')}, but the table has "
            f"{count(width, 'column')}. Check the separator and the header, mark gaps "
            "with NA, and put quotes round any text that holds the separator."
        )


def _which(lines: list[int]) -> str:
    return f"row {lines[0]:,}" + (f" and {len(lines) - 1:,} more" if len(lines) > 1 else "")
