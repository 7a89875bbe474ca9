"""What a table is probably for, and which columns are its features, as the preview opens it."""

from dataclasses import replace

from mlviz.data.features import MOST_VALUES
from mlviz.data.kinds import Kind
from mlviz.tables.choice import TEXTS, Choice
from mlviz.tables.roles import (
    LONGEST_CATEGORY,
    is_category,
    is_id,
    is_mostly_gaps,
    is_numbered,
    is_timestamp,
    name_words,
)
from mlviz.tables.table import Table, words_per_text
from mlviz.tables.targets import holds_classes, likely_classes, likely_target, likely_values


def likely_kind(table: Table, wanted: Kind) -> Kind:
    """What the table seems to be for. Where it could be several things, what is wanted."""
    numeric = table.numeric_features(None)
    if len(table.columns) >= 3 and numeric and (wanted == "ratings" or _holds_ratings(table)):
        return "ratings"
    categories = category_features(table, None, MOST_VALUES)
    # Beside several categories, a few words are a name or a longer category.
    least = LONGEST_CATEGORY if len(categories) > 2 else 0
    prose = any(c.is_prose and words_per_text(c.texts) > least for c in table.columns)
    if (prose and (len(numeric) < 2 or wanted in TEXTS)) or (not numeric and len(categories) < 2):
        return "texts" if likely_classes(table) is None else "labelled texts"
    if wanted == "values" and len(numeric) > 1:
        return wanted
    target = likely_target(table)
    if target is None or not (set(numeric + categories) - {target}):
        return "points"
    if holds_classes(table, target):
        return "classes"
    return "points" if wanted == "points" else "values"


def likely_choice(table: Table, kind: Kind) -> Choice:
    if kind in ("classes", "labelled texts"):
        target = likely_classes(table)
    elif kind == "ratings":
        target = rating_column(table)
    else:
        target = likely_values(table) if kind == "values" else table.target
    features = usual_features(table, kind, target)
    if kind not in (*TEXTS, "ratings", "matrix"):
        labels = likely_classes(table) if kind == "points" else target
        useful = [
            n
            for n in sorted({*features, *category_features(table, labels)})
            if not (is_id(table, n) or is_timestamp(table.columns[n]))
            and not is_mostly_gaps(table.columns[n])
        ]
        features = tuple(useful) or features
    choice = Choice(kind, features, target)
    return replace(choice, features=without_words(table, choice))


def usual_features(table: Table, kind: Kind, target: int | None) -> tuple[int, ...]:
    """The columns of numbers or, if there are none, the categories."""
    if kind in TEXTS:
        return _text_column(table, target)
    if kind == "ratings":
        others = [n for n in range(len(table.columns)) if n != target]
        return (*others[:2], *(n for n in others[2:3] if table.columns[n].numbers is None))
    return tuple(table.numeric_features(target) or category_features(table, target, MOST_VALUES))


def category_features(table: Table, target: int | None, most: int = 20) -> list[int]:
    return [
        n
        for n, column in enumerate(table.columns)
        if n != target
        and is_category(column, most)
        and not is_id(table, n)
        and name_words(column.name) != ["name"]
    ]


def rating_column(table: Table) -> int | None:
    named = (n for n, name in enumerate(table.names) if "rating" in name.casefold())
    return next(named, 2 if len(table.columns) > 2 else None)


def without_words(table: Table, choice: Choice) -> tuple[int, ...]:
    """The features, less columns of numbers that hold some words, unless none would be left."""
    if choice.kind in (*TEXTS, "ratings"):
        return choice.features
    return tuple(n for n in choice.features if not table.columns[n].words.any()) or choice.features


def words_notes(table: Table, choice: Choice) -> tuple[str, ...]:
    """Says why each such column is not a feature."""
    unused = [
        table.columns[n] for n in table.numeric_features(choice.target) if n not in choice.features
    ]
    return tuple(
        f"Row {table.lines[row]:,} has {column.texts[row][:40]!r} in {column.name!r}, which "
        "otherwise holds numbers, so that column is left out."
        for column in ([] if choice.kind in (*TEXTS, "ratings") else unused)
        for row in column.words.nonzero()[0][:1]
    )


def _text_column(table: Table, target: int | None) -> tuple[int, ...]:
    others = [n for n in range(len(table.columns)) if n != target]
    return tuple(sorted(others, key=lambda n: -sum(map(len, table.columns[n].texts[:200])))[:1])


def _holds_ratings(table: Table) -> bool:
    names = [name.casefold() for name in table.names]
    if not is_numbered(table):
        return "user" in names[0] and any("rating" in name for name in names)
    user, item, rating, *rest = table.columns
    ids = all(c.is_whole or c.numbers is None for c in (user, item))
    stamped = len(rest) == 1 and is_timestamp(rest[0])
    named = not rest and "rating" in table.title.casefold()
    return ids and rating.numbers is not None and rating.has_few(20) and (stamped or named)
