"""What k-means says and works out at each kind of step."""

import numpy as np

from mlviz.algorithms.clustering.kmeans.params import Params
from mlviz.algorithms.clustering.wording import units
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.data.sample import Sample
from mlviz.maths import Formula, Index, Symbol, argmax, argmin, minimum, norm, total
from mlviz.scene.words import count, number, percent

Now = Moment[Sample, Params]

MOST_WORKED = 4  # clusters


def _clusters(now: Now) -> Index:
    """Worked for the cluster that the picked row is in."""
    state = now.state
    chosen = state.labels[now.rows.chosen] if "labels" in state else 0
    return Index.of("k", "cluster", len(state.centroids), chosen)


def _point(now: Now) -> Symbol:
    return Symbol("x", "the point", now.code.X, now.rows, labels=now.data.feature_names)


def _distances(now: Now, k: Index) -> Formula:
    mu = Symbol(r"\mu", "a centroid", now.code.centroids, k, labels=now.data.feature_names)
    computed = now.code.distances if "distances" in now.state else None
    meaning = "squared Euclidean distance to each centroid"
    return Formula(
        "d^2", meaning, norm(_point(now) - mu) ** 2, computed, over=(now.rows, k), each=k
    )


def _inertia(now: Now, k: Index, distances: Formula) -> Formula:
    return Formula("J", "inertia", total(now.rows, minimum(k, distances)), now.code.inertia)


@phase("Initialise the centroids")
def initialise(now: Now) -> Account:
    placed, k = len(now.state.centroids), _clusters(now)
    if not isinstance(now.params.init, str):
        start = "The centroids start where they were placed; drag one to try another start."
    elif placed < now.params.n_clusters:
        start = "k-means++ takes a random point as the first centroid."
    else:
        start = f"The centroids start at {count(placed, 'point')} drawn at random."
    if now.params.restarts > 1:
        start = f"Restart {now.state.restart} of {now.params.restarts}. {start}"
    yield (
        f"{start} The inertia, the sum of squared distances to the nearest centroid, "
        f"is {number(now.loss)}."
    )
    yield (distances := _distances(now, k))
    yield _inertia(now, k, distances)


@phase("k-means++: draw a centroid")
def seed(now: Now) -> Account:
    state, i, code = now.state, now.rows, now.code
    yield (
        f"Row {i.numbers[state.drawn]} becomes centroid {len(state.centroids)}. Its distance from "
        f"the other centroids gave it a probability of {percent(state.probabilities[state.drawn])}"
        f", against {percent(1 / len(i))} in a uniform draw. {now.loss_change()}."
    )
    earlier = Index.of("k", "cluster", len(state.centroids) - 1)
    mu = Symbol(r"\mu", "an earlier centroid", code.centroids[:-1], earlier)
    meaning = "squared distance to the nearest earlier centroid"
    squared = minimum(earlier, norm(_point(now) - mu) ** 2)
    if not squared.value.any():
        squared, meaning = squared + 1, f"{meaning}, plus 1 since all are 0"
    yield (D2 := Formula("D^2", meaning, squared, code.D2))
    yield Formula("P", "probability of being drawn", D2 / total(i, D2), code.probabilities)


@phase("Assign points to centroids", detail=True)
def assign(now: Now) -> Account:
    state, k = now.state, _clusters(now)
    if state.old_labels is None:
        yield f"Every point is assigned to its nearest centroid. The inertia is {number(now.loss)}."
    elif switched := int((state.labels != state.old_labels).sum()):
        yield f"{count(switched, 'point')} moved to a nearer centroid. {now.loss_change()}."
    else:
        yield "Every point is already assigned to its nearest centroid, so nothing changes."
    yield (distances := _distances(now, k))
    assigned = argmin(k, Symbol("d^2", distances.meaning, now.code.distances, (now.rows, k)))
    yield Formula("c", "the cluster that the point is assigned to", assigned, now.code.labels)
    yield _inertia(now, k, distances)


def _errors(now: Now, centroids: Symbol) -> Formula:
    meaning = "squared distance to its own centroid"
    return Formula("e", meaning, norm(_point(now) - centroids) ** 2, now.code.errors)


def _own_centroid(now: Now) -> Symbol:
    own, names = now.code.centroids[now.state.labels], now.data.feature_names
    return Symbol(r"\mu_{c_{<i>}}", "the point's own centroid", own, now.rows, labels=names)


@phase("Update the centroids")
def update(now: Now) -> Account:
    state, code, names = now.state, now.code, now.data.feature_names
    shifts = np.linalg.norm(state.centroids - state.before.centroids, axis=1)
    yield (
        f"Each centroid moves to the mean of its points. Centroid {shifts.argmax() + 1} moves "
        f"furthest, {number(shifts.max())}{units(now.data)}. {now.loss_change()}."
    )
    clusters = _clusters(now)
    others = (k for k in np.flatnonzero(state.sizes).tolist() if k != clusters.chosen)
    for cluster in [clusters.chosen, *others][:MOST_WORKED]:
        members, k = np.flatnonzero(state.labels == cluster), clusters.only([cluster])
        i = now.rows.only(members, r"i \in C_k")
        x = Symbol("x", "a point of the cluster", code.X[members], i, labels=names)
        n = Symbol("n", "the number of points in the cluster", code.sizes[[cluster]], k)
        mean = 1 / n * total(i, x)
        yield Formula(r"\mu", "new centroid", mean, code.centroids[[cluster]], labels=names)
    yield (errors := _errors(now, _own_centroid(now)))
    yield Formula("J", "inertia", total(now.rows, errors), code.inertia)


@phase("Relocate an empty centroid", detail=True)
def relocate(now: Now) -> Account:
    state, i = now.state, now.rows
    yield (
        f"No point was assigned to centroid {state.sizes.argmin() + 1}, so it restarts at row "
        f"{i.numbers[state.furthest]}, the point furthest from its own centroid."
    )
    yield (errors := _errors(now, _own_centroid(now)))
    yield Formula("i^*", "the furthest point", argmax(i, errors), now.code.furthest)


@phase("Keep the best restart")
def keep(now: Now) -> Account:
    state = now.state
    yield (
        f"Restart {state.restart} ended with the least inertia of the {len(state.inertias)}, "
        f"{number(state.inertia)}, so its centroids are kept. The worst ended with "
        f"{number(state.inertias.max())}."
    )
    r = Index.of("r", "restart", len(state.inertias), state.restart - 1)
    inertias = Symbol("J", "the inertia that a restart ended with", now.code.inertias, r)
    yield Formula(r"J^{*}", "the least inertia", minimum(r, inertias), now.code.inertia)
