"""Points as an algorithm sees them: split, scaled, and with classes counted from zero."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from mlviz.arrays import Bools, Floats, Ints, corners_of
from mlviz.data.features import Feature
from mlviz.data.gaps import filled
from mlviz.data.plane import spread
from mlviz.data.points import Points
from mlviz.data.prepared import Prepared

GOLDEN_RATIO = (5**0.5 - 1) / 2
Draw = Callable[[Floats, int], Ints]  # from each row's odds and how many to draw, to those rows


@dataclass(frozen=True, eq=False)
class Scaler:
    """Converts between the user's units and the model's."""

    shift: Floats
    scale: Floats
    # For a feature that varies by rounding alone, such as 0.3 and 0.1 + 0.2: how much that is.
    rounding: Floats | None = None

    def to_model(self, X: Floats) -> Floats:
        offsets = X - self.shift
        if self.rounding is not None:
            offsets = np.where(np.abs(offsets) <= self.rounding, 0, offsets)
        return np.asarray(offsets / self.scale)

    def to_user(self, X: Floats) -> Floats:
        return np.asarray(X * self.scale + self.shift)


@dataclass(frozen=True, eq=False)
class Sample(Prepared):
    X: Floats  # the training rows, in the model's units
    y: Floats  # positions in `classes`; in regression, the targets in the user's units
    classes: Ints  # the classes that occur in training, as positions in points.class_names
    points: Points  # every row, in the user's units
    test_rows: Bools
    scaler: Scaler
    standardized: bool

    @property
    def row_count(self) -> int:
        return len(self.points)

    @property
    def is_test(self) -> Bools:
        return self.test_rows

    def objection(self) -> str:
        if not len(self.points):
            return "There are no points to learn from yet."
        if not len(self.X):
            return "Every point is in the test set, so there are none to learn from."
        return ""

    def worked(self) -> tuple[Ints, Ints]:
        return self.ids, self._row_numbers

    @cached_property
    def corners(self) -> Floats:
        """The least and the greatest x and y at which the training rows are drawn."""
        return corners_of(self.xy)

    @cached_property
    def _row_numbers(self) -> Ints:
        return np.flatnonzero(~self.is_test) + 1

    def worked_id(self, row: int) -> int:
        if self.is_test[row]:
            raise ValueError(f"Row {row + 1} is in the test set, so training never sees it.")
        return int(self.points.ids[row])

    @cached_property
    def ids(self) -> Ints:
        return self.points.ids[~self.is_test]

    @property
    def regression(self) -> bool:
        return self.points.regression

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.points.feature_names

    @property
    def given_features(self) -> tuple[Feature, ...]:
        return self.points.given_features

    def coded(self, X: Floats) -> Floats:
        """Rows in the model's units, with a category's one-hot columns as its value's position."""
        if not self.points.categories:
            return X
        given = self.scaler.to_user(X)
        return np.column_stack([f.read(given if f.values else X) for f in self.given_features])

    @property
    def target_name(self) -> str:
        return self.points.column_names[-1]

    @property
    def is_slice(self) -> bool:
        """The points have more columns than the canvas can show."""
        return len(self.given_features) + self.regression > 2

    @cached_property
    def features(self) -> Floats:
        """The training rows in the user's units."""
        return self.points.features[~self.is_test]

    @cached_property
    def xy(self) -> Floats:
        """Where the canvas shows the training rows."""
        return self.points.xy[~self.is_test]

    @cached_property
    def X_test(self) -> Floats:
        return self.scaler.to_model(self.points.features[self.is_test])

    def from_canvas(self, xy: Floats) -> Floats:
        """Places on the canvas as rows for the model. In regression, only x matters."""
        return self.scaler.to_model(self.points.plane.lift(xy)[:, : self.X.shape[1]])

    def to_canvas(self, X: Floats, targets: Floats | None = None) -> Floats:
        """Where rows in the model's units are shown. Regression needs their heights too."""
        rows = self.scaler.to_user(X)
        return self.points.plane.project(rows if targets is None else np.c_[rows, targets])

    def class_name(self, k: int | np.integer) -> str:
        return self.points.class_names[int(self.classes[k])]

    def draw(self, rng: np.random.Generator, odds: Floats, count: int = 1) -> Ints:
        """Different rows, picked at random in proportion to their odds.

        Each point's luck goes with its id, so editing other points rarely changes the pick.
        """
        own = np.random.default_rng(rng.integers(2**63))
        luck = own.exponential(size=self.points.next_id)[self.ids]
        return np.argsort(-odds / luck)[:count]

    def drawing_with(self, rng: np.random.Generator) -> Draw:
        return partial(self.draw, rng)

    def some(self, most: int) -> "Sample":
        """At most that many of the training rows, for work that is too slow on all of them."""
        rows = np.sort(self.draw(np.random.default_rng(0), np.ones(len(self.X)), most))
        unused = ~np.isin(self.points.ids, self.ids[rows])
        return replace(self, X=np.asfortranarray(self.X[rows]), y=self.y[rows], test_rows=unused)


def rows_for_testing(ids: Ints, share: float, seed: int) -> Bools:
    """Depends on each id alone, so adding or erasing a point never reshuffles the others.

    Multiples of the golden ratio spread evenly, which keeps the share nearly exact.
    """
    if not share:
        return np.zeros(len(ids), dtype=bool)
    offset = np.random.default_rng([seed, 0]).random()
    return np.asarray((ids * GOLDEN_RATIO + offset) % 1 < share)


def points_for_testing(points: Points, share: float | None, seed: int) -> Bools:
    """The random split, but for the user's own choices. None is for a method with no test set."""
    is_test = rows_for_testing(points.ids, share or 0, seed)
    if share is not None:
        is_test[points.ids.searchsorted(points.training_ids)] = False
        is_test[points.ids.searchsorted(points.test_ids)] = True
    return is_test


def needs_standardizing(X: Floats) -> bool:
    ranges = np.ptp(X, axis=0) if len(X) else np.zeros(0)
    ranges = ranges[ranges > 0]
    return bool(len(ranges) and ranges.max() > 10 * ranges.min())


@lru_cache(maxsize=4)
def prepare(points: Points, standardize: bool, test_share: float | None, seed: int) -> Sample:
    is_test = points_for_testing(points, test_share, seed)
    points = filled(points, is_test)
    X = points.features[~is_test]
    if standardize and len(X):
        rounding = 1e-12 * np.abs(X).max(axis=0)
        flat = np.ptp(X, axis=0) <= rounding / 10
        scaler = Scaler(X.mean(axis=0), spread(X), rounding * flat if flat.any() else None)
    else:
        scaler = Scaler(np.zeros(X.shape[1]), np.ones(X.shape[1]))
    present = np.bincount(points.y[~is_test]) > 0
    classes, y = np.flatnonzero(present), (present.cumsum() - 1)[points.y[~is_test]]
    if points.regression:
        y = points.truth[~is_test]
    # Column-major: with few features, sums across a row are many times faster that way.
    X = np.asfortranarray(scaler.to_model(X))
    X.flags.writeable = y.flags.writeable = False
    return Sample(X, y, classes, points, is_test, scaler, standardize)
