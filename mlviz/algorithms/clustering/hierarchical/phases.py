"""What hierarchical clustering says and works out at each kind of step."""

import numpy as np

from mlviz.algorithms.clustering.hierarchical.dendrogram import (
    Now,
    below_cut,
    cut_height,
    cut_span,
    labels_of,
    merged_pair,
    owners,
)
from mlviz.algorithms.clustering.silhouette import euclidean_distances
from mlviz.algorithms.clustering.wording import units
from mlviz.algorithms.phase import Account, phase
from mlviz.arrays import Ints
from mlviz.maths import (
    Expr,
    Formula,
    Index,
    Symbol,
    indicator,
    larger,
    maximum,
    minimum,
    norm,
    smaller,
    sqrt,
    total,
)
from mlviz.scene.words import count, number

MOST_CELLS = 1_000_000  # pairs x features that are worked from the points
MOST_NAMED = 4  # rows of a cluster
MOST_PAIRS_NAMED = 16
REASONS = {
    "single": "their closest points are {} apart",
    "complete": "their furthest points are {} apart",
    "average": "their points are {} apart on average",
    "ward": "merging them adds least to the sum of squares, at a Ward distance of {}",
}


def cluster_name(now: Now, rows: Ints) -> str:
    if len(rows) > MOST_NAMED:
        return f"a cluster of {len(rows):,} points"
    return "{" + ", ".join(map(str, now.rows.numbers[rows])) + "}"


@phase("Compute the distance matrix")
def start(now: Now) -> Account:
    code, n, names = now.code, len(now.rows), now.data.feature_names
    yield (
        f"Every point starts as a cluster of its own, which makes {n:,}. Each step will merge the "
        "closest two in the distance matrix, and add a branch to the dendrogram."
    )
    row = [now.rows.chosen]
    others = np.delete(np.arange(n), row)
    i, j = now.rows.only(row), now.rows.called("j").only(others)
    x = Symbol("x", "the point", code.X[row], i, labels=names)
    if n == 1:
        yield x
    else:
        other = Symbol("x", "another point", code.X[others], j, labels=names)
        yield Formula("d", "Euclidean distance", norm(x - other), code.D[row][:, others], each=j)


def _size(name: str, rows: Ints) -> Symbol:
    return Symbol(f"n_{name}", f"the number of points in {name}", len(rows))


def _ward(now: Now, A: Ints, B: Ints) -> Account:
    means, names = [], now.data.feature_names
    for name, letter, rows in (("A", "a", A), ("B", "b", B)):
        i = now.rows.called(letter).only(rows, rf"{letter} \in {name}")
        x = Symbol("x", f"a point of {name}", now.code.X[rows], i, labels=names)
        mean = 1 / _size(name, rows) * total(i, x)
        means.append(Formula(rf"\mu_{name}", f"centroid of {name}", mean, labels=names))
    yield from means
    n_a, n_b = _size("A", A), _size("B", B)
    distance = sqrt(2 * n_a * n_b / (n_a + n_b)) * norm(means[0] - means[1])
    yield Formula("d(A, B)", now.loss_name, distance, now.code.height)


