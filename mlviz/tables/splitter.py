"""Splits lines of text into cells at a given separator."""

import re
from collections import Counter
from collections.abc import Iterator

from mlviz.tables.cells import MOST_COLUMNS
from mlviz.tables.numbers import looks_numeric

SPACES, NONE = " ", ""
SEPARATORS = {
    ",": "Commas",
    ";": "Semicolons",
    "\t": "Tabs",
    "|": "Bars",
    "::": "Double colons",
    SPACES: "Spaces",
    NONE: "None",
}


class Splitter:
    """A quote mark quotes only if it opens a cell and another closes it. Otherwise it is text."""

    def __init__(self, separator: str, sample: list[str] | None = None) -> None:
        self.separator, self.notes = separator, list[str]()
        mark = {SPACES: r"[ \t]", NONE: r"\n"}.get(separator, re.escape(separator))
        padding = "[ ]*+" if separator == "\t" else r"[ \t]*+"
        closing = "" if separator == SPACES else padding
        quoted = rf'"((?:[^"]++|"")*+)"{closing}(?={mark}|\n|\Z)'
        bare = rf"((?:(?!{mark}).)*+)"
        self._cell = re.compile(rf"{padding}(?:{quoted}|{bare})(?:({mark}(?<!\n))|\n|\Z)")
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
            quoted, bare, more = match.groups()
            cells.append((bare if quoted is None else quoted.replace('""', '"')).strip())
            at = match.end()
            if more is None:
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
