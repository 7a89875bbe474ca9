"""Which columns and rows of a table become an algorithm's data."""

import unicodedata
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.corpus import Corpus
from mlviz.data.features import Feature, in_a_row, one_hot
from mlviz.data.inputs import as_ratings
from mlviz.data.kinds import Kind
from mlviz.data.matrix import Matrix
from mlviz.data.points import Points
from mlviz.data.ratings import Ratings
from mlviz.immutable import immutable
from mlviz.scene.words import count
from mlviz.tables.cells import MOST_COLUMNS
from mlviz.tables.numbers import readings
from mlviz.tables.table import Column, Table, listed

MOST_VALUES = 5 * 10**7
TEXTS = ("texts", "labelled texts")


@immutable
class Choice:
    kind: Kind
    features: tuple[int, ...]
    target: int | None
    keep: tuple[tuple[int, tuple[str, ...]], ...] = ()  # a column, and the values wanted in it
    skip_words: bool = False  # rows with a word in a column of numbers
    fill_gaps: bool = False  # in the features of points, in place of skipping their rows


@immutable(eq=False)
class Taken:
    data: Points | Corpus | Ratings | Matrix
    labels: NDArray[Any] | None  # the classes, as the table gives them
    features: tuple[str, ...]
    skipped: int
    notes: tuple[str, ...]


def take(table: Table, choice: Choice, title: str) -> Taken:
    """Raises ValueError, naming the cause and the row, if the choice cannot be read."""
    _check_roles(table, choice)
    kind, notes = choice.kind, list(table.notes)
    features = [table.columns[n] for n in choice.features]
    target = None if choice.target is None else table.columns[choice.target]
    chosen = [*features[: 2 if kind == "ratings" else None], *filter(None, [target])]
    measured = [] if kind in (*TEXTS, "ratings") else features
    measured = measured + [c for c in [target] if c and kind in ("values", "ratings")]
    wanted = np.ones(len(table.lines), dtype=bool)
    for position, values in choice.keep:
        wanted &= _matching(table.columns[position], values)
    if choice.fill_gaps and kind in ("classes", "values", "points"):
        chosen = chosen[len(features) :]
    rows = wanted & ~_unusable(table, wanted, chosen, measured, choice.skip_words, notes)
    kept, names = np.flatnonzero(rows), tuple(column.name for column in features)
    notes += [note for column in measured for note in column.notes]
    labels, y = None, np.zeros(len(kept), dtype=int)
    if target and kind not in ("values", "ratings", "matrix"):
        labels, y = _categories(target, kept, table, notes)
    class_names = () if labels is None else tuple(map(str, labels.tolist()))

    data: Points | Corpus | Ratings | Matrix
    if kind in TEXTS:
        texts = tuple(features[0].texts[n] for n in kept.tolist())
        data = Corpus(title, texts, y - (labels is None), class_names)
    elif kind == "ratings":
        assert target is not None
        user, item, *tags = ([column.texts[n] for n in kept.tolist()] for column in features)
        given = zip(user, item, _numbers(target)[kept].tolist(), *tags, strict=True)
        data = replace(as_ratings(list(given)), title=title)
    else:
        X, given_features = _feature_matrix(features, kept, table, notes)
        shown = tuple(name for each in given_features for name in each.column_names)
        names = tuple(
            name
            for each in given_features
            for name in [f"{each.name}={value}" for value in each.held] or [each.name]
        )
        if kind == "matrix":
            data = Matrix(title, X)
        else:
            if kind == "values" and target:
                data = Points.with_targets(X, _numbers(target)[kept], shown, target.name)
            else:
                data = Points.of(X, y, shown, class_names)
            data = _with_gaps(data.with_categories(given_features), features, kept, notes)
    return Taken(data, labels, names, int((wanted & ~rows).sum()) + table.left_out, tuple(notes))


def _check_roles(table: Table, choice: Choice) -> None:
    columns = f"The columns: {listed(table.names, 60)}."
    if choice.target is None and choice.kind in ("classes", "values", "labelled texts", "ratings"):
        raise ValueError(f"Choose the target, the column to predict. {columns}")
    if choice.target in choice.features:
        raise ValueError(f"{table.names[choice.target]!r} cannot be both a feature and the target.")
    if choice.kind in TEXTS and len(choice.features) != 1:
        raise ValueError(f"Choose one feature: the column that holds the text. {columns}")
    if choice.kind == "ratings" and len(choice.features) not in (2, 3):
        raise ValueError(f"Choose two features: the user and then the item. {columns}")
    if not choice.features:
        raise ValueError(f"No column of numbers is left to be a feature, so choose one. {columns}")


