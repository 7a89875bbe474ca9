"""Exact nearest neighbours for many queries at once. Of equally near rows, the first wins."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from mlviz.algorithms.neighbours.leaves import LEAF_ROWS, Leaves, halved
from mlviz.arrays import Floats, Ints

FEW_FEATURES = 4  # with more, a box round some queries rules hardly any rows out
SEVERAL_FEATURES, MANY_ROWS = 8, 5000  # a k-d tree pays up to the one, and from the other
LEAF_PAIRS = 40_000
CHUNK_PAIRS = 500_000


def distance(offsets: Floats, metric: str) -> Floats:
    """The length of each row."""
    if metric == "manhattan":
        return np.asarray(np.abs(offsets).sum(axis=-1))
    return np.asarray(np.sqrt((offsets**2).sum(axis=-1)))


def first_copies(X: Floats, k: int) -> Ints:
    """The rows that can be a neighbour at all: no more than k at any one place."""
    order = np.lexsort(X.T)
    rank, ordered = np.arange(len(X)), X[order]
    is_new = np.r_[True, (ordered[1:] != ordered[:-1]).any(axis=1)]
    return np.sort(order[rank - np.maximum.accumulate(rank * is_new) < k])


class Search:
    """Some rows, made ready to be searched many times."""

    def __init__(self, X: Floats) -> None:
        # A row a feature, so that NumPy's inner loops are long.
        self._points = np.ascontiguousarray(X.T)
        self._leaves = Leaves.of(X) if has_leaves(*X.shape) else None

    def in_blocks(
        self, queries: Floats, k: int, metric: str
    ) -> Iterator[tuple[Ints, Ints, Floats]]:
        """Some of the queries at a time, with their k nearest rows and those rows' distances."""
        places, power = np.ascontiguousarray(queries.T), 1 if metric == "manhattan" else 2
        blocks = self._by_leaves if self._leaves else partial(_blocks, self._points)
        for asking, candidates in blocks(places, k, power):
            found, gaps = _select(self._points.take(candidates, 1), places[:, asking], k, power)
            yield asking, candidates[found], gaps if power == 1 else np.sqrt(gaps)

    def _by_leaves(self, places: Floats, k: int, power: int) -> Iterator[tuple[Ints, Ints]]:
        def radii(own: Floats, rows: Ints) -> Floats:
            return np.asarray(_select(self._points.take(rows, 1), own, k, power)[1].max(axis=1))

        assert self._leaves is not None
        # Queries that are far apart share few candidates.
        together = np.clip(4 * LEAF_ROWS * places.shape[1] // self._points.shape[1], 8, LEAF_ROWS)
        for asking in halved(places, int(together)) if places.size else ():
            own = places[:, asking]
            yield asking, self._leaves.candidates(own, k, power, partial(radii, own))


def has_leaves(rows: int, features: int) -> bool:
    return rows > MANY_ROWS and FEW_FEATURES < features <= SEVERAL_FEATURES


def nearest(X: Floats, queries: Floats, k: int, metric: str) -> tuple[Ints, Floats]:
    """Each query's k nearest rows, in no set order, and their distances."""
    rows, gaps = np.empty((len(queries), k), dtype=int), np.empty((len(queries), k))
    for asking, found, distances in Search(X).in_blocks(queries, k, metric):
        rows[asking], gaps[asking] = found, distances
    return rows, gaps


def _blocks(points: Floats, places: Floats, k: int, power: int) -> Iterator[tuple[Ints, Ints]]:
    """Sets of queries that lie close together, each with the rows that could be nearest."""
    pending = [(np.arange(places.shape[1]), np.arange(points.shape[1]))]
    while pending:
        asking, candidates = pending.pop()
        if len(points) <= FEW_FEATURES and len(asking) * len(candidates) > LEAF_PAIRS:
            own = places.take(asking, 1)
            low, high = own.min(axis=1, keepdims=True), own.max(axis=1, keepdims=True)
            near = points.take(candidates, 1)
            below, above = low - near, near - high
            least = (np.maximum(np.maximum(below, above), 0) ** power).sum(axis=0)
            most = (np.abs(np.minimum(below, above)) ** power).sum(axis=0)
            # k rows are within this radius of every place in the box.
            candidates = candidates[least <= np.partition(most, k - 1)[k - 1]]
            if len(asking) > 8 and len(asking) * len(candidates) > LEAF_PAIRS:
                order = np.argpartition(own[(high - low).argmax()], len(asking) // 2)
                pending += [(half, candidates) for half in np.array_split(asking[order], 2)]
                continue
        size = 1 + CHUNK_PAIRS // len(candidates)
        for first in range(0, len(asking), size):
            yield asking[first : first + size], candidates


def _select(points: Floats, places: Floats, k: int, power: int) -> tuple[Ints, Floats]:
    by_product = power == 2 and len(points) > FEW_FEATURES
    if by_product:
        # Far quicker with many features, but rounded: it only draws up a short list.
        centre = points.mean(axis=1, keepdims=True)
        a, b = places - centre, points - centre
        squares = (b * b).sum(axis=0)
        table = (-2 * a.T) @ b
        table += squares
        slack = 1e-13 * (squares.max() + (a * a).sum(axis=0))
    else:
        table, slack = _summed(places[:, :, None], points[:, None, :], power), 0
    radius = np.partition(table, k - 1, axis=1)[:, k - 1] + slack
    listed = np.flatnonzero(~(table > radius[:, None]))
    query, row = np.divmod(listed, table.shape[1])
    if by_product:
        gaps = _summed((f[query] for f in places), (f[row] for f in points), power)
    else:
        gaps = table.ravel()[listed]
    if len(row) > k * len(table):  # ties
        order = np.lexsort((gaps, query))
        kept = order[np.searchsorted(query, np.arange(len(table)))[:, None] + np.arange(k)]
        return row[kept], gaps[kept]
    return row.reshape(-1, k), gaps.reshape(-1, k)


def _summed(these: Iterable[Floats], those: Iterable[Floats], power: int) -> Floats:
    """|this - that| to the power, added up one feature at a time to keep memory small."""
    total = None
    for this, that in zip(these, those, strict=True):
        part = this - that
        (np.abs if power == 1 else np.square)(part, out=part)
        total = part if total is None else np.add(total, part, out=total)
    return np.asarray(total)


def effort(rows: int, features: int, k: int, metric: str) -> float:
    """Roughly the work for one query, in comparisons with one row."""
    if features <= FEW_FEATURES:
        return (100 + 8 * k + rows / 100) * max(features - 1, 1) ** 2
    if has_leaves(rows, features):
        rows = min(rows, int((2000 + 100 * k + rows / 30) * 2.2 ** (features - 6)))
    return rows * (features / 4 if metric == "manhattan" else 1 + features / 60) + k * features
