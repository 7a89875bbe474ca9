"""Tells ids, timestamps, categories and documents from their names and values."""

import re

import numpy as np

from mlviz.tables.numbers import MISSING_NUMBER, MISSING_TEXT
from mlviz.tables.table import Column, Table, words_per_text

TIME_NAME = re.compile(r"(.* )?(time ?stamp|date ?time|date)|(created|updated) (at|on)")
DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\w{1,3}[-/.]\d{2,4}|\d\d?:\d\d)\b.*")
UNIX_SECONDS = 6e8, 2.5e9  # from 1989 to 2049
LONGEST_CATEGORY = 5  # words


def name_words(name: str) -> list[str]:
    """'PlayTennis' and 'play_tennis' have the same."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_numbered(table: Table) -> bool:
    """Whether the columns have no names of their own."""
    return table.names[0] == "column 1" and not table.header


def is_constant(column: Column) -> bool:
    return len(set(column.texts[:100])) < 20 and len(column.distinct) < 2


def is_timestamp(column: Column) -> bool:
    name = " ".join(name_words(column.name))
    if TIME_NAME.fullmatch(name):
        return True
    if column.numbers is None:
        given = [text for text in column.texts[:50] if text not in MISSING_TEXT]
        return bool(given) and all(map(DATE.fullmatch, given))
    low, high = UNIX_SECONDS
    unnamed = name in ("column", "time", "t", "ts")
    return unnamed and any(_within(column, low * unit, high * unit) for unit in (1, 1000))


def is_year(column: Column) -> bool:
    return "year" in name_words(column.name) and column.is_whole and _within(column, 1800, 2100)


def _within(column: Column, low: float, high: float) -> bool:
    return (
        column.numbers is not None and not ((column.numbers < low) | (column.numbers > high)).any()
    )


def is_id(table: Table, position: int) -> bool:
    """A row's number, code or name."""
    column = table.columns[position]
    if name_words(column.name)[-1:] == ["id"] and not column.has_few(2):
        return True
    if column.numbers is None:
        return 2 * len(column.distinct) > max(4, len(table.lines)) and not is_category(column)
    long_codes = (
        position == 0
        and is_numbered(table)
        and len(table.columns) > 3
        and column.is_whole
        and np.nanmedian(column.numbers) > 10**4
        and len(column.distinct) > 0.9 * len(table.lines)
        and table.columns[1].is_categorical
    )
    return bool(long_codes) or (
        _counts_or_is_named(column, position) and table.is_counter(position)
    )


def _counts_or_is_named(column: Column, position: int) -> bool:
    first = [text for text in column.texts[:50] if text not in MISSING_NUMBER]
    return position == 0 or len(set(first)) == len(first)


def is_category(column: Column, most: int = 20) -> bool:
    """Short texts that repeat."""
    rows = len(column.texts)
    return (
        column.numbers is None
        and column.has_few(min(most, max(2, rows // 2, min(4, rows - 1))))
        and words_per_text(column.distinct) <= LONGEST_CATEGORY
        and not is_timestamp(column)
    )


def is_mostly_gaps(column: Column) -> bool:
    return bool(column.missing.mean() > 0.5)