def _matching(column: Column, values: tuple[str, ...]) -> Bools:
    texts, found = np.array(column.texts, dtype=object), np.zeros(len(column.texts), dtype=bool)
    for value in values:
        matches, number = texts == value.strip(), readings(value.strip()).point
        if column.numbers is not None and number is not None:
            matches |= column.numbers == number
        if not matches.any():
            raise ValueError(
                f"No row has {column.name} = {value!r}. It has: {listed(column.distinct)}."
            )
        found |= matches
    return found


def _unusable(
    table: Table,
    wanted: Bools,
    chosen: list[Column],
    measured: list[Column],
    skip_words: bool,
    notes: list[str],
) -> Bools:
    unusable = np.zeros(len(wanted), dtype=bool)
    for column in chosen:
        unusable |= wanted & column.missing
    if unusable.any():
        gaps = [column.name for column in chosen if (wanted & column.missing).any()]
        lines = listed([str(line) for line in table.lines[unusable][:9]], 8).replace(
            ", …", " and more"
        )
        notes.append(
            f"Skipped {count(int(unusable.sum()), 'row')} with a gap in {listed(gaps, 4)}: {lines}."
        )
    for column in measured:
        if len(words := np.flatnonzero(wanted & ~unusable & column.words)):
            line, word = table.lines[words[0]], column.texts[words[0]][:40]
            cause = f"Row {line:,} has {word!r} in {column.name!r}"
            if not skip_words:
                raise ValueError(
                    f"{cause}, which otherwise holds numbers. Correct it, or write NA."
                )
            notes.append(f"{cause}. Skipped {count(len(words), 'row')} like that.")
            unusable[words] = True
    if not (wanted & ~unusable).any():
        raise ValueError(f"No row is left. {notes[-1] if unusable.any() else 'None is kept.'}")
    return unusable


def _numbers(column: Column) -> Floats:
    if column.numbers is None:
        raise ValueError(
            f"The target {column.name!r} holds text, not numbers: {listed(column.distinct, 3)}."
        )
    return column.numbers


def _categories(
    column: Column, kept: Ints, table: Table, notes: list[str]
) -> tuple[NDArray[Any], Ints]:
    """The distinct values in sort order, and each row's position among them."""
    if column.numbers is not None and not column.words[kept].any():
        values = column.numbers[kept]
        whole = column.is_whole and np.abs(values).max() < 2**53
        return np.unique(values.astype(int) if whole else values, return_inverse=True)
    texts = [column.texts[n] for n in kept.tolist()]
    if column.numbers is not None:
        row = kept[column.words[kept].argmax()]
        notes.append(
            f"Row {table.lines[row]:,} has {column.texts[row]!r} among the numbers in "
            f"{column.name!r}. It counts as a class."
        )
    spellings: dict[str, str] = {}
    for text in dict.fromkeys(texts):
        plain = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        if (other := spellings.setdefault(plain, text)) != text:
            line = table.lines[kept[texts.index(text)]]
            how = "case" if text.casefold() == other.casefold() else "how it is typed"
            notes.append(
                f"{text!r} in row {line:,} differs from {other!r} only in {how}. They count as two."
            )
            break
    position = {text: k for k, text in enumerate(sorted(set(texts)))}
    return np.array(list(position), dtype=object), np.array([position[text] for text in texts])


def _feature_matrix(
    columns: list[Column], kept: Ints, table: Table, notes: list[str]
) -> tuple[Floats, tuple[Feature, ...]]:
    """A gap holds the median or the commonest value, until the training rows are known."""
    numbers, named = list[Floats](), list[tuple[str, list[str]]]()
    for column in columns:
        if not (known := ~column.missing[kept]).any():
            raise ValueError(
                f"{column.name!r} has no value to fill its gaps with, so leave it out."
            )
        if column.numbers is not None:
            values, given = [], column.numbers[kept[known]]
        else:
            distinct, given = _categories(column, kept[known], table, notes)
            values = distinct.tolist()
        own = np.empty(len(kept))
        own[known] = given
        if not known.all():
            own[~known] = np.bincount(given).argmax() if values else np.median(given)
        numbers.append(own)
        named.append((column.name, values))
    features = in_a_row(named)
    for feature in features:
        width = feature.columns.stop
        if feature.values and (width > MOST_COLUMNS or width * len(kept) > MOST_VALUES):
            raise ValueError(f"As 0/1 columns, {feature.name!r} takes the table past its limits.")
    return one_hot(features, numbers), features


def _with_gaps(points: Points, columns: list[Column], kept: Ints, notes: list[str]) -> Points:
    gaps = {c.name: np.flatnonzero(c.missing[kept]) for c in columns if c.missing[kept].any()}
    if not gaps:
        return points
    where = listed([f"{len(ids):,} in {name}" for name, ids in gaps.items()], 6)
    total = count(sum(map(len, gaps.values())), "gap")
    notes.append(f"Filled {total} ({where}) with the training rows' median or commonest value.")
    return replace(points, gaps=gaps)
