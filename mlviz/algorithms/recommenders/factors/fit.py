"""Matrix factorization by alternating least squares."""

from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Annotated, NamedTuple

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.recommenders.common import USER, rmse
from mlviz.algorithms.settings import Number
from mlviz.arrays import Floats, Ints
from mlviz.data.ratings import Ratings

TOLERANCE = 1e-4  # a fall in the loss, as a share of it, that counts as none
FIRST_SIZE = 0.3


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int,
        Number(
            "Factors  k",
            "How many hidden tastes describe each user and item.",
            slider=(1, 8),
            whole=True,
            least=1,
            most=50,
            main=True,
        ),
    ] = 2
    alpha: Annotated[
        float,
        Number(
            "Penalty  α",
            "Pulls factors and biases towards 0, most where there are few ratings.",
            slider=(0.001, 100),
            log=True,
            least=1e-6,
            main=True,
            live=True,
        ),
    ] = 2.0
    blend: Annotated[
        float,
        Number(
            "Blend in features",
            "How much of the ranking comes from the items' features, where they have any.",
            slider=(0, 1),
            least=0,
            most=1,
            main=True,
            look=True,
            public=False,
        ),
    ] = 0.0
    max_iter: Annotated[
        int,
        Number(
            "Most rounds",
            "When to give up.",
            slider=(1, 500),
            log=True,
            whole=True,
            least=1,
            most=100_000,
            live=True,
        ),
    ] = 100
    user: Annotated[int, replace(USER, look=True)] = 0


class Scale(NamedTuple):
    """Training is on standardized ratings, so that α means the same for stars and for percent."""

    mean: float
    spread: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    data: Ratings
    scale: Scale
    users: Floats  # a row for each: its bias, and then its factors
    items: Floats
    loss: float
    rmse: float
    round: int

    def score(self, user: Ints, item: Ints) -> Floats:
        """Standardized. An unknown user or item, -1, has no bias and no factors."""
        p = np.where(user[:, None] >= 0, self.users[user], 0)
        q = np.where(item[:, None] >= 0, self.items[item], 0)
        return combine(p, q)

    def guess(self, user: Ints, item: Ints) -> Floats:
        return rating(self.score(user, item), self.scale)

    def fitted(self) -> Floats:
        return self.guess(self.data.user, self.data.item)


def fit(data: Ratings, params: Params, random: Streams, start: State | None) -> Steps[State]:
    seen, alpha = data.training, params.alpha
    u, i, scale = seen.user, seen.item, scale_of(seen)
    r = (seen.value - scale.mean) / scale.spread
    t = start.round if start else 0

    def snapshot(phase: str) -> State:
        guess = combine(P[u], Q[i])
        size = np.sum(P**2) + np.sum(Q**2)
        loss = np.sum((r - guess) ** 2) + alpha * size
        error = rmse(rating(guess, scale) - seen.value)
        return State(phase, data, scale, P, Q, loss, error, t)

    if start:
        P, Q = start.users, start.items
    else:
        # Every guess starts at the mean rating
        k = params.n_components
        P = np.zeros((len(data.users), 1 + k))
        Q = np.zeros((len(data.items), 1 + k))
        yield snapshot("mean")

        # Items get a bias, and a random place
        n = np.bincount(i, minlength=len(Q))
        bias = np.bincount(i, r, len(Q)) / (n + alpha)
        place = random.init.normal(0, FIRST_SIZE, (len(Q), k))
        Q = np.c_[bias, place * (n > 0)[:, None]]
        yield snapshot("popularity")

    last = np.inf
    while True:
        # Hold the items still; fit each user
        t += 1
        P = ridge(u, len(P), Q[i], r, alpha)
        yield snapshot("users")

        # Hold the users still; fit each item
        Q = ridge(i, len(Q), P[u], r, alpha)
        state = snapshot("items")
        yield state

        done = last - state.loss <= TOLERANCE * state.loss
        last = state.loss
        if done or t >= params.max_iter:
            # Recommend the gaps with the best guesses
            yield replace(state, phase="recommend")
            return Ending.CONVERGED if done else Ending.STEP_LIMIT


def combine(p: Floats, q: Floats) -> Floats:
    """Both biases, plus the match of the factors."""
    match = np.einsum("nk,nk->n", p[:, 1:], q[:, 1:])
    return np.asarray(p[:, 0] + q[:, 0] + match)


def ridge(owner: Ints, n: int, other: Floats, r: Floats, alpha: float) -> Floats:
    """A ridge regression for each of n owners, on its own ratings."""
    y = r - other[:, 0]
    X = np.vstack([np.ones(len(r)), other[:, 1:].T]).copy()
    XX = np.zeros((n, len(X), len(X)))
    for a, b in combinations_with_replacement(range(len(X)), 2):
        XX[:, a, b] = XX[:, b, a] = np.bincount(owner, X[a] * X[b], n)
    Xy = np.array([np.bincount(owner, x * y, n) for x in X]).T
    return np.linalg.solve(XX + alpha * np.eye(len(X)), Xy[..., None])[..., 0]


def scale_of(data: Ratings) -> Scale:
    low, high = data.value.min(), data.value.max()
    return Scale(data.value.mean(), data.value.std() if high > low else 1.0, low, high)


def rating(standardized: Floats, scale: Scale) -> Floats:
    return np.asarray(np.clip(scale.mean + scale.spread * standardized, scale.low, scale.high))
