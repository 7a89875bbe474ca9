"""Reads text whose cells are parted by a separator, and tells which separator that is."""

import re
from collections import Counter
from itertools import accumulate, islice

from mlviz.tables.cells import Cells, collect
from mlviz.tables.numbers import MISSING_NUMBER, looks_numeric
from mlviz.tables.splitter import NONE, SEPARATORS, SPACES, Splitter
from mlviz.tables.table import words_per_text

SAMPLED = 200  # lines
JUDGED = 40  # the last rows of those, since titles are at the top
LONGEST = 20_000  # characters of a sampled line
PRIOR = {SPACES: 0.85, "|": 0.8, "\t": 1.1}  # spaces and bars are often within a cell
FILLED_LINE = re.compile(r'^[,;|"\t ]*+[^\n].*', re.MULTILINE)
LINES_IN_QUOTES = re.compile(r'(?:^|[,;\t|])"[^"\n]*+\n[^"]*+"(?:$|[,;\t|])', re.MULTILINE)
FILLER = re.compile(r"[,;]{2,}")
UNSPLIT = re.compile(r'\t|\||::|\s;|;(?!\s)|,(?!\s)|^"|"$')
DECIMAL_COMMA = re.compile(r"(?<![\d.,:/])\d+,\d+(?![\d.,:/-])")


def read_delimited(text: str, separator: str | None) -> Cells:
    sample = _sample(text)
    splitter = Splitter(_likely_separator(sample) if separator is None else separator, sample)
    rows = collect((number, _without_filler(cells)) for number, cells in splitter.records(text))
    return Cells(rows, splitter.separator, notes=splitter.notes)


def _sample(text: str) -> list[str]:
    """The first lines, less any that are the start of a quoted text which goes on past them."""
    lines = [line[0][:LONGEST] for line in islice(FILLED_LINE.finditer(text), SAMPLED)]
    quotes = accumulate(line.count('"') for line in lines)
    closed = max((n for n, seen in enumerate(quotes, 1) if seen % 2 == 0), default=0)
    return lines[:closed] if len(lines) == SAMPLED and 2 * closed > SAMPLED else lines


def _without_filler(cells: list[str]) -> list[str]:
    """A spreadsheet that took the file for another kind pads lines with its own separator."""
    if cells and not any(cells[-2:-1]) and FILLER.fullmatch(cells[-1]):
        cells[-1] = ""
    return cells


def _likely_separator(sample: list[str]) -> str:
    """The one that gives rows of one width, with cells that look like whole values."""
    text = "\n".join(sample)
    body = "\n".join(sample[len(sample) // 3 :])
    present = [mark for mark in SEPARATORS if mark == SPACES or (mark and mark in text)]
    scores = {mark: _score(mark, sample) for mark in present}
    if "," in scores and len(DECIMAL_COMMA.findall(body)) > 0.8 * body.count(","):
        scores[","] /= 2
    if any(scores[mark] for mark in scores if mark != SPACES) and LINES_IN_QUOTES.search(text):
        scores[SPACES] = 0  # the lines of a quoted text are no rows
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else NONE


def _score(separator: str, sample: list[str]) -> float:
    records = Splitter(separator, sample).records("\n".join(sample))
    rows = [cells for _, cells in records if cells][-JUDGED:]
    body = rows[len(rows) // 3 :]
    widths = Counter(map(len, body))
    split = [times for width, times in widths.items() if width > 1]
    if 2 * sum(split) < len(body) or not split:
        return 0
    cells = [cell for row in body for cell in row[:JUDGED]]
    if separator == SPACES and len(widths) > 1 and 2 * sum(map(looks_numeric, cells)) <= len(cells):
        return 0  # the words of sentences
    if 1 in widths and separator in ",;" and words_per_text([row[0] for row in body]) > 2.5:
        return 0  # their punctuation
    regular = (max(split) + sum(split)) / (2 * len(body))
    if len(widths) > 1 and separator != "\t":  # a tab is never part of a value
        regular *= 0.6
    # A header is split as its rows are.
    top = rows[: len(rows) // 3]
    regular *= 1 + 0.1 * all(len(row) in widths for row in top)
    whole = sum(_wholeness(cell, separator) for cell in cells) / len(cells)
    # If rows run on in one cell, or quoted cells are cut, the clean cells count for little.
    if all(map(_holds_a_row, body)) or sum(c.count('"') % 2 for c in cells) > len(body):
        whole /= 2
    return regular * whole * PRIOR.get(separator, 1)


def _holds_a_row(cells: list[str]) -> bool:
    return any(cell.count(mark) > max(3, len(cells)) for cell in cells for mark in "|\t")


def _wholeness(cell: str, separator: str) -> float:
    if not cell:
        return 0.6
    if cell in MISSING_NUMBER or (looks_numeric(cell) and "\t" not in cell):
        return 1
    if separator == SPACES and cell.strip(",;|") != cell:
        return 0
    if cell.count('"') % 2:
        return 0.05  # half of a quoted cell
    aligned = "  " in cell and any(map(looks_numeric, cell.split()[:3]))
    return 0.3 if aligned or UNSPLIT.search(cell) else 0.9
