"""Labelled points. An edit returns a new set, so a run never sees its data change."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.features import Feature, features_of, snapped
from mlviz.data.plane import Plane

DRAWABLE_CLASSES = tuple("ABCDEFGH")


def _no_ids() -> Ints:
    return np.zeros(0, dtype=int)


@dataclass(frozen=True, eq=False)
class Points:
    X: Floats  # in regression, the last column is the target
    y: Ints  # positions in class_names
    ids: Ints  # ascending; a point keeps its id through every edit
    next_id: int
    column_names: tuple[str, ...]
    class_names: tuple[str, ...]
    plane: Plane
    regression: bool = False
    image_shape: tuple[int, int] | None = None  # if each row is a picture's pixels
    # The points that the user has put in one set, ascending. The random split decides the rest.
    training_ids: Ints = field(default_factory=_no_ids)
    test_ids: Ints = field(default_factory=_no_ids)
    categories: tuple[Feature, ...] = ()  # the features that are held as one-hot columns
    # By a feature's name, the ids of the rows with a gap in it. See gaps.py.
    gaps: Mapping[str, Ints] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        X: Floats,
        y: Ints,
        feature_names: tuple[str, ...] = (),
        class_names: tuple[str, ...] = (),
    ) -> "Points":
        """Names that are not given are made up, so that every drawable class has one."""
        names = feature_names or _made_up_names(X)
        spare = tuple(name for name in DRAWABLE_CLASSES if name not in class_names)
        classes = class_names + spare[: max(0, len(DRAWABLE_CLASSES) - len(class_names))]
        plane = Plane.of_axes(X, names, (0, 1 if len(names) > 1 else None))
        return cls(X, y, np.arange(len(X)), len(X), names, classes, plane)

    @classmethod
    def with_targets(
        cls, X: Floats, targets: Floats, feature_names: tuple[str, ...] = (), target_name: str = "y"
    ) -> "Points":
        names = (*(feature_names or _made_up_names(X)), target_name)
        rows, y = np.column_stack([X, targets]), np.zeros(len(X), dtype=int)
        plane = Plane.of_axes(rows, names, (0, X.shape[1]))
        return cls(rows, y, np.arange(len(X)), len(X), names, (target_name,), plane, True)

    def with_categories(self, features: Sequence[Feature]) -> "Points":
        """Seen on its first two features, whatever their kind."""
        categories = tuple(feature for feature in features if feature.values)
        if not categories:
            return self
        second = features[1].first if len(features) > 1 else None
        axes = 0, self.X.shape[1] - 1 if self.regression else second
        plane = Plane.of_axes(self.X, self.column_names, axes, categories)
        return replace(self, categories=categories, plane=plane)

    @cached_property
    def given_features(self) -> tuple[Feature, ...]:
        """As the table has them: a category is one."""
        return features_of(self.feature_names, self.categories)

    @property
    def has_numbers(self) -> bool:
        return len(self.categories) < len(self.given_features)

    def gaps_in(self, feature: Feature) -> Bools:
        return np.isin(self.ids, self.gaps.get(feature.name, ()))

    def edited(self, X: Floats) -> "Points":
        """With other values in the same rows. A gap that is given a value is a gap no more."""
        X = snapped(X, self.categories)
        changed = {
            each.name: self.ids[(X != self.X)[:, each.columns].any(axis=1)]
            for each in self.given_features
            if each.name in self.gaps
        }
        gaps = {name: np.setdiff1d(self.gaps[name], ids) for name, ids in changed.items()}
        return replace(self, X=X, gaps=gaps)

    @property
    def features(self) -> Floats:
        return self.X[:, :-1] if self.regression else self.X

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.column_names[:-1] if self.regression else self.column_names

    @property
    def truth(self) -> Floats:
        """What a model should predict: each row's target or class."""
        return self.X[:, -1] if self.regression else self.y

    @cached_property
    def xy(self) -> Floats:
        """Where the canvas shows each row."""
        return self.plane.project(self.X)

    def image(self, row: Floats) -> Floats:
        """A row as its picture, from 0 (paper) to 1 (ink)."""
        assert self.image_shape is not None
        return np.asarray(np.clip(row.reshape(self.image_shape) / self._darkest, 0, 1))

    @cached_property
    def _darkest(self) -> float:
        return float(self.X.max(initial=0)) or 1.0

    def __len__(self) -> int:
        return len(self.X)

    def added(self, xy: Floats, label: int) -> "Points":
        return self.with_rows(self.plane.lift(xy), label)

    def with_rows(self, rows: Floats, label: int) -> "Points":
        """More points, for training."""
        new = self.next_id + np.arange(len(rows))
        return replace(
            self,
            X=np.vstack([self.X, snapped(rows, self.categories)]),
            y=np.append(self.y, np.full(len(rows), 0 if self.regression else label)),
            ids=np.append(self.ids, new),
            next_id=self.next_id + len(rows),
            training_ids=np.append(self.training_ids, new),
        )

    def without(self, chosen: Bools) -> "Points":
        rest = self.unassigned(chosen)
        return replace(rest, X=self.X[~chosen], y=self.y[~chosen], ids=self.ids[~chosen])

    def assigned(self, chosen: Bools, to_test: bool) -> "Points":
        rest, name = self.unassigned(chosen), "test_ids" if to_test else "training_ids"
        ids: Any = np.union1d(getattr(rest, name), self.ids[chosen])
        return replace(rest, **{name: ids})

    def unassigned(self, chosen: Bools | None = None) -> "Points":
        """Leaves those points, or all, to the random split."""
        if not (len(self.training_ids) or len(self.test_ids)):
            return self
        ids = self.ids if chosen is None else self.ids[chosen]
        training, test = (each[~np.isin(each, ids)] for each in (self.training_ids, self.test_ids))
        return replace(self, training_ids=training, test_ids=test)

    def placed_since(self, earlier: "Points") -> Bools:
        """The points that are new, or somewhere else."""
        was = [look_up(self.ids, earlier.ids, each, np.nan) for each in earlier.xy.T]
        return np.asarray((np.transpose(was) != self.xy).any(axis=1))

    def moved(self, chosen: Bools, offset: Floats) -> "Points":
        X = self.X + np.outer(chosen, offset @ self.plane.back)
        if any(self.plane.categories):
            X[chosen] = self.plane.shifted(self.X[chosen], self.xy[chosen] + offset)
        return self.edited(X)

    def relabelled(self, chosen: Bools, label: int) -> "Points":
        return replace(self, y=np.where(chosen, label, self.y))


def _made_up_names(X: Floats) -> tuple[str, ...]:
    return ("x",) if X.shape[1] == 1 else tuple(f"x{column + 1}" for column in range(X.shape[1]))


def look_up(ids: Ints, known_ids: Ints, values: Floats, missing: float) -> Floats:
    """Carries one value a point over to another version of the data, by id."""
    if ids is known_ids or np.array_equal(ids, known_ids):
        return values
    found = np.full(len(ids), missing, dtype=values.dtype)
    _, here, there = np.intersect1d(ids, known_ids, assume_unique=True, return_indices=True)
    found[here] = values[there]
    return found
