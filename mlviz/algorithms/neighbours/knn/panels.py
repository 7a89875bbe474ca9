"""k-NN's insides: the vote, the distances, and how well each k does."""

from functools import lru_cache, partial

import numpy as np

from mlviz.algorithms.neighbours.knn.phases import Now
from mlviz.algorithms.neighbours.memory import tally, weights_of
from mlviz.algorithms.neighbours.search import distance, effort, nearest
from mlviz.algorithms.staged import part
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Lines, curve
from mlviz.scene.panels import Bar, Bars, Changes, Deferred, Panel, Plot, Table
from mlviz.scene.words import number, percent

MOST_LISTED = 9
MOST_K = 50
MOST_TRIED = 600
MOST_EFFORT = 10_000_000
QUICK_POINTS = 400


def neighbours_of(now: Now) -> Ints:
    """Those found so far, nearest first."""
    return now.state.neighbours if "neighbours" in now.state else np.zeros(0, dtype=int)


def panels(now: Now) -> tuple[Panel, ...]:
    found: list[Panel] = [] if now.data.regression else [_votes(now)]
    if len(now.data.X) > 2:
        later = Deferred("by-k", "Error against k", partial(_by_k, now))
        found.append(_by_k(now) if len(now.data.X) <= QUICK_POINTS else later)
    table = _distances(now)
    return (table, *found) if len(now.data.X) <= MOST_LISTED else (*found, table)


def _votes(now: Now) -> Bars:
    state, data, voted = now.state, now.data, "votes" in now.state
    counts = np.bincount(data.y[neighbours_of(now)], minlength=len(data.classes))
    values = state.votes if voted else counts
    texts = map(percent, state.votes) if voted else map(str, counts)
    bars = tuple(
        Bar(data.class_name(k), float(values[k]), text, int(data.classes[k]))
        for k, text in enumerate(texts)
    )
    return Bars("votes", "The vote" if voted else "Neighbours so far", bars)


def _distances(now: Now) -> Table:
    """Nearest first. A rank marks each neighbour that has been taken."""
    state, data, found = now.state, now.data, len(neighbours_of(now))
    measured = state.phase != "store"
    d = distance(data.X - state.query, now.params.metric)
    rows = (np.argsort(d, kind="stable") if measured else np.arange(len(d)))[:MOST_LISTED]
    cells = tuple(
        (
            str(now.rows.numbers[row]),
            number(data.y[row]) if data.regression else data.class_name(data.y[row]),
            number(d[row]) if measured else "",
            str(n + 1) if n < found else "",
            percent(state.w[n]) if n < found and "w" in state else "",
        )
        for n, row in enumerate(rows)
    )
    title = "Standardized distances" if data.standardized else "Distances to the query"
    if len(rows) < len(d):
        title += f" ({'nearest' if measured else 'first'} {len(rows)} of {len(d):,})"
    header = ("row", data.target_name if data.regression else "class", "distance", "rank", "weight")
    roles = () if data.regression else tuple(data.classes[data.y[rows]].tolist())
    newest = found - 1 if state.phase == "neighbour" and found <= len(rows) else None
    ids = tuple(data.ids[rows].tolist())
    return Table("neighbours", title, header, cells, roles, ids=ids, chosen=newest)


def _tried_count(data: Sample, metric: str) -> int:
    each = effort(len(data.X), data.X.shape[1], min(MOST_K, len(data.X) - 1), metric)
    return int(np.clip(MOST_EFFORT // each, 20, MOST_TRIED))


@lru_cache(maxsize=2)
def errors_by_k(data: Sample, weights: str, metric: str) -> tuple[Floats, Floats]:
    """From k = 1 up: the error on training points, and on each when it is left out."""
    most = min(MOST_K, len(data.X) - 1)
    tried = np.random.default_rng(0).permutation(len(data.X))[: _tried_count(data, metric)]
    rows, gaps = nearest(data.X, data.X[tried], most + 1, metric)
    # Each point itself comes first, even among its copies.
    order = np.lexsort((rows, gaps, rows != tried[:, None]))
    y, gaps = data.y[np.take_along_axis(rows, order, 1)], np.take_along_axis(gaps, order, 1)
    classes, truth = 0 if data.regression else len(data.classes), data.y[tried]

    def error(first: int, k: int) -> float:
        used = slice(first, first + k)
        outputs = tally(y[:, used], weights_of(gaps[:, used], weights), classes)
        if classes:
            return float(100 * np.mean(outputs.argmax(axis=0) != truth))
        return float(np.sqrt(np.mean((outputs[0] - truth) ** 2)))

    own, left_out = np.array([[error(first, k + 1) for k in range(most)] for first in (0, 1)])
    return own, left_out


def _by_k(now: Now) -> Plot:
    own, left_out = errors_by_k(now.data, now.params.weights, now.params.metric)
    ks, k = np.arange(1, len(own) + 1), min(now.params.n_neighbors, len(own))
    marks = [
        Lines("own", curve(ks, own), "muted", dashed=True, legend="training"),
        Lines("left out", curve(ks, left_out), legend="leave-one-out"),
    ]
    here = Dots("k", np.array([[k, left_out[k - 1]]]), "accent", "ball", 12, glide=True)

    def drag(xy: Floats) -> Changes:
        return {"n_neighbors": int(np.clip(round(xy[0]), 1, len(ks)))}

    top = float(max(own.max(), left_out.max())) or 1.0
    bounds = Bounds(0, len(ks) + 1, -0.06 * top, 1.1 * top)
    shown = (*marks, here) if k == now.params.n_neighbors else tuple(marks)
    up = "RMSE" if now.data.regression else "error rate, %"
    title = "Error against k" + part(
        _tried_count(now.data, now.params.metric), len(now.data.X), "points"
    )
    return Plot("by-k", title, shown, bounds, "k", up, drag=drag, hint="drag to set k")
