"""Each kind of data as rows of text that can be typed into. An edit returns new data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.arrays import Bools, Floats
from mlviz.data.corpus import Corpus
from mlviz.data.features import Feature, features_of
from mlviz.data.matrix import Matrix
from mlviz.data.points import DRAWABLE_CLASSES, Points
from mlviz.data.ratings import Ratings, read_tags
from mlviz.data.typed import typed_number, typed_parts


def _typed(feature: Feature, text: str) -> Floats:
    number = feature.position_of(text.strip()) if feature.values else typed_number(text)
    return feature.written(np.array([number]))


def _put(values: tuple[Any, ...], position: int, value: Any) -> tuple[Any, ...]:
    return *values[:position], value, *values[position + 1 :]


def _placed(names: tuple[Any, ...], text: str) -> tuple[tuple[Any, ...], int]:
    """The names with this one among them, and its position."""
    if not text.strip():
        raise ValueError("A name cannot be empty, so nothing was changed.")
    known = list(map(str, names))
    return (names, known.index(text)) if text in known else ((*names, text), len(names))


def _with_class(points: Points, text: str) -> tuple[Points, int]:
    """A new name takes over the colour and the key of a letter that no point has."""
    names, text = points.class_names, text.strip()
    if text not in names and text.upper() in set(names) & set(DRAWABLE_CLASSES):
        text = text.upper()
    spare = [k for k, name in enumerate(names) if name in DRAWABLE_CLASSES and k not in points.y]
    if text and text not in names and spare:
        names = _put(names, spare[0], text)
    names, label = _placed(names, text)
    return replace(points, class_names=names), label


class Sheet:
    data: Any

    def header(self) -> tuple[str, ...]:
        raise NotImplementedError

    def cell(self, row: int, column: int) -> str | float:
        raise NotImplementedError

    def is_filled(self, row: int, column: int) -> bool:
        """It was a gap in the table."""
        return False

    def with_cell(self, row: int, column: int, text: str) -> Any:
        """Raises ValueError to refuse the text."""
        raise NotImplementedError

    def number_columns(self) -> Sequence[int]:
        return range(0)

    def required_columns(self) -> Sequence[int]:
        """Those that a new row cannot do without."""
        return self.number_columns()

    def cells_in(self, text: str) -> list[str]:
        """A new row's first cell may hold the others too."""
        return [text]

    def with_row(self, cells: Sequence[str]) -> Any:
        """One more, from a text for each column. Raises ValueError to refuse them."""
        raise NotImplementedError

    def without(self, rows: Bools) -> Any:
        return self.data.without(rows)

    def id(self, row: int) -> int:
        """What lights up with the row."""
        return row


@dataclass
class PointsSheet(Sheet):
    data: Points

    @cached_property
    def _features(self) -> tuple[Feature, ...]:
        """With a number to predict as the last."""
        return features_of(self.data.column_names, self.data.categories)

    def header(self) -> tuple[str, ...]:
        return tuple(each.name for each in self._features) + ("class",) * (not self.data.regression)

    def cell(self, row: int, column: int) -> str | float:
        points = self.data
        if column == len(self._features):
            return points.class_names[int(points.y[row])]
        feature = self._features[column]
        number = float(feature.read(points.X[row : row + 1])[0])
        return feature.values[int(number)] if feature.values else number

    def is_filled(self, row: int, column: int) -> bool:
        name = self._features[column].name if column < len(self._features) else ""
        return name in self.data.gaps and self.id(row) in self.data.gaps[name]

    def with_cell(self, row: int, column: int, text: str) -> Points:
        points = self.data
        if column == len(self._features):
            points, label = _with_class(points, text)
            return points.relabelled(points.ids == self.id(row), label)
        X, feature = points.X.copy(), self._features[column]
        X[row, feature.columns] = _typed(feature, text)
        return points.edited(X)

    def number_columns(self) -> Sequence[int]:
        return [n for n, feature in enumerate(self._features) if not feature.values]

    def required_columns(self) -> Sequence[int]:
        return range(len(self._features))

    def cells_in(self, text: str) -> list[str]:
        return typed_parts(text, len(self.header()))

    def with_row(self, cells: Sequence[str]) -> Points:
        """With no class, it has that of the row above."""
        points, width = self.data, len(self._features)
        label = int(points.y[-1]) if len(points) else 0
        if any(cells[width:]):
            points, label = _with_class(points, cells[width])
        return points.with_rows(np.hstack(list(map(_typed, self._features, cells))), label)

    def id(self, row: int) -> int:
        return int(self.data.ids[row])


