"""The search for the split that lowers impurity most, in any number of leaves at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlviz.algorithms.trees.impurity import CANCELLED, Target, squared_error
from mlviz.algorithms.variables import hidden
from mlviz.arrays import Bools, Floats, Ints

BARRED = -1.0  # the gain where no split is allowed
CHUNK_CELLS = 2**18


class Columns:
    """The features, sorted once for all the trees that will be grown on them."""

    def __init__(self, X: Floats, is_category: Bools | None = None) -> None:
        self.is_category = np.zeros(X.shape[1], dtype=bool) if is_category is None else is_category
        self.values = np.ascontiguousarray(X.T)
        self.order = self.values.argsort(axis=1)
        self.ranks = np.empty_like(self.order)
        np.put_along_axis(self.ranks, self.order, np.arange(len(X)), axis=1)
        self.sorted = np.take_along_axis(self.values, self.order, axis=1)

    @cached_property
    def _cells(self) -> Ints:
        """Rows x features: where each value is in `sorted`. Narrow numbers sort faster."""
        cells = self.ranks.T + np.arange(len(self.ranks)) * self.ranks.shape[1]
        return np.ascontiguousarray(cells, dtype=np.int32)

    @hidden
    def sorted_cells(self, features: Ints, rows: Ints) -> Ints:
        """For each feature, the rows' places in `sorted` and `order`, ascending."""
        cells = self._cells.take(rows, axis=0).T[features]
        return np.sort(np.ascontiguousarray(cells), axis=1).astype(int)


class Leaves:
    """Some leaves, with their training rows laid end to end."""

    def __init__(self, nodes: Ints, rows: Ints, sizes: Ints) -> None:
        self.nodes, self.rows, self.sizes = nodes, rows, sizes
        self.starts = sizes.cumsum() - sizes
        self.owner = np.arange(len(nodes)).repeat(sizes)  # each row's leaf, as a position here

    def only(self, chosen: Ints) -> "Leaves":
        if chosen.all():
            return self
        return Leaves(self.nodes[chosen], self.rows[chosen[self.owner]], self.sizes[chosen])


@dataclass(frozen=True, eq=False)
class Scan:
    """Every split along some features. Each array has a row for each feature tried."""

    features: Ints  # a column for each leaf
    values: Floats  # ascending within each leaf
    gains: Floats  # of splitting just above each value; a category's one gain comes first


class Splits(NamedTuple):
    """One for each leaf."""

    feature: Ints
    threshold: Floats
    gain: Floats


def scan(columns: Columns, target: Target, leaves: Leaves, features: Ints, least: int) -> Scan:
    totals = _totals(target, leaves)
    found = _scan(columns, target, leaves, totals, features, least)
    if target.measure is not squared_error:
        return found
    # The sums run on from leaf to leaf, so one huge target can hide the steps in the others.
    if (lost := squared_error(totals) < CANCELLED * totals[2].cumsum()).any():
        some = leaves.only(lost)
        y = target.y[some.rows]
        low = np.minimum.reduceat(y, some.starts)[some.owner]
        span = np.maximum.reduceat(y, some.starts)[some.owner] - low
        target = target.measured_from(some.rows, low, np.where(span > 0, span, 1))
        gains = _scan(columns, target, some, _totals(target, some), features[:, lost], least).gains
        found.gains[:, lost[leaves.owner]] = np.where(gains == BARRED, BARRED, gains * span**2)
    return found


def _totals(target: Target, leaves: Leaves) -> Floats:
    return np.add.reduceat(target.terms.take(leaves.rows, axis=1), leaves.starts, axis=1)


def _scan(
    columns: Columns, target: Target, leaves: Leaves, totals: Floats, features: Ints, least: int
) -> Scan:
    n, owner, sizes = len(target.y), leaves.owner, leaves.sizes
    # Sorting by leaf and then by rank keeps each leaf's rows together.
    offsets = (features * n).repeat(sizes, axis=1)
    keys = np.sort(owner * n + columns.ranks.take(offsets + leaves.rows), axis=1)
    places = offsets + keys - owner * n
    rows, values = columns.order.take(places), columns.sorted.take(places)

    earlier = (totals.cumsum(axis=1) - totals).repeat(sizes, axis=1)[:, None]
    whole, before = totals.repeat(sizes, axis=1)[:, None], target.measure(totals)
    after, together = np.empty(rows.shape), 1 + CHUNK_CELLS // whole.size
    for first in range(0, len(rows), together):
        some = slice(first, first + together)
        left = target.terms.take(rows[some], axis=1).cumsum(axis=2) - earlier
        after[some] = target.measure(left) + target.measure(whole - left)

    n_left = np.arange(1, len(owner) + 1) - leaves.starts[owner]
    allowed = np.zeros(rows.shape, dtype=bool)
    allowed[:, :-1] = values[:, :-1] < values[:, 1:]
    allowed &= (n_left >= least) & (sizes[owner] - n_left >= least)
    is_category = columns.is_category[features]
    for j in np.flatnonzero(is_category.any(axis=1)):
        remaining, possible = _by_value(target, leaves, rows[j], values[j], least)
        named, firsts = is_category[j], leaves.starts[is_category[j]]
        allowed[j, named[owner]] = False
        after[j, firsts], allowed[j, firsts] = remaining[named], possible[named]

    # Rounded, so that equal gains tie and the first one wins.
    saved = (1 - after / np.where(before > 0, before, 1)[owner]).round(12)
    impurity = np.maximum(before, 0) / np.add.reduceat(target.weights[leaves.rows], leaves.starts)
    gains = np.minimum(np.maximum(saved, 0), 1) * impurity[owner]
    return Scan(features, values, np.where(allowed, gains, BARRED))


def _by_value(
    target: Target, leaves: Leaves, rows: Ints, values: Floats, least: int
) -> tuple[Floats, Bools]:
    """For each leaf, the impurity that a branch for each value leaves, and whether it may."""
    is_start = np.diff(values, prepend=0) != 0
    is_start[leaves.starts] = True
    starts = np.flatnonzero(is_start)
    firsts, sizes = starts.searchsorted(leaves.starts), np.diff(starts, append=len(rows))
    sums = np.add.reduceat(target.terms.take(rows, axis=1), starts, axis=1)
    smallest = np.minimum.reduceat(sizes, firsts)
    possible = (smallest >= least) & (smallest < leaves.sizes)
    return np.add.reduceat(target.measure(sums), firsts), possible


def best_splits(leaves: Leaves, tried: Scan) -> Splits:
    tops = np.maximum.reduceat(tried.gains, leaves.starts, axis=1)
    best, gain, places = tops.argmax(axis=0), tops.max(axis=0), np.arange(len(leaves.rows))
    is_top = tried.gains[best[leaves.owner], places] == gain[leaves.owner]
    at = np.minimum.reduceat(np.where(is_top, places, len(places) - 2), leaves.starts)
    threshold = between(tried.values[best, at], tried.values[best, at + 1])
    return Splits(tried.features[best, np.arange(len(best))], threshold, gain)


def between(below: Floats, above: Floats) -> Floats:
    halfway = below / 2 + above / 2
    return np.where(halfway < above, halfway, below)
