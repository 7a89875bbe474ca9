"""Agglomerative clustering: merge the two closest clusters until there is one."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.clustering.hierarchical.params import Params
from mlviz.algorithms.clustering.silhouette import euclidean_distances
from mlviz.algorithms.growing import appended, empty
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats
from mlviz.data.sample import Sample


def agglomerate(X: Floats, linkage: str) -> Steps:
    # Every point starts as a cluster of its own
    D = euclidean_distances(X, X)
    np.fill_diagonal(D, np.inf)
    sizes = np.ones(len(X))
    merges, height = empty(len(X) - 1, 3), 0.0
    yield "start"

    closest_pair = ClosestPair(D, sizes)
    for _ in range(len(X) - 1):
        # Merge the two closest clusters, b into a,
        # and update the distance matrix
        a, b = closest_pair()
        height = D[a, b]
        merges = appended(merges, (a, b, height))
        D[a] = D[:, a] = update(D, a, b, sizes, linkage)
        D[b] = D[:, b] = D[a, a] = np.inf
        sizes[a] += sizes[b]
        yield "merge"

    # A cut in any gap between two heights
    # leaves the clusters that are below it
    heights = merges[:, 2]
    gaps = np.diff(heights)
    yield "cut"


def update(D: Floats, a: int, b: int, sizes: Floats, linkage: str) -> Floats:
    """The Lance-Williams formulas: from a and b together to every other cluster."""
    n_a, n_b = sizes[a], sizes[b]
    if linkage == "single":
        row: Floats = np.minimum(D[a], D[b])
    elif linkage == "complete":
        row = np.maximum(D[a], D[b])
    elif linkage == "average":
        row = (n_a * D[a] + n_b * D[b]) / (n_a + n_b)
    else:
        squares = (n_a + sizes) * D[a] ** 2
        squares += (n_b + sizes) * D[b] ** 2
        squares -= sizes * D[a, b] ** 2
        row = np.sqrt(squares / (n_a + n_b + sizes))
    return row


class ClosestPair:
    """The argmin of D as it changes. Each row remembers its nearest, to save searching them all."""

    def __init__(self, D: Floats, sizes: Floats) -> None:
        self._D, self._sizes = D, sizes
        self._nearest = D.argmin(axis=1)
        # No merge brings clusters closer, so a stale minimum is never too large.
        self._least = D.min(axis=1)

    def __call__(self) -> tuple[int, int]:
        """The larger cluster comes first. The other is taken to be merged into it."""
        D, nearest, least = self._D, self._nearest, self._least
        while True:
            a = int(least.argmin())
            b = int(nearest[a])
            if D[a, b] <= least[a]:
                break
            nearest[a] = D[a].argmin()
            least[a] = D[a, nearest[a]]
        if self._sizes[a] < self._sizes[b]:
            a, b = b, a
        least[b] = np.inf
        return a, b


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    return (yield from agglomerate(data.X, params.linkage))
