"""Reads clusters from a list of merges, and draws it as a tree."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mlviz.algorithms.clustering.hierarchical.fit import agglomerate
from mlviz.algorithms.clustering.hierarchical.params import Params
from mlviz.algorithms.clustering.tables import FEW_ROWS
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.variables import final_variables
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Labels, Lines, Mark, segments
from mlviz.scene.panels import Changes, Plot
from mlviz.scene.words import count

Now = Moment[Sample, Params]

COLOURS = 10
MOST_BRACKETS = 400
MOST_LEAVES = 300


def owners(merges: Floats, points: int) -> Ints:
    """For each point, the row that its cluster goes by after these merges."""
    owner = np.arange(points)
    owner[merges[:, 1].astype(int)] = merges[:, 0]
    while not np.array_equal(owner, further := owner[owner]):
        owner = further
    return owner


@dataclass(frozen=True, eq=False)
class Layout:
    heights: Floats
    brackets: Floats  # merges x 4 corners x 2
    leaves: Floats  # each point's place along the bottom


def ranks(merges: Floats) -> Ints:
    """Numbers the clusters, longest-lived first, so that any cut leaves 0 to k - 1."""
    rank = np.zeros(len(merges) + 1, dtype=int)
    rank[merges[::-1, 1].astype(int)] = np.arange(1, len(rank))
    return rank


@lru_cache(maxsize=4)
def whole_tree(data: Sample, linkage: str) -> Floats:
    """The run's merges, ahead of time, so that leaves and colours hold still as the tree grows."""
    return np.asarray(final_variables(agglomerate(data.X, linkage)).merges)


@lru_cache(maxsize=4)
def layout(data: Sample, linkage: str) -> Layout:
    merges = whole_tree(data, linkage)
    pairs = merges[:, :2].astype(int).tolist()
    members = {row: [row] for row in range(len(data.X))}
    for a, b in pairs:
        members[a] += members.pop(b)
    (order,) = members.values()
    leaves = np.argsort(order).astype(float)
    tops, brackets = [(x, 0.0) for x in leaves.tolist()], []
    for (a, b), height in zip(pairs, merges[:, 2].tolist(), strict=True):
        brackets.append([tops[a], (tops[a][0], height), (tops[b][0], height), tops[b]])
        tops[a] = (tops[a][0] + tops[b][0]) / 2, height
    return Layout(merges[:, 2], np.array(brackets).reshape(-1, 4, 2), leaves)


def below_cut(now: Now) -> int:
    """How many merges the cut keeps. Counting them settles tied heights."""
    return max(len(now.data.X) - now.params.n_clusters, 0)


def cut_span(now: Now) -> tuple[float, float]:
    """The heights between which a cut gives k clusters."""
    heights = layout(now.data, now.params.linkage).heights
    edges, kept = np.r_[0, heights, 1.08 * heights.max(initial=0)], below_cut(now)
    return float(edges[kept]), float(edges[kept + 1])


def cut_height(now: Now) -> float:
    low, high = cut_span(now)
    return now.params.cut if low < now.params.cut <= high else (low + high) / 2


def labels_of(now: Now) -> Ints:
    """The clusters so far. Merges above the cut leave them as they are."""
    merges, n = now.state.merges, len(now.data.X)
    whole = merges if len(merges) == n - 1 else whole_tree(now.data, now.params.linkage)
    return np.asarray(ranks(whole)[owners(merges[: below_cut(now)], n)])


def merged_pair(now: Now) -> tuple[Ints, Ints]:
    """The rows of the two clusters that have just been merged."""
    before = owners(now.state.merges[:-1], len(now.data.X))
    return np.flatnonzero(before == now.state.a), np.flatnonzero(before == now.state.b)


def _strokes(brackets: Floats) -> Floats:
    return segments(brackets[:, :-1].reshape(-1, 2), brackets[:, 1:].reshape(-1, 2))


def dendrogram(now: Now, groups: Ints) -> Plot:
    tree, merges, n = layout(now.data, now.params.linkage), now.state.merges, len(groups)
    top, height = 1.08 * float(tree.heights.max(initial=0)) or 1.0, cut_height(now)
    shown = np.arange(len(merges))[-MOST_BRACKETS:]
    brackets = tree.brackets[shown]
    # Where lower merges are left out, their branches run on down to the ground.
    if len(merges) > MOST_BRACKETS:
        feet = brackets[:, ::3, 1]
        feet[feet < tree.heights[shown[0]]] = 0
    colours = np.where(shown < below_cut(now), groups[merges[shown, 0].astype(int)] % COLOURS, -1)
    marks: list[Mark] = [
        Lines(f"tree {k}", _strokes(brackets[colours == k]), k if k >= 0 else "ink", 1.8)
        for k in np.unique(colours).tolist()
    ]
    if n <= MOST_LEAVES:
        xy = np.column_stack([tree.leaves, np.zeros(n)])
        marks.append(Dots("leaves", xy, groups, size=5, ids=now.data.ids))
    if n <= FEW_ROWS:
        marks.append(Labels("rows", xy, tuple(map(str, now.rows.numbers))))
    if now.state.phase == "merge":
        marks.append(Lines("newest", _strokes(brackets[-1:]), "accent", 3.6, legend="this merge"))
    line = np.array([[-1, height], [n, height]])
    legend = f"cut into {count(n - below_cut(now), 'cluster')}"
    marks.append(Lines("cut", (line,), "negative", 2.4, dashed=True, legend=legend, hint="drag it"))

    def drag(xy: Floats) -> Changes:
        cut = max(float(xy[1]), 0.0)
        return {"n_clusters": 1 + int((tree.heights > cut).sum()), "cut": cut}

    bounds = Bounds(-1, n, (-0.08 if n <= FEW_ROWS else -0.03) * top, top)
    return Plot(
        "dendrogram",
        "Dendrogram" + f" (last {len(shown)} merges)" * (len(shown) < len(merges)),
        tuple(marks),
        bounds,
        "points, with their rows beside them" if n <= FEW_ROWS else "points",
        "merge height",
        height=270 if n <= FEW_ROWS else 480,
        x_ticks=False,
        drag=drag,
    )
