"""Matrix factorization by alternating least squares.

Rating n is `r[n]`, by user `u[n]`, of item `i[n]`. Training is on standardized ratings, so that α
means the same for stars and for percentages.
"""

from itertools import combinations_with_replacement

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.recommenders.factors.params import Params
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats, Ints, read_only
from mlviz.data.ratings import Ratings

TOLERANCE = 1e-4  # a fall in the loss, as a share of it, that counts as none
INITIAL_SD = 0.3


def initialise(
    u: Ints,
    i: Ints,
    r: Floats,
    n_users: int,
    n_items: int,
    k: int,
    alpha: float,
    rng: np.random.Generator,
) -> Steps:
    # Standardize the ratings. With no biases or
    # factors, every prediction is the mean
    mu, s = r.mean(), deviation(r)
    z = (r - mu) / s
    b, c = np.zeros(n_users), np.zeros(n_items)
    P = np.zeros((n_users, k))
    Q = np.zeros((n_items, k))
    loss = (z**2).sum()
    yield "mean"

    # An item's bias is its shrunken mean rating.
    # Its factors start at random
    n = np.bincount(i, minlength=len(Q))
    c = np.bincount(i, z, len(Q)) / (n + alpha)
    Q = rng.normal(0, INITIAL_SD, Q.shape)
    Q[n == 0] = 0
    loss = ((z - c[i]) ** 2).sum() + alpha * squares(c, Q)
    yield "popularity"
    return b, P, c, Q


def als(
    u: Ints,
    i: Ints,
    z: Floats,
    P: Floats,
    c: Floats,
    Q: Floats,
    alpha: float,
    max_iter: int,
    iteration: int,
) -> Steps:
    ridge, last_loss = alpha * np.eye(1 + Q.shape[1]), np.inf
    while True:
        # Fix the items. Each user's bias and
        # factors are then a ridge regression
        iteration += 1
        XtX, Xty = normal_equations(Q[i], z - c[i], u, len(P))
        b, P = solve(XtX + ridge, Xty)
        z_hat = b[u] + c[i] + dot(P[u], Q[i])
        penalty = alpha * squares(b, c, P, Q)
        loss = squares(z - z_hat) + penalty
        yield "users"

        # Fix the users, and do the same for items
        XtX, Xty = normal_equations(P[u], z - b[u], i, len(Q))
        c, Q = solve(XtX + ridge, Xty)
        z_hat = b[u] + c[i] + dot(P[u], Q[i])
        penalty = alpha * squares(b, c, P, Q)
        loss = squares(z - z_hat) + penalty
        yield "items"

        converged = last_loss - loss <= TOLERANCE * loss
        if converged or iteration >= max_iter:
            return b, P, c, Q, loss, iteration, converged
        last_loss = loss


def recommend(
    u: Ints, i: Ints, r: Floats, mu: float, s: float, b: Floats, P: Floats, c: Floats, Q: Floats
) -> Steps:
    # Predict in the ratings' own units. A gap is
    # filled by the same equation
    z_hat = b[u] + c[i] + dot(P[u], Q[i])
    r_hat = np.clip(mu + s * z_hat, r.min(), r.max())
    rmse = np.sqrt(np.mean((r - r_hat) ** 2))
    yield "recommend"


def normal_equations(factors: Floats, y: Floats, owner: Ints, n: int) -> tuple[Floats, Floats]:
    """XᵀX and Xᵀy for each of n users or items, where X is a 1 and the factors for each rating."""
    X = np.vstack([np.ones(len(y)), factors.T]).copy()
    XtX = np.zeros((n, len(X), len(X)))
    for j, k in combinations_with_replacement(range(len(X)), 2):
        sums = np.bincount(owner, X[j] * X[k], n)
        XtX[:, j, k] = XtX[:, k, j] = sums
    Xty = np.array([np.bincount(owner, x * y, n) for x in X]).T
    return XtX, Xty


def solve(A: Floats, v: Floats) -> tuple[Floats, Floats]:
    """A w = v for each user or item, where w is the bias and then the factors."""
    w = np.linalg.solve(A, v[..., None])[..., 0]
    return w[:, 0], w[:, 1:]


def dot(p: Floats, q: Floats) -> Floats:
    """Row by row."""
    products: Floats = np.einsum("nk,nk->n", p, q)
    return products


def squares(*arrays: Floats) -> float:
    return float(sum((each**2).sum() for each in arrays))


def deviation(r: Floats) -> float:
    return float(r.std()) if r.max() > r.min() else 1.0


@hidden
def fit(data: Ratings, params: Params, random: Streams, start: Variables | None) -> Steps:
    train, alpha, iteration = data.training, params.alpha, start.iteration if start else 0
    u, i, r = map(read_only, (train.user, train.item, train.value))
    mu, s, low, high = r.mean(), deviation(r), r.min(), r.max()
    if start is None:
        shape = len(data.users), len(data.items)
        b, P, c, Q = yield from initialise(u, i, r, *shape, params.n_components, alpha, random.init)
    else:
        P, c, Q = start.P, start.c, start.Q
    z = read_only((r - mu) / s)
    b, P, c, Q, loss, iteration, converged = yield from als(
        u, i, z, P, c, Q, alpha, params.max_iter, iteration
    )
    yield from recommend(u, i, r, mu, s, b, P, c, Q)
    return "converged" if converged else "step_limit"
