"""One optimizer descending a surface."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.descent.optimizers import Optimizer, optimizer_for
from mlviz.algorithms.descent.race.params import Params
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats
from mlviz.data.objective import Objective


def initialise(f: Objective, start: tuple[float, float]) -> Steps:
    # Choose the starting point
    w = np.array(start)
    yield "initialise"
    return w


def minimise(
    f: Objective,
    w: Floats,
    optimizer: Optimizer,
    noise: float,
    rng: np.random.Generator,
    tol: float,
    iteration: int,
    max_iter: int,
) -> Steps:
    while iteration < max_iter:
        # Compute the gradient
        ahead = optimizer.look_ahead(w)
        epsilon = rng.normal(size=2)
        g = f.gradient(ahead) + noise * epsilon
        yield "gradient"

        iteration += 1
        old_w = w
        w = yield from optimizer.update(w, g)
        if has_converged(f, w, w - old_w, optimizer, tol):
            return "converged"
        if np.hypot(*(w - old_w)) > 1e4 * f.width:
            return "diverged"
    return "step_limit"


def has_converged(f: Objective, w: Floats, step: Floats, optimizer: Optimizer, tol: float) -> bool:
    flat = np.hypot(*f.gradient(w)) < tol
    still = np.hypot(*step) / optimizer.learning_rate < 10 * tol
    return bool(flat and still)


@hidden
def fit(surface: Objective, params: Params, random: Streams, start: Variables | None) -> Steps:
    iteration = start.iteration if start else 0
    w = start.w if start else (yield from initialise(surface, params.start or surface.start))
    optimizer = optimizer_for(params, w, vars(start).get("optimizer") if start else None)
    rest = params.noise, random.batches, params.tol, iteration, params.max_iter
    return (yield from minimise(surface, w, optimizer, *rest))
