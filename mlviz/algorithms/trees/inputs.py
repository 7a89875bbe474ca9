"""The features that a tree splits on: the data's columns, or natively its features as given."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mlviz.algorithms.trees.tree import NONE
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.features import Feature
from mlviz.data.sample import Sample

LONGEST_NAME = 28


def shortened(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"


@dataclass(frozen=True, eq=False)
class Inputs:
    data: Sample
    native: bool  # there are categories, and each is one feature

    def of(self, X: Floats) -> Floats:
        """Rows in the model's units, as the tree reads them."""
        return self.data.coded(X) if self.native else X

    @cached_property
    def X(self) -> Floats:
        X = self.of(self.data.X)
        X.setflags(write=False)
        return X

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        if self.native:
            return self.data.given_features
        return tuple(Feature(name, n) for n, name in enumerate(self.data.feature_names))

    @cached_property
    def columns(self) -> Ints:
        """Each feature's first column in the data."""
        return np.array([feature.first for feature in self.features])

    @cached_property
    def is_category(self) -> Bools:
        return np.array([bool(feature.values) for feature in self.features])

    @cached_property
    def is_one_hot(self) -> Bools:
        """Whether each feature is the 0/1 column of a category's value."""
        found = np.zeros(len(self.features), dtype=bool)
        for category in () if self.native else self.data.points.categories:
            found[category.columns] = True
        return found

    @cached_property
    def directions(self) -> Ints:
        """For each feature, 0 if it runs across the canvas, 1 if up, and otherwise NONE."""
        across, up = self.data.points.plane.axes or (None, None)
        return np.where(self.columns == across, 0, np.where(self.columns == up, 1, NONE))

    def has_thresholds(self, feature: int) -> bool:
        return not (self.is_category[feature] or self.is_one_hot[feature])

    def name(self, feature: int) -> str:
        name = self.features[feature].name
        if self.is_one_hot[feature]:  # the value is what tells it from the next column
            return " is ".join(map(shortened, name.rsplit(" is ", 1)))
        return shortened(name)

    def in_user_units(self, feature: int | Ints, threshold: float | Floats) -> Floats:
        scaler, column = self.data.scaler, self.columns[feature]
        return np.asarray(threshold * scaler.scale[column] + scaler.shift[column])


def is_native(data: Sample, params: object) -> bool:
    """Only the decision tree and the forest have the setting."""
    return getattr(params, "categorical", "") == "native" and bool(data.points.categories)


def inputs_of(data: Sample, params: object = None) -> Inputs:
    return _shared(data, is_native(data, params))


_shared = lru_cache(maxsize=4)(Inputs)
