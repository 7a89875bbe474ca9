"""HNSW's layers of links, and how a new point is linked into them.

Each move measures only a few points, for which plain Python is quicker than NumPy.
"""

from collections import Counter
from collections.abc import Sequence
from math import dist

Row = Sequence[float]
Layer = dict[int, tuple[int, ...]]  # each point's links
Found = tuple[float, int]  # a distance and a point


class Graph:
    """Not a dataclass, so the recorder refers to it and does not look through it at every step."""

    def __init__(self, rows: list[Row], layers: list[Layer], entry: int) -> None:
        self.rows, self.layers, self.entry = rows, layers, entry  # the bottom layer first

    @property
    def top(self) -> int:
        return len(self.layers) - 1

    def copy(self) -> "Graph":
        return Graph(self.rows, [dict(layer) for layer in self.layers], self.entry)


class Distances(dict[int, float]):
    """From one place to each point that is looked up. No distance is computed twice."""

    def __init__(self, graph: Graph, query: Row) -> None:
        self._rows, self._query = graph.rows, query

    def __missing__(self, point: int) -> float:
        self[point] = found = dist(self._rows[point], self._query)
        return found


class Builder(Graph):
    """A graph that points are being added to.

    Pruning could cut points off, so each gets one two-way link, its anchor, that is never pruned.
    The anchors form a tree through every layer, and so every point can be reached.
    """

    def __init__(self, rows: list[Row], M: int) -> None:
        super().__init__(rows, [], 0)
        self.M = M
        self._anchors: set[tuple[int, int, int]] = set()  # layer, from, to
        self._anchored = Counter[tuple[int, int]]()  # anchors at a point in a layer

    def link(self, point: int, layer: int, found: list[Found]) -> None:
        links, M = self.layers[layer], self.M
        free = (other for _, other in found if self._anchored[layer, other] < M)
        # The newest point in a layer can always take an anchor.
        anchor = next(free, next(reversed(links)))
        self._anchors |= {(layer, point, anchor), (layer, anchor, point)}
        self._anchored.update([(layer, point), (layer, anchor)])
        links[point] = self._select(found, [anchor], M)
        for other in links[point]:
            links[other] += (point,)
            self._prune(other, layer, M if layer else 2 * M)

    def _prune(self, point: int, layer: int, most: int) -> None:
        links, rows = self.layers[layer], self.rows
        if len(links[point]) > most:
            kept = [other for other in links[point] if (layer, point, other) in self._anchors]
            found = sorted((dist(rows[point], rows[other]), other) for other in links[point])
            links[point] = self._select(found, kept, most)

    def _select(self, found: list[Found], kept: list[int], most: int) -> tuple[int, ...]:
        """The selection heuristic: nearest first, skipping any that is nearer to a kept link."""
        rows = self.rows
        for gap, point in found:
            if len(kept) >= most:
                break
            for other in kept:
                between = dist(rows[point], rows[other])
                if between < gap or between == 0:
                    break
            else:
                kept.append(point)
        return tuple(kept)

    def raise_to(self, point: int, level: int) -> None:
        """A point above the top layer starts new ones, and becomes the entry."""
        while len(self.layers) <= level:
            self.layers.append({point: ()})
            self.entry = point
