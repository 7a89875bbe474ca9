"""Features as a table gives them. A category is one feature, held as one-hot columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mlviz.arrays import Floats, Ints

MOST_VALUES = 100


@dataclass(frozen=True)
class Feature:
    name: str
    first: int  # of its columns
    values: tuple[str, ...] = ()  # of a category, in sort order; a number has none

    @property
    def held(self) -> tuple[str, ...]:
        """The values that have a 0/1 column. Of two, the second is enough."""
        return self.values[len(self.values) == 2 :]

    @property
    def columns(self) -> slice:
        return slice(self.first, self.first + max(len(self.held), 1))

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(f"{self.name} is {value}" for value in self.held) or (self.name,)

    def read(self, rows: Floats) -> Floats:
        """Each row's number, or the position of its value. A blend reads as its largest part."""
        if not self.values:
            return rows[:, self.first]
        if len(self.values) == 2:
            return (rows[:, self.first] > 0.5).astype(float)
        return np.asarray(rows[:, self.columns].argmax(axis=1), dtype=float)

    def written(self, numbers: Floats | Ints) -> Floats:
        """Its columns. For a category, each number is rounded to the position of a value."""
        if not self.values:
            return np.asarray(numbers, dtype=float)[:, None]
        positions = np.clip(np.round(numbers), 0, len(self.values) - 1)
        held = np.arange(len(self.values))[len(self.values) - len(self.held) :]
        return np.asarray(positions[:, None] == held, dtype=float)

    def typical(self, rows: Floats) -> float:
        """The median, or the position of the commonest value."""
        numbers = self.read(rows)
        return float(
            np.bincount(numbers.astype(int)).argmax() if self.values else np.median(numbers)
        )

    def position_of(self, text: str) -> int:
        """Raises ValueError for a value that it does not have."""
        for spelt in (str, str.casefold):
            if spelt(text) in (values := [spelt(value) for value in self.values]):
                return values.index(spelt(text))
        known = ", ".join(self.values[:12]) + ", …" * (len(self.values) > 12)
        raise ValueError(f"{self.name} has no value {text!r}. It has: {known}.")


def features_of(names: Sequence[str], categories: Sequence[Feature]) -> tuple[Feature, ...]:
    """Every column that is not a category's is a number."""
    starting, found, column = {each.first: each for each in categories}, list[Feature](), 0
    while column < len(names):
        found.append(starting.get(column) or Feature(names[column], column))
        column = found[-1].columns.stop
    return tuple(found)


def in_a_row(named: Sequence[tuple[str, Sequence[str]]]) -> tuple[Feature, ...]:
    """Features from each one's name and values, with their columns side by side."""
    found: list[Feature] = []
    for name, values in named:
        if len(values) > MOST_VALUES:
            raise ValueError(
                f"{name!r} holds {len(values):,} different texts, and a feature may have "
                f"{MOST_VALUES}. It looks like names, so leave it out."
            )
        found.append(Feature(name, found[-1].columns.stop if found else 0, tuple(values)))
    return tuple(found)


def one_hot(features: Sequence[Feature], numbers: Sequence[Floats | Ints]) -> Floats:
    return np.hstack([each.written(own) for each, own in zip(features, numbers, strict=True)])


def snapped(rows: Floats, categories: Sequence[Feature]) -> Floats:
    """With one value of each category in every row."""
    if categories:
        rows = rows.copy()
    for each in categories:
        rows[:, each.columns] = each.written(each.read(rows))
    return rows
