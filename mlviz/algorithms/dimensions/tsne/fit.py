"""t-SNE, with the exact gradient."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.dimensions.tsne.affinities import (
    entropy,
    gaussian,
    initial_kl_terms,
    initial_precision,
    kl_terms,
    offset_sum,
    single_precision,
    squared_distances,
    student_t,
)
from mlviz.algorithms.dimensions.tsne.params import EARLY, Params
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

INITIAL_SD = 1e-4  # of the first map
LONGEST_STEP = 25  # iterations
TOLERANCE = 0.002  # of the divergence, in such a step
NEAR = 1e-4  # of the target perplexity, within which a point has reached it
SEARCHES_SHOWN = 7
MOST_SEARCHES = 60


def affinities(X: Floats, Y: Floats, perplexity: float) -> Steps:
    D = squared_distances(X)
    beta = initial_precision(D)
    low, high = 0 * beta, np.inf + beta
    perp, close = 0 * beta, beta < 0
    for search in range(1, MOST_SEARCHES + 1):
        # Binary search for each beta = 1 / (2 σ²),
        # until p(j | i) has the perplexity wanted
        if search > 1:
            too_high = perp > perplexity
            low = np.where(too_high, beta, low)
            high = np.where(too_high, high, beta)
            middle = (low + high) / 2
            middle = np.minimum(middle, 2 * beta)
            beta = np.where(close, beta, middle)
        p = gaussian(D, beta)
        p /= p.sum(axis=1, keepdims=True)
        H = entropy(p)
        perp, sigma = 2**H, np.sqrt(0.5 / beta)
        miss = abs(perp / perplexity - 1)
        close = miss < NEAR
        done = close.all() or search == MOST_SEARCHES
        if done or search <= SEARCHES_SHOWN:
            costs = initial_kl_terms(p)
            kl = max(costs.sum(), 0)
            yield "calibrate"

        if done:
            break

    # Joint probabilities: P in the data, and Q on
    # the map, from Student's t distribution
    P = single_precision((p + p.T) / (2 * len(X)))
    W, Z = student_t(Y)
    Q = W / Z
    costs = kl_terms(P, Q)
    kl = max(costs.sum(), 0)
    yield "symmetrise"
    return P, beta, sigma, perp


def gradient_descent(
    P: Floats,
    Y: Floats,
    exaggeration: float,
    learning_rate: float | str,
    max_iter: int,
    rng: np.random.Generator,
) -> Steps:
    shown, kl = shown_iterations(max_iter), 0.0
    W, Z = student_t(Y)
    for t in range(1, max_iter + 1):
        if t in (1, EARLY + 1):
            step, gain = 0 * Y, np.ones_like(Y)
            alpha = exaggeration if t == 1 else 1
            momentum = 0.5 if t == 1 else 0.8
            eta = step_size(learning_rate, len(Y), alpha)
        Y_old, Z_old = Y, Z
        step_old, gain_old = step, gain

        # Step down the gradient of KL(P ‖ Q):
        # 4 Σⱼ (α pᵢⱼ − qᵢⱼ) wᵢⱼ (yᵢ − yⱼ)
        attraction = offset_sum(P, W, Y)
        repulsion = offset_sum(W, W, Y) / Z
        g = 4 * (alpha * attraction - repulsion)
        gain = adapted(gain, g, step)
        step = momentum * step - eta * gain * g
        Y, scale, noise = spread_out(Y + step, rng)
        W, Z = student_t(Y)
        if t in shown:
            Q = W / Z
            costs = kl_terms(P, Q)
            kl_old, kl = kl, max(costs.sum(), 0)
            yield "exaggerate" if alpha > 1 else "descend"

            if 2 * EARLY <= t < max_iter and is_level(kl_old, kl):
                return "converged"
    return "step_limit"


def step_size(learning_rate: float | str, n: int, alpha: float) -> float:
    if isinstance(learning_rate, str):
        # Any faster, and the attraction overshoots
        return n / alpha / 4
    return learning_rate


def adapted(gain: Floats, g: Floats, step: Floats) -> Floats:
    """Jacobs's rule: a coordinate speeds up while its gradient keeps its sign."""
    steady = g * step < 0
    gain = np.where(steady, gain + 0.2, gain * 0.8)
    return gain.clip(min=0.01)


def spread_out(Y: Floats, rng: np.random.Generator) -> tuple[Floats, float, Floats]:
    """Exaggeration can crush a few points into one place or line, which no gradient would undo."""
    Y = Y - Y.mean(axis=0)
    scale = max(INITIAL_SD / Y.std(), 1)
    noise = 1e-3 * INITIAL_SD * rng.normal(size=Y.shape)
    return scale * Y + noise, scale, noise


def shown_iterations(max_iter: int) -> frozenset[int]:
    """The map moves fastest as each stage begins, so its first steps are the shortest."""
    shown = [0]
    for t in range(1, max_iter + 1):
        age = t if t <= EARLY else t - EARLY
        if t - shown[-1] >= min(age / 4, LONGEST_STEP) or t in (EARLY, max_iter):
            shown.append(t)
    return frozenset(shown[1:])


def is_level(kl_old: float, kl: float) -> bool:
    return abs(kl_old - kl) <= TOLERANCE * kl + 1e-6


def possible_perplexity(wanted: float, n: int) -> float:
    """A point cannot have more neighbours than there are other points."""
    return wanted if wanted <= n - 1 else max((n - 1) / 3, 1)


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    X, t, perplexity = data.X, 0, possible_perplexity(params.perplexity, len(data.X))
    Y = INITIAL_SD * random.init.normal(size=(len(X), 2))
    P, beta, sigma, perp = yield from affinities(X, Y, perplexity)
    settings = params.early_exaggeration, params.learning_rate, params.max_iter
    return (yield from gradient_descent(P, Y, *settings, random.batches))