@dataclass
class CorpusSheet(Sheet):
    data: Corpus

    def header(self) -> tuple[str, ...]:
        return "label", "text"

    def cell(self, row: int, column: int) -> str:
        label = int(self.data.y[row])
        return (
            self.data.texts[row] if column else self.data.class_names[label] if label >= 0 else ""
        )

    def with_cell(self, row: int, column: int, text: str) -> Corpus:
        corpus = self.data
        if column:
            return replace(corpus, texts=_put(corpus.texts, row, text))
        return Corpus.of(corpus.title, corpus.texts, _put(corpus.labels, row, text.strip()))

    def required_columns(self) -> Sequence[int]:
        return range(1, 2)

    def with_row(self, cells: Sequence[str]) -> Corpus:
        corpus, (label, text) = self.data, cells
        return Corpus.of(corpus.title, (*corpus.texts, text), (*corpus.labels, label))

    def without(self, rows: Bools) -> Corpus:
        kept, texts, labels = np.flatnonzero(~rows).tolist(), self.data.texts, self.data.labels
        return Corpus.of(
            self.data.title, *(tuple(part[n] for n in kept) for part in (texts, labels))
        )


@dataclass
class RatingsSheet(Sheet):
    data: Ratings

    def header(self) -> tuple[str, ...]:
        return "user", "item", "rating", "item's features"

    def cell(self, row: int, column: int) -> str | float:
        ratings = self.data
        user, item = int(ratings.user[row]), int(ratings.item[row])
        names = str(ratings.users[user]), str(ratings.items[item])
        return (*names, float(ratings.value[row]), ", ".join(ratings.tags[item]))[column]

    def with_cell(self, row: int, column: int, text: str) -> Ratings:
        ratings, here = self.data, np.arange(len(self.data)) == row
        if column == 0:
            users, user = _placed(ratings.users, text)
            return replace(ratings, users=users, user=np.where(here, user, ratings.user))
        if column == 1:
            items, item = _placed(ratings.items, text)
            tags = (*ratings.tags, ())[: len(items)]
            return replace(ratings, items=items, tags=tags, item=np.where(here, item, ratings.item))
        if column == 2:
            return replace(ratings, value=np.where(here, typed_number(text), ratings.value))
        return replace(ratings, tags=_put(ratings.tags, int(ratings.item[row]), read_tags(text)))

    def number_columns(self) -> Sequence[int]:
        return range(2, 3)

    def required_columns(self) -> Sequence[int]:
        return range(3)

    def cells_in(self, text: str) -> list[str]:
        """Only at commas, since a name may have spaces."""
        *names, rest = text.split(",", 2)
        rating_and_tags = re.split(r"(?<!\d),|,(?!\d)", rest, maxsplit=1)  # 4,5 is one number
        return [*names, *rating_and_tags] if len(names) == 2 else [text]

    def with_row(self, cells: Sequence[str]) -> Ratings:
        """A pair that has a rating already gets this one in its place."""
        ratings = self.data
        users, user = _placed(ratings.users, cells[0])
        items, item = _placed(ratings.items, cells[1])
        tags = (*ratings.tags, ())[: len(items)]
        tags = _put(tags, item, read_tags(cells[3]) or tags[item])
        ratings = replace(ratings, users=users, items=items, tags=tags)
        return ratings.rated(user, item, typed_number(cells[2]))

    def id(self, row: int) -> int:
        return int(self.data.user[row])


@dataclass
class MatrixSheet(Sheet):
    data: Matrix

    def header(self) -> tuple[str, ...]:
        return tuple(str(column + 1) for column in range(self.data.values.shape[1]))

    def cell(self, row: int, column: int) -> float:
        return float(self.data.values[row, column])

    def with_cell(self, row: int, column: int, text: str) -> Matrix:
        return self.data.with_entry(row, column, typed_number(text))

    def number_columns(self) -> Sequence[int]:
        return range(self.data.values.shape[1])

    def cells_in(self, text: str) -> list[str]:
        return typed_parts(text, len(self.header()))

    def with_row(self, cells: Sequence[str]) -> Matrix:
        row = list(map(typed_number, cells))
        return replace(self.data, values=np.vstack([self.data.values, row]))

    def without(self, rows: Bools) -> Matrix:
        return replace(self.data, values=self.data.values[~rows])


SHEETS: dict[type, Any] = {
    Points: PointsSheet,
    Corpus: CorpusSheet,
    Ratings: RatingsSheet,
    Matrix: MatrixSheet,
}