def _over_pairs(now: Now, A: Ints, B: Ints) -> Account:
    """Worked for the pair that decides, which for average linkage is the first."""
    X, numbers, linkage = now.data.X, now.rows.numbers, now.params.linkage
    table = euclidean_distances(X[A], X[B]).ravel()
    chosen = int({"single": table.argmin(), "complete": table.argmax()}.get(linkage, 0))
    few = len(table) <= MOST_PAIRS_NAMED
    named = [f"rows {a} and {b}" for a in numbers[A] for b in numbers[B]] if few else []
    p = Index("p", "pair", np.arange(len(table)) + 1, chosen, named, under=r"p \in A \times B")
    a, b = numbers[A[chosen // len(B)]], numbers[B[chosen % len(B)]]
    meaning = f"distance in each pair from A and B; pair {chosen + 1} is rows {a} and {b}"
    if len(table) * X.shape[1] > MOST_CELLS:
        d = Symbol("d", meaning, table, p)
    else:
        names, code = now.data.feature_names, now.code
        first = Symbol("a", "the pair's point in A", code.X[A.repeat(len(B))], p, labels=names)
        second = Symbol("b", "its point in B", code.X[np.tile(B, len(A))], p, labels=names)
        d = Formula("d", meaning, norm(first - second), each=p if few else None)
    yield d
    if linkage == "average":
        distance = 1 / (_size("A", A) * _size("B", B)) * total(p, d)
    else:
        distance = (minimum if linkage == "single" else maximum)(p, d)
    yield Formula("d(A, B)", now.loss_name, distance, now.code.height)


def _lance_williams(now: Now, A: Ints, B: Ints, others: Ints) -> Formula:
    state, code, linkage = now.state, now.code, now.params.linkage
    owner = owners(state.merges, len(now.rows))
    others = others[np.argsort(state.D[state.a, others], kind="stable")]
    few = len(others) <= MOST_PAIRS_NAMED
    names = [cluster_name(now, np.flatnonzero(owner == k)) for k in others] if few else []
    k = Index("k", "another cluster", now.rows.numbers[others], 0, names)
    to_a = Symbol("d(A, C_{<k>})", "its distance from A", code.before.D[state.a, others], k)
    to_b = Symbol("d(B, C_{<k>})", "its distance from B", code.before.D[state.b, others], k)
    n_a, n_b = _size("A", A), _size("B", B)
    new: Expr
    if linkage == "average":
        new = (n_a * to_a + n_b * to_b) / (n_a + n_b)
    elif linkage == "ward":
        n = Symbol("n", "its number of points", code.sizes[others], k)
        height = Symbol("d(A, B)", now.loss_name, code.height)
        squares = (n_a + n) * to_a**2 + (n_b + n) * to_b**2 - n * height**2
        new = sqrt(squares / (n_a + n_b + n))
    else:
        new = (smaller if linkage == "single" else larger)(to_a, to_b)
    meaning = "new distance to each other cluster, nearest first"
    return Formula(r"d(A \cup B, C_{<k>})", meaning, new, code.D[state.a, others], each=k)


@phase("Merge the closest clusters")
def merge(now: Now) -> Account:
    state, (A, B), linkage = now.state, merged_pair(now), now.params.linkage
    after = f"That leaves {count(len(now.rows) - len(state.merges), 'cluster')}."
    if len(state.merges) > below_cut(now):
        after = "This is above the cut."
    yield (
        f"A, {cluster_name(now, A)}, merges with B, {cluster_name(now, B)}: "
        f"{REASONS[linkage].format(number(state.height) + units(now.data))}. {after}"
    )
    yield from (_ward if linkage == "ward" else _over_pairs)(now, A, B)
    if len(others := np.flatnonzero(np.isfinite(state.D[state.a]))):
        yield _lance_williams(now, A, B, others)


@phase("Cut the dendrogram")
def cut(now: Now) -> Account:
    (low, high), points, kept, code = cut_span(now), len(now.rows), below_cut(now), now.code
    if not kept or kept == points - 1:
        where = "That is below every merge." if kept < points - 1 else "That is above every merge."
    elif low == high:
        where = "Merges tie at that height, so the earlier ones are kept."
    else:
        where = (
            f"So does any cut from {number(low)} to {number(high)}: "
            "the wider that gap, the better separated the clusters."
        )
    height = f"{number(cut_height(now))}{units(now.data)}"
    yield f"A cut at a height of {height} leaves {count(points - kept, 'cluster')}. {where}"
    below = Symbol("M", "merges below the cut", kept)
    if low < high:
        m = Index.of("m", "merge", points - 1, max(kept - 1, 0))
        h = Symbol("h", "the height of a merge", code.heights, m)
        t = Symbol("t", "the height of the cut", cut_height(now))
        yield (below := Formula("M", below.meaning, total(m, indicator(h, "<", t))))
    n = Symbol("n", "the number of points", points)
    yield Formula("k", "number of clusters", n - below, len(np.unique(labels_of(now))))
    if 0 < kept < points - 1:
        under = Symbol("h_M", "the highest merge below the cut", code.heights[kept - 1])
        over = Symbol("h_{M+1}", "the lowest merge above it", code.heights[kept])
        yield Formula(r"\text{gap}", "gap that the cut is in", over - under, code.gaps[kept - 1])
