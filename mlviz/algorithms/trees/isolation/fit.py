"""An isolation forest: a point that a few random cuts set apart is an anomaly."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number, Place
from mlviz.algorithms.trees import options
from mlviz.algorithms.trees.ensemble import Ensemble
from mlviz.algorithms.trees.grower import Grower, Limits
from mlviz.algorithms.trees.impurity import Target
from mlviz.algorithms.trees.splits import BARRED, Columns, Cuts, Leaves
from mlviz.algorithms.trees.tree import Tree
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

USUAL_SAMPLES = 256
USUAL_THRESHOLD = 0.5
WATCHED_TREES = 2  # grown a level at a step


@dataclass(frozen=True)
class Params:
    n_estimators: Annotated[int, options.N_ESTIMATORS] = 100
    contamination: Annotated[
        float | str,
        Number(
            "Contamination",
            "The share of points to flag. With auto, those that score above 0.5.",
            slider=(0.01, 0.5),
            most=0.5,
            words=("auto",),
            main=True,
            redo_from="flag",
        ),
    ] = "auto"
    max_samples: Annotated[
        int | str,
        Number(
            "Points a tree",
            "How many points each tree is grown on. With auto, at most 256.",
            slider=(8, 512),
            log=True,
            whole=True,
            least=2,
            words=("auto",),
        ),
    ] = "auto"
    follow: Annotated[
        tuple[float, float] | None,
        Place("", "The point nearest to here is followed.", look=True, public=False),
    ] = None


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    forest: Ensemble  # adds up path lengths
    rows: Ints  # that the newest tree is grown on
    scores: Floats
    tree: Tree
    threshold: float | None = None

    def score(self, X: Floats) -> Floats:
        if not len(self.forest):
            return np.full(len(X), USUAL_THRESHOLD)
        return score_of(self.forest.mean(X)[0], len(self.rows))

    def flags(self, scores: Floats) -> Ints:
        """-1 for an anomaly, otherwise 1. Scores that differ only by rounding count as equal."""
        return np.where(scores > (self.threshold or USUAL_THRESHOLD) + 1e-12, -1, 1)

    def predict(self, X: Floats) -> Ints:
        return self.flags(self.score(X))


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    now = start or (yield from plant(data.X, params, random))

    # Flag the points that score highest
    share, cut = params.contamination, 0.5
    if not isinstance(share, str):
        cut = np.quantile(now.scores, 1 - share)
    yield replace(now, phase="flag", threshold=cut)
    return Ending.CONVERGED


def plant(X: Floats, params: Params, random: Streams) -> Generator[State, None, State]:
    n, m = len(X), samples_per_tree(len(X), params)
    forest, total = Ensemble(np.zeros(1)), np.zeros(n)
    s = np.full(n, 0.5)

    for t in range(1, params.n_estimators + 1):
        rows = random.batches.permutation(n)[:m]
        grower = RandomGrower(X[rows], random.init)
        watched = t <= WATCHED_TREES

        # Cut each group at a random place
        while watched and grower.deepen():
            tree = grower.tree
            yield State("cut", forest, rows, s, tree)

        # Count the cuts that isolate a point
        tree = grower.grow()
        path = tree.depth + usual_path(tree.size)
        yield State("path", forest, rows, s, tree)

        # A short mean path scores high
        forest = forest.plus(tree, path[:, None])
        total += path[tree.apply(X)]
        s = score_of(total / t, m)
        now = State("score", forest, rows, s, tree)
        yield now
    return now


def score_of(mean_path: Floats, m: int) -> Floats:
    return np.asarray(2 ** (-mean_path / usual_path(m)))


def usual_path(n: int | Ints) -> Floats:
    """The cuts that it takes, on average, to isolate one point of n."""
    many = np.maximum(n, 2)
    harmonic = np.log(many - 1) + np.euler_gamma
    return np.where(many > 2, 2 * harmonic - 2 * (many - 1) / many, n - 1)


def samples_per_tree(n: int, params: Params) -> int:
    return min(n, USUAL_SAMPLES if isinstance(params.max_samples, str) else params.max_samples)


class RandomGrower(Grower):
    """Each point is a target of its own, so a leaf is pure only when it holds just one."""

    def __init__(self, X: Floats, rng: np.random.Generator) -> None:
        target = Target.numbers(np.arange(len(X)), np.ones(len(X)))
        super().__init__(Columns(X), target, Limits(max_depth=(len(X) - 1).bit_length()), rng)

    def choose(self, leaves: Leaves) -> Cuts:
        """Any feature that varies, and any place within its range."""
        low, high = self.ranges(leaves)
        feature = (self.rng.random(low.shape) + (low == high)).argmin(axis=0)
        low, high = (ends[feature, np.arange(len(feature))] for ends in (low, high))
        share = self.rng.random(len(feature))
        place = np.maximum((1 - share) * low + share * high, low)
        return Cuts(feature, np.where(place < high, place, low), np.where(low < high, 0, BARRED))
