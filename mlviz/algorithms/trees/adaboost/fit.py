"""AdaBoost (SAMME): each stump concentrates on the rows that the last one got wrong."""

from collections.abc import Callable

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.trees.adaboost.params import Params
from mlviz.algorithms.trees.ensemble import Ensemble
from mlviz.algorithms.trees.grower import Grower, Limits
from mlviz.algorithms.trees.impurity import Target
from mlviz.algorithms.trees.splits import Columns
from mlviz.algorithms.trees.tree import Tree
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

MIN_WEIGHT = 1e-15  # no weight fades away altogether
ROUNDING = 1e-12


def adaboost(
    X: Floats, y: Ints, K: int, M: int, eta: float, fit_stump: Callable[[Floats], Tree]
) -> Steps:
    n = len(y)
    ensemble = Ensemble(np.zeros(K))
    alphas: list[float] = []
    epsilons: list[float] = []
    votes = np.zeros((K, n))
    y_hat = votes.argmax(axis=0)

    # Give every row the same weight
    w = np.full(n, 1 / n)
    yield "start"

    for m in range(1, M + 1):
        # Fit a stump to the weighted rows,
        # and find its weighted error
        stump = fit_stump(w)
        h = stump.predict(X)
        wrong = h != y
        epsilon = w[wrong].sum() / w.sum()
        yield "stump"

        if epsilon >= 1 - 1 / K - ROUNDING:
            break  # no better than chance

        # Weight its vote by SAMME's alpha
        alpha = 1.0
        if epsilon > 0:
            odds = (1 - epsilon) / epsilon
            alpha = eta * np.log(odds * (K - 1))
        votes[h, np.arange(n)] += alpha
        y_hat = votes.argmax(axis=0)
        ensemble = add(ensemble, stump, alpha)
        alphas.append(alpha)
        epsilons.append(epsilon)
        yield "vote"

        if epsilon == 0 or m == M:
            break

        # Multiply the mistakes' weights by
        # exp(alpha), and normalise. The -1
        # cancels, and prevents an overflow
        w = w * np.exp(alpha * (wrong - 1))
        total = w.sum()
        w = np.maximum(w / total, MIN_WEIGHT)
        yield "reweight"
    return None if alphas else "unsuitable_data"


def add(ensemble: Ensemble, stump: Tree, alpha: float) -> Ensemble:
    # Each leaf gives alpha to its heaviest class
    one_hot = np.eye(len(ensemble.start))
    classes = stump.value.argmax(axis=1)
    return ensemble.plus(stump, alpha * one_hot[classes])


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    columns = Columns(data.X)

    @hidden
    def fit_stump(w: Floats) -> Tree:
        return Grower(columns, Target.of(data, w), Limits(max_depth=1), random.init).grow()

    K, M = len(data.classes), params.n_estimators
    return (yield from adaboost(data.X, data.y, K, M, params.learning_rate, fit_stump))
