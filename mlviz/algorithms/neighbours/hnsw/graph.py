"""HNSW's layers of links, and a walk over them.

Each move measures only a few points, for which plain Python is quicker than NumPy.
"""

from bisect import insort
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from math import dist

Row = Sequence[float]
Layer = dict[int, tuple[int, ...]]  # each point's links
Found = tuple[float, int]  # a distance and a point


@dataclass(eq=False)
class Graph:
    rows: list[Row]
    M: int
    layers: list[Layer] = field(default_factory=list)  # the bottom one first
    entry: int = 0

    def frozen(self) -> "Graph":
        return replace(self, layers=[dict(layer) for layer in self.layers])


class Walk:
    """One search, from the entry point in the top layer downwards."""

    def __init__(self, graph: Graph, query: Row) -> None:
        self.graph, self.query = graph, query
        self.known: dict[int, Found] = {}  # no distance is computed twice
        self.layer, self.at = len(graph.layers) - 1, graph.entry
        self.best = [self.measure(self.at)]  # nearest first
        self._begin()

    def _begin(self) -> None:
        self._waiting = list(self.best)
        self._seen = {point for _, point in self.best}

    def measure(self, point: int) -> Found:
        if point not in self.known:
            self.known[point] = dist(self.graph.rows[point], self.query), point
        return self.known[point]

    def hop(self) -> bool:
        """Greedily, if any link leads nearer."""
        links = self.graph.layers[self.layer][self.at]
        nearest = min(map(self.measure, (self.at, *links)))
        moved = nearest[1] != self.at
        self.at, self.best = nearest[1], [nearest]
        return moved

    def drop(self) -> None:
        self.layer -= 1
        self._begin()

    def explore(self, ef: int) -> bool:
        """Follows the links of the nearest point that is untried and among the ef best."""
        best, waiting = self.best, self._waiting
        if not waiting or (len(best) >= ef and waiting[0] > best[-1]):
            return False
        _, self.at = heappop(waiting)
        for point in self.graph.layers[self.layer][self.at]:
            if point not in self._seen:
                self._seen.add(point)
                found = self.measure(point)
                if len(best) < ef or found < best[-1]:
                    heappush(waiting, found)
                    insort(best, found)
                    del best[ef:]
        return True

    def descend_to(self, layer: int) -> None:
        while self.layer > layer:
            if not self.hop():
                self.drop()

    def nearest(self, ef: int) -> list[Found]:
        while self.explore(ef):
            pass
        return self.best


def search(graph: Graph, query: Row, k: int, ef: int) -> tuple[list[int], int]:
    """The k points found, nearest first, and how many distances that took."""
    walk = Walk(graph, query)
    walk.descend_to(0)
    return [point for _, point in walk.nearest(max(ef, k))[:k]], len(walk.known)


class Builder:
    """Adds points to a graph.

    Pruning could cut points off, so each gets one two-way link, its anchor, that is never pruned.
    The anchors form a tree through every layer, and so every point can be reached.
    """

    def __init__(self, graph: Graph, ef: int) -> None:
        self.graph, self.ef = graph, ef
        self._anchors: set[tuple[int, int, int]] = set()  # layer, from, to
        self._held = Counter[tuple[int, int]]()  # anchors at a point in a layer

    def link(self, point: int, layer: int, found: list[Found]) -> None:
        links, M = self.graph.layers[layer], self.graph.M
        free = (other for _, other in found if self._held[layer, other] < M)
        # The newest point in a layer always has room for an anchor.
        anchor = next(free, next(reversed(links)))
        self._anchors |= {(layer, point, anchor), (layer, anchor, point)}
        self._held.update([(layer, point), (layer, anchor)])
        links[point] = self._spread(found, [anchor], M)
        for other in links[point]:
            links[other] += (point,)
            self._prune(other, layer, M if layer else 2 * M)

    def _prune(self, point: int, layer: int, most: int) -> None:
        links, rows = self.graph.layers[layer], self.graph.rows
        if len(links[point]) > most:
            kept = [other for other in links[point] if (layer, point, other) in self._anchors]
            found = sorted((dist(rows[point], rows[other]), other) for other in links[point])
            links[point] = self._spread(found, kept, most)

    def _spread(self, found: list[Found], kept: list[int], most: int) -> tuple[int, ...]:
        """Nearest first, but skipping any that a kept link leads to, so that links fan out."""
        rows = self.graph.rows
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
        while len(self.graph.layers) <= level:
            self.graph.layers.append({point: ()})
            self.graph.entry = point
