"""Guesses a table's target from the names, the places and the values of its columns."""

from collections.abc import Iterator

from mlviz.tables.roles import (
    is_category,
    is_constant,
    is_id,
    is_mostly_gaps,
    is_numbered,
    is_timestamp,
    is_year,
    name_words,
)
from mlviz.tables.table import Column, Table
from mlviz.training.spec import MOST_CLASSES

TARGET_WORDS = ("target", "label", "class", "outcome", "response", "species", "diagnosis")
GROUP_WORDS = ("kind", "category", "group", "y")
AMOUNT_WORDS = frozenset(("price", "cost", "charges", "sales", "profit", "salary", "score"))
TRAIT_WORDS = frozenset(("sex", "gender"))  # two-valued, and seldom what is asked for


def likely_target(table: Table) -> int | None:
    return next(_ranked(table, ()), None)


def likely_classes(table: Table, features: tuple[int, ...] = ()) -> int | None:
    ranked = (n for n in _ranked(table, features) if holds_classes(table, n))
    return next(ranked, None) if table.target is None else table.target


def likely_values(table: Table, features: tuple[int, ...] = ()) -> int | None:
    if table.target is not None:
        return table.target
    numeric = [n for n in _candidates(table, features) if table.columns[n].numbers is not None]
    named = [n for n in numeric if table.names[n].casefold() == "y"]
    first = numeric[:1] if _ends_in_names(table) else []
    likely = (*_declared(table, numeric), *named, *first, *numeric[::-1])
    return next(iter(likely), None)


def holds_classes(table: Table, position: int) -> bool:
    column = table.columns[position]
    if position == table.target or column.is_categorical:
        return True
    if column.numbers is None:
        return True if _is_named(column, TARGET_WORDS) else is_category(column, MOST_CLASSES)
    named = _is_named(column, ("label", "class")) and position != table.usual_target
    return named and column.is_whole and column.has_few(min(MOST_CLASSES, len(table.lines) - 1))


def _candidates(table: Table, features: tuple[int, ...]) -> list[int]:
    def could_be(n: int, column: Column) -> bool:
        if is_constant(column) or is_timestamp(column) or is_year(column):
            return False
        if column.numbers is None and _is_named(column, (*TARGET_WORDS, *GROUP_WORDS)):
            return column.has_few(MOST_CLASSES)
        values = column.numbers is not None or is_category(column, MOST_CLASSES)
        return values and not is_id(table, n) and not is_mostly_gaps(column)

    return [n for n, c in enumerate(table.columns) if n not in features and could_be(n, c)]


def _ranked(table: Table, features: tuple[int, ...]) -> Iterator[int]:
    """The likeliest first, with repeats."""
    columns, candidates = table.columns, _candidates(table, features)
    if not candidates:
        return
    classes = [n for n in candidates if holds_classes(table, n)]
    texts = [n for n in classes if columns[n].numbers is None]
    first, last = candidates[0], candidates[-1]
    yield from _declared(table, candidates)
    yield from (n for n in classes[::-1] if columns[n].name.casefold() in GROUP_WORDS)
    if AMOUNT_WORDS.intersection(name_words(columns[last].name)) and last not in texts:
        yield last

    if _ends_in_names(table) and last not in texts and not columns[last].has_few(2):
        yield first
    series = len(candidates) > 3 and _alike(columns[last], columns[candidates[-2]])
    series = series and not _alike(columns[first], columns[candidates[1]])
    if first in classes and (series or _ends_in_blank_pixels(table, first, last)):
        yield first  # a label before pixels or votes
    ends = [n for n in (last, first) if not TRAIT_WORDS.intersection(name_words(columns[n].name))]
    yield from (n for n in ends if n in classes and columns[n].has_few(2))
    yield from (n for n in ends[:1] if n == last and n in classes)
    if first in classes and first not in texts and is_numbered(table) and len(candidates) > 4:
        yield first
    if len(texts) > 1 and last not in classes:
        yield last  # an amount, which the categories explain
    yield from (n for n in ends if n in texts)
    yield from sorted(texts, key=lambda n: (not columns[n].has_few(2), -n))
    yield from (n for n in candidates if columns[n].name.casefold() == "y")
    yield last
    yield from (n for n in (first, *classes[::-1]) if columns[n].has_few(2) or n == first)


def _declared(table: Table, candidates: list[int]) -> list[int]:
    """Those that the format, their own names or the file's name point to."""
    named = [
        n for word in TARGET_WORDS for n in candidates[::-1] if _is_named(table.columns[n], (word,))
    ]
    titled = [n for n in candidates if _is_in_title(table.names[n], table.title)]
    custom = [n for n in candidates if n == table.usual_target]
    marked = [n for n in candidates if n == table.target]
    return [*marked, *named, *custom, *(titled if len(titled) == 1 else ())]


def _is_named(column: Column, words: tuple[str, ...]) -> bool:
    own = name_words(column.name)
    return (
        bool(own)
        and own[0].removesuffix("s") in [w.removesuffix("s") for w in words]
        and (own[1:] in ([], ["name"], ["label"], ["class"], ["value"], ["variable"]))
    )


def _is_in_title(name: str, title: str) -> bool:
    """As 'quality' is in 'winequality', and 'Survived' in 'survival'."""
    own, words = "".join(name_words(name)), name_words(title)
    if len(own) < 5:
        return len(own) > 2 and own in words
    stems = (word.startswith(own[: max(6, len(own) - 2)]) for word in words)
    return own in "".join(words) or any(stems)


def _ends_in_names(table: Table) -> bool:
    """A table that closes with what each row is called has usually opened with its target."""
    last = table.columns[-1]
    called = is_numbered(table) or "name" in name_words(last.name)
    return called and last.numbers is None and is_id(table, len(table.columns) - 1)


def _ends_in_blank_pixels(table: Table, first: int, last: int) -> bool:
    """The corner of a picture is nearly always 0, so it can pass for a rare class."""
    rest, numbers = table.columns[first + 1 :], table.columns[last].numbers
    return (
        is_numbered(table)
        and numbers is not None
        and (numbers == 0).mean() > 0.9
        and all(column.is_whole for column in rest)
        and any(map(is_constant, rest))
    )


def _alike(one: Column, other: Column) -> bool:
    if one.numbers is None or other.numbers is None or name_words(one.name) == ["column"]:
        few = one.has_few(20) and one.distinct == other.distinct
        return few or not (one.is_categorical or other.is_categorical)
    return name_words(one.name) == name_words(other.name)
