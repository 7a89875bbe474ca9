"""Named columns, and the choice of which become features, target and rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.data.points import Points


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    columns: tuple[NDArray[Any], ...]  # numbers or text
    target: int  # the column to predict unless told otherwise

    @classmethod
    def of(cls, points: Points, target_name: str = "class") -> "Table":
        if points.regression:
            return cls(points.column_names, tuple(points.X.T), points.X.shape[1] - 1)
        labels = np.array(points.class_names)[points.y]
        return cls((*points.feature_names, target_name), (*points.X.T, labels), points.X.shape[1])

    def find(self, column: str) -> int:
        """A column is a name, or a position from 1."""
        wanted = column.strip().casefold()
        for position, name in enumerate(self.names):
            if name.casefold() == wanted:
                return position
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.names):
            return int(wanted) - 1
        raise ValueError(f"There is no column {column!r}. The columns: {', '.join(self.names)}.")

    def is_numeric(self, column: int) -> bool:
        return self.columns[column].dtype.kind == "f"

    def numeric_features(self) -> list[int]:
        return [c for c in range(len(self.names)) if self.is_numeric(c) and c != self.target]

    def labels(self) -> list[Any]:
        """The target's distinct values, in the order of the classes of `points`."""
        return list(np.unique(self.columns[self.target]).tolist())

    def keeping(self, column: int, values: Sequence[str]) -> "Table":
        cells = self.columns[column]
        kept = np.zeros(len(cells), dtype=bool)
        for value in values:
            matches = cells == (_number(value) if self.is_numeric(column) else value.strip())
            if not matches.any():
                known = np.unique(cells)
                listed = ", ".join(map(str, known[:12])) + (", …" if len(known) > 12 else "")
                raise ValueError(f"No row has {self.names[column]} = {value!r}. It has: {listed}.")
            kept |= matches
        return replace(self, columns=tuple(column[kept] for column in self.columns))

    def points(self, features: Sequence[int], regression: bool = False) -> Points:
        for feature in (*features, *[self.target] * regression):
            if not self.is_numeric(feature):
                raise ValueError(f"The column {self.names[feature]!r} holds text, not numbers.")
        X = np.column_stack([self.columns[feature] for feature in features])
        names = tuple(self.names[feature] for feature in features)
        if regression:
            return Points.with_targets(X, self.columns[self.target], names, self.names[self.target])
        labels, y = np.unique(self.columns[self.target], return_inverse=True)
        return Points.of(X, y, names, tuple(map(str, labels)))


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError(f"{text!r} is not a number, and that column holds numbers.") from None
