"""A random forest: deep trees, made different by chance, that vote."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import TASK, Flag
from mlviz.algorithms.trees import options
from mlviz.algorithms.trees.ensemble import Ensemble
from mlviz.algorithms.trees.grower import Grower, Limits
from mlviz.algorithms.trees.impurity import Target, class_weights
from mlviz.algorithms.trees.splits import Columns, Scan
from mlviz.algorithms.trees.tree import Tree, verdict
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample


@dataclass(frozen=True)
class Params:
    task: Annotated[str, TASK] = "classification"
    n_estimators: Annotated[int, options.N_ESTIMATORS] = 100
    max_depth: Annotated[int | None, replace(options.MAX_DEPTH, main=True)] = None
    max_features: Annotated[int | str | None, options.MAX_FEATURES] = "sqrt"
    bootstrap: Annotated[
        bool, Flag("Bootstrap", "Each tree draws its own points. Otherwise it gets all of them.")
    ] = True
    min_samples_leaf: Annotated[int, options.MIN_SAMPLES_LEAF] = 1
    criterion: Annotated[str, options.CRITERION] = "gini"
    class_weight: Annotated[str, options.CLASS_WEIGHT] = "none"


@dataclass(frozen=True, eq=False)
class Tally:
    """The forest so far, and how it does on the training points."""

    forest: Ensemble
    fitted: Floats
    error: float  # the share of mistakes, or the mean squared error
    judged: int = 0  # the points that some tree left out of its bag
    oob_error: float = 0
    oob_variance: float = 0  # of the judged points' targets


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    tally: Tally
    draws: Ints  # how often each point is in this tree's bag
    tree: Tree | None = None
    scan: Scan | None = None  # of the root

    def probabilities(self, X: Floats) -> Floats:
        forest = self.tally.forest
        if not len(forest):
            return np.full((len(forest.start), len(X)), 1 / len(forest.start))
        return forest.mean(X)

    def predict(self, X: Floats) -> Floats:
        if not len(self.tally.forest):
            return np.full(len(X), self.tally.fitted[0])
        return verdict(self.tally.forest.mean(X))


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    n, votes = len(data.X), Votes(data)
    plant = Planter(data, params, random.init)
    tally = votes.tally()

    for _ in range(params.n_estimators):
        # Draw n points, with replacement
        bag = np.arange(n)
        if params.bootstrap:
            bag = random.batches.choice(n, n)
        draws = np.bincount(bag, minlength=n)
        yield State("bag", tally, draws)

        # A cut may use only some features
        grower = plant(draws)
        grower.deepen()
        tree, scan = grower.tree, grower.last_scan
        yield State("pick", tally, draws, tree, scan)

        # Grow on, picking anew at every cut
        tree = grower.grow()
        yield State("tree", tally, draws, tree)

        # Average the trees. Test each point
        # on the trees that never saw it
        votes.add(tree, unseen=draws == 0)
        tally = votes.tally()
        yield State("vote", tally, draws, tree)
    return Ending.CONVERGED


def limits_of(params: Params) -> Limits:
    return Limits(params.max_depth, params.min_samples_leaf, max_features=params.max_features)


class Planter:
    """Starts a tree in which each point counts as often as it was drawn."""

    def __init__(self, data: Sample, params: Params, rng: np.random.Generator) -> None:
        self.data, self.params, self.rng = data, params, rng
        self.columns, self.weights = Columns(data.X), class_weights(data, params.class_weight)

    def __call__(self, draws: Ints) -> Grower:
        target = Target.of(self.data, draws * self.weights, self.params.criterion)
        return Grower(self.columns, target, limits_of(self.params), self.rng)


class Votes:
    """Running totals for each training point: of every tree, and of those that never saw it."""

    def __init__(self, data: Sample) -> None:
        outputs, n = 1 if data.regression else len(data.classes), len(data.X)
        self.data, self.forest = data, Ensemble(np.zeros(outputs))
        self.every, self.unseen = np.zeros((2, outputs, n))
        self.judges = np.zeros(n)

    def add(self, tree: Tree, unseen: Ints) -> None:
        outputs = tree.outputs(self.data.X)
        self.forest = self.forest.plus(tree, tree.value)
        self.every += outputs
        self.unseen += outputs * unseen
        self.judges += unseen

    def tally(self) -> Tally:
        y, judged = self.data.y, self.judges > 0
        if len(self.forest):
            fitted = verdict(self.every / len(self.forest))
        else:
            fitted = np.full(len(y), y.mean() if self.data.regression else np.bincount(y).argmax())
        tally = Tally(self.forest, fitted, self._error(fitted, y))
        if not judged.any():
            return tally
        error = self._error(verdict(self.unseen[:, judged] / self.judges[judged]), y[judged])
        return replace(
            tally, judged=int(judged.sum()), oob_error=error, oob_variance=y[judged].var()
        )

    def _error(self, made: Floats, y: Floats) -> float:
        return float(np.mean((made - y) ** 2 if self.data.regression else made != y))
