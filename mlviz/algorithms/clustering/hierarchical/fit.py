"""Agglomerative clustering: merge the two closest clusters until there is one."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from mlviz.algorithms.clustering.silhouette import apart
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Choice, Number
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

MOST_POINTS = 4000  # the table of distances then takes 128 MB


@dataclass(frozen=True)
class Params:
    linkage: Annotated[
        str,
        Choice(
            "Linkage",
            "The distance between two clusters: the closest pair of points, the furthest, "
            "the average, or the rise in spread that merging them causes (Ward).",
            options={
                "single": "Single",
                "complete": "Complete",
                "average": "Average",
                "ward": "Ward",
            },
            main=True,
        ),
    ] = "ward"
    n_clusters: Annotated[
        int,
        Number(
            "Clusters  k",
            "How many clusters to cut the tree into.",
            slider=(1, 10),
            whole=True,
            least=1,
            most=MOST_POINTS,
            main=True,
            look=True,
        ),
    ] = 3
    cut: Annotated[
        float,
        Number(
            "",
            "The height that the cut was dragged to.",
            slider=(0, 1),
            least=0,
            most=1e300,
            look=True,
            public=False,
        ),
    ] = 0


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    # A row of a, b and height for each merge so far. A cluster goes by one of its points' rows.
    merges: Floats


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    n = len(data.X)
    merges = np.zeros((n - 1, 3))

    # Every point starts as its own cluster
    table = Table(data.X)
    sizes = np.ones(n)
    yield State("start", first(merges, 0))

    for m in range(n - 1):
        # Merge the two closest clusters, then
        # measure from the new one to the others
        a, b, height = table.closest()
        if sizes[a] < sizes[b]:
            a, b = b, a
        row = link(table.D, a, b, sizes, params.linkage)
        table.merge(a, b, row)
        sizes[a] += sizes[b]
        merges[m] = a, b, height
        yield State("merge", first(merges, m + 1))

    # Undoing the last k - 1 merges leaves k
    yield State("cut", first(merges, n - 1))
    return Ending.CONVERGED


def link(D: Floats, a: int, b: int, sizes: Floats, linkage: str) -> Floats:
    """From a and b together to every other."""
    na, nb = sizes[a], sizes[b]
    if linkage == "single":
        row = np.minimum(D[a], D[b])
    elif linkage == "complete":
        row = np.maximum(D[a], D[b])
    elif linkage == "average":
        row = (na * D[a] + nb * D[b]) / (na + nb)
    else:
        row = (na + sizes) * D[a] ** 2
        row += (nb + sizes) * D[b] ** 2
        row -= sizes * D[a, b] ** 2
        row = np.sqrt(row / (na + nb + sizes))
    return np.asarray(row)


class Table:
    """Distances between clusters. Each remembers its nearest, to save searching them all."""

    def __init__(self, X: Floats) -> None:
        self.D = apart(X, X)
        np.fill_diagonal(self.D, np.inf)
        self.nearest = self.D.argmin(axis=1)
        # No merge brings clusters closer, so a stale gap is never too large.
        self.gaps = self.D.min(axis=1)
        self.gone = np.zeros(len(X), dtype=bool)

    def closest(self) -> tuple[int, int, float]:
        while True:
            a = int(self.gaps.argmin())
            b = int(self.nearest[a])
            if not self.gone[b] and self.D[a, b] <= self.gaps[a]:
                return a, b, self.gaps[a]
            self.D[a, self.gone] = np.inf
            self.nearest[a] = self.D[a].argmin()
            self.gaps[a] = self.D[a, self.nearest[a]]

    def merge(self, a: int, b: int, row: Floats) -> None:
        self.gone[b] = True
        self.gaps[b] = row[a] = np.inf
        self.D[a] = self.D[:, a] = row


def first(merges: Floats, count: int) -> Floats:
    """A view, which costs no memory: rows that have been written never change."""
    view = merges[:count]
    view.flags.writeable = False
    return view
