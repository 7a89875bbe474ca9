"""Which features naive Bayes counts, and which get Gaussians."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mlviz.algorithms.bayes.naive.params import Params
from mlviz.arrays import Floats, Ints
from mlviz.data.features import Feature
from mlviz.data.sample import Sample


@dataclass(frozen=True)
class Columns:
    data: Sample
    categories: tuple[Feature, ...]

    @classmethod
    def of(cls, data: Sample, params: Params) -> "Columns":
        return cls(data, data.points.categories if params.categorical == "native" else ())

    @cached_property
    def numeric(self) -> Ints:
        counted = [n for each in self.categories for n in range(each.first, each.columns.stop)]
        return np.delete(np.arange(self.data.X.shape[1]), counted)

    @property
    def names(self) -> tuple[str, ...]:
        """Of the numeric columns."""
        return tuple(self.data.feature_names[n] for n in self.numeric)

    @property
    def values(self) -> tuple[str, ...]:
        """Every value of every category, in one list."""
        return tuple(f"{each.name} = {value}" for each in self.categories for value in each.values)

    @property
    def sizes(self) -> Ints:
        """For each in that list, how many values its category has."""
        return np.array([len(each.values) for each in self.categories for _ in each.values])

    def numbers_of(self, X: Floats) -> Floats:
        return X[:, self.numeric] if self.categories else X

    def values_of(self, X: Floats) -> Ints:
        """For each row and category, its value's position in the list of all values."""
        given = self.data.scaler.to_user(X)
        starts = np.cumsum([0, *(len(each.values) for each in self.categories[:-1])])
        return np.asarray(np.column_stack([c.read(given) for c in self.categories]) + starts, int)
