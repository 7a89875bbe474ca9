"""The functions that a student can be asked to write: a right one, inputs, and the usual slips.

Each has a starter of the same name in `resources/exercises/`.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from mlviz.arrays import Floats, Ints

Arguments = dict[str, Any]


def assign(X: Floats, centroids: Floats) -> Ints:
    offsets = X[:, None] - centroids
    distances = (offsets**2).sum(axis=2)
    return distances.argmin(axis=1)  # type: ignore[no-any-return]


def means(X: Floats, labels: Ints, k: int) -> Floats:
    return np.array([X[labels == j].mean(axis=0) for j in range(k)])


def squared_error_gradient(X: Floats, y: Floats, w: Floats) -> Floats:
    error = X @ w - y
    return X.T @ error / len(y)  # type: ignore[no-any-return]


def cross_entropy_gradient(X: Floats, y: Floats, w: Floats) -> Floats:
    p = 1 / (1 + np.exp(-X @ w))
    return X.T @ (p - y) / len(y)  # type: ignore[no-any-return]


def entropy(y: Ints) -> float:
    _, counts = np.unique(y, return_counts=True)
    p = counts / len(y)
    return float(-(p * np.log2(p)).sum())


def best_split(x: Floats, y: Ints) -> float:
    values = np.unique(x)
    thresholds = (values[:-1] + values[1:]) / 2
    costs = [(x <= t).sum() * gini(y[x <= t]) + (x > t).sum() * gini(y[x > t]) for t in thresholds]
    return float(thresholds[np.argmin(costs)])


def vote(X: Floats, y: Ints, query: Floats, k: int) -> int:
    distances = ((X - query) ** 2).sum(axis=1)
    nearest = np.argsort(distances)[:k]
    return int(np.bincount(y[nearest]).argmax())


def gini(y: Ints) -> float:
    return float(1 - ((np.bincount(y) / len(y)) ** 2).sum())


def _whole(rng: Generator, *shape: int) -> Floats:
    return rng.integers(-4, 5, shape).astype(float)


def _apart(values: Any) -> bool:
    """An input with a tie would have two right answers."""
    return bool((np.diff(np.sort(values), axis=-1) > 1e-9).all())


def _for_assign(rng: Generator, n: int, d: int) -> Arguments | None:
    X, centroids = _whole(rng, n, d), _whole(rng, 2 + n // 5, d)
    distances = np.sort(((X[:, None] - centroids) ** 2).sum(axis=2))
    return {"X": X, "centroids": centroids} if _apart(distances[:, :2]) else None


def _for_means(rng: Generator, n: int, d: int) -> Arguments:
    k = 1 + n // 3
    return {"X": _whole(rng, n, d), "labels": rng.permutation(n) % k, "k": k}


def _for_gradient(rng: Generator, n: int, d: int) -> Arguments:
    return {"X": _whole(rng, n, d), "y": rng.integers(0, 2, n), "w": _whole(rng, d) / 2}


def _for_entropy(rng: Generator, n: int, d: int) -> Arguments:
    return {"y": rng.integers(0, d + 1, n)}


def _split_costs(x: Floats, y: Ints, weighted: bool = True) -> dict[float, float]:
    values = np.unique(x)
    return {
        t: sum((side.sum() if weighted else 1) * gini(y[side]) for side in (x <= t, x > t))
        for t in (values[:-1] + values[1:]) / 2
    }


def _for_split(rng: Generator, n: int, d: int) -> Arguments | None:
    x, y = rng.integers(0, 2 * n, n).astype(float), rng.integers(0, 2, n)
    costs = sorted(_split_costs(x, y).values())
    return {"x": x, "y": y} if costs and _apart(costs[:2]) else None


def _for_vote(rng: Generator, n: int, d: int) -> Arguments | None:
    X, query, k = _whole(rng, n, d), _whole(rng, d), 1 if n < 4 else 3
    is_clear = _apart(np.sort(((X - query) ** 2).sum(axis=1))[k - 1 : k + 1])
    return {"X": X, "y": rng.integers(0, 2, n), "query": query, "k": k} if is_clear else None


def _chosen(costs: dict[float, float], choose: Callable[..., float]) -> float:
    return choose(costs, key=costs.__getitem__)


class Function(NamedTuple):
    title: str
    reference: Callable[..., Any]
    arguments: Callable[[Generator, int, int], Arguments | None]  # for n rows of d features
    slips: Mapping[str, Callable[..., Any]]  # by their hints


FUNCTIONS = {
    "assign": Function(
        "Assign points to centroids", assign, _for_assign,
        {
            "That is the farthest centroid: use argmin.":
                lambda X, centroids: ((X[:, None] - centroids) ** 2).sum(2).argmax(1),
            "Rows for columns: that is each centroid's nearest point. Check the axis.":
                lambda X, centroids: assign(centroids, X),
            "That is the Manhattan distance. Square the differences.":
                lambda X, centroids: np.abs(X[:, None] - centroids).sum(2).argmin(1),
        },
    ),
    "means": Function(
        "Move centroids to their means", means, _for_means,
        {
            "That is each cluster's sum: a 1/n is missing.":
                lambda X, labels, k: [X[labels == j].sum(0) for j in range(k)],
            "Divide by the size of the cluster, and not of all the data.":
                lambda X, labels, k: [X[labels == j].sum(0) / len(X) for j in range(k)],
            "That is the mean of every number. Give mean an axis.":
                lambda X, labels, k: [X[labels == j].mean() for j in range(k)],
        },
    ),
    "squared_error_gradient": Function(
        "The gradient of the squared error", squared_error_gradient, _for_gradient,
        {"The ½ in the loss cancels the 2.": lambda **a: 2 * squared_error_gradient(**a)},
    ),
    "cross_entropy_gradient": Function(
        "The gradient of the cross-entropy", cross_entropy_gradient, _for_gradient,
        {
            "The sigmoid is missing.": squared_error_gradient,
            "The sign in the sigmoid is wrong.": lambda X, y, w: cross_entropy_gradient(X, y, -w),
        },
    ),
    "entropy": Function(
        "The entropy of some labels", entropy, _for_entropy,
        {
            "That is in nats. For bits, use log2.": lambda y: entropy(y) * np.log(2),
            "That is the Gini impurity.": gini,
        },
    ),
    "best_split": Function(
        "The best split of one feature", best_split, _for_split,
        {
            "Weight each side's impurity by its number of rows.":
                lambda x, y: _chosen(_split_costs(x, y, weighted=False), min),
            "That is the worst split: take the least impurity.":
                lambda x, y: _chosen(_split_costs(x, y), max),
            "The threshold is halfway between two values.":
                lambda x, y: x[x < best_split(x, y)].max(),
        },
    ),
    "vote": Function(
        "The vote of the nearest neighbours", vote, _for_vote,
        {
            "That is the nearest one alone. Let k vote.":
                lambda X, y, query, k: vote(X, y, query, 1),
            "Those are the farthest points. Sort upwards.":
                lambda X, y, query, k: np.bincount(
                    y[np.argsort(-((X - query) ** 2).sum(1))[:k]]
                ).argmax(),
        },
    ),
}  # fmt: skip
