"""AdaBoost (SAMME): each stump concentrates on the points that the last one got wrong."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number
from mlviz.algorithms.trees import options
from mlviz.algorithms.trees.ensemble import Ensemble, softmax
from mlviz.algorithms.trees.grower import Grower, Limits
from mlviz.algorithms.trees.impurity import Target
from mlviz.algorithms.trees.splits import Columns
from mlviz.algorithms.trees.tree import Tree, verdict
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.sample import Sample

LIGHTEST = 1e-15  # no weight fades away altogether
ROUNDING = 1e-12


@dataclass(frozen=True)
class Params:
    n_estimators: Annotated[
        int, replace(options.N_ESTIMATORS, label="Stumps", help="The most stumps to add.")
    ] = 50
    learning_rate: Annotated[
        float,
        Number("Learning rate", "Scales every stump's say.", slider=(0.05, 2), log=True, main=True),
    ] = 1.0


@dataclass(frozen=True, eq=False)
class Stump:
    tree: Tree
    wrong: Bools
    error: float  # the weight of its mistakes


@dataclass(frozen=True, eq=False)
class Council:
    """The stumps so far, and how their vote does on the training points."""

    votes: Ensemble
    fitted: Ints
    error: float
    says: tuple[float, ...] = ()
    errors: tuple[float, ...] = ()

    def shares(self, total: Floats) -> Floats:
        return total / (sum(self.says) or 1)


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    council: Council
    weights: Floats
    stump: Stump | None = None

    def probabilities(self, X: Floats) -> Floats:
        """As scikit-learn has them, which keeps them close to even."""
        shares = self.council.shares(self.council.votes.total(X))
        return softmax(shares * len(shares) / (len(shares) - 1) ** 2)

    def predict(self, X: Floats) -> Ints:
        return verdict(self.council.votes.total(X))


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    n, K = len(data.y), len(data.classes)
    recruit = Recruiter(data, random.init)
    council = recruit.council

    # Every point starts with equal weight
    w = np.full(n, 1 / n)
    yield State("start", council, w)

    for t in range(1, params.n_estimators + 1):
        # Find the best cut for these weights
        stump = recruit.best_stump(w)
        error = stump.error
        yield State("stump", council, w, stump)

        if error >= 1 - 1 / K - ROUNDING:
            break

        # The lower its error, the more say
        say = 1.0
        if error > 0:
            odds = (1 - error) / error
            say = np.log(odds * (K - 1))
            say *= params.learning_rate
        council = recruit.admit(stump, say)
        yield State("vote", council, w, stump)

        if error == 0 or t == params.n_estimators:
            break

        # Shift weight towards its mistakes
        w = np.where(stump.wrong, w, w * np.exp(-say))
        w = np.maximum(w / w.sum(), LIGHTEST)
        yield State("weigh", council, w, stump)
    return Ending.CONVERGED if council.says else Ending.UNSUITABLE_DATA


class Recruiter:
    """Grows stumps, and keeps the running vote on the training points."""

    def __init__(self, data: Sample, rng: np.random.Generator) -> None:
        self.data, self.rng, self.columns = data, rng, Columns(data.X)
        self.total = np.zeros((len(data.classes), len(data.y)))
        self.council = Council(Ensemble(np.zeros(len(data.classes))), *self._outcome())

    def best_stump(self, weights: Floats) -> Stump:
        data = self.data
        tree = Grower(self.columns, Target.of(data, weights), Limits(max_depth=1), self.rng).grow()
        wrong = tree.value.argmax(axis=1)[tree.apply(data.X)] != data.y
        return Stump(tree, wrong, float(weights[wrong].sum() / weights.sum()))

    def admit(self, stump: Stump, say: float) -> Council:
        tree, old = stump.tree, self.council
        says = say * np.eye(len(self.total))[tree.value.argmax(axis=1)]
        self.total += says[tree.apply(self.data.X)].T
        record = (*old.says, float(say)), (*old.errors, stump.error)
        self.council = Council(old.votes.plus(tree, says), *self._outcome(), *record)
        return self.council

    def _outcome(self) -> tuple[Ints, float]:
        fitted = verdict(self.total)
        return fitted, float(np.mean(fitted != self.data.y))
