"""A support vector machine, trained by sequential minimal optimization (SMO).

A point's output is u = Σ α y K, its error is E = u − y, and the decision function is f = u + b.
The intercept b cancels in every difference that SMO takes. The pair is selected as in libsvm.
"""

from itertools import combinations

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.kernel.kernels import Kernel, KernelMatrix, KernelRows, kernel_matrix
from mlviz.algorithms.kernel.machine import (
    Machine,
    OneVersusOne,
    Problem,
    dual_objective,
    index_sets,
    intercept,
    machines_of,
    resumed,
)
from mlviz.algorithms.kernel.svm.memory import cache_bytes
from mlviz.algorithms.kernel.svm.params import Params
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Floats
from mlviz.data.sample import Sample

TINY = 1e-12  # the least eta, for two points at one place
EPSILON = float(np.finfo(float).eps)


def initialise(y: Floats) -> Steps:
    # Start with every multiplier at zero.
    # The output u, the sum of alpha y K, is 0
    alpha = np.zeros(len(y))
    u = np.zeros(len(y))
    E = u - y
    yield "initialise"


def smo(
    K: KernelMatrix,
    y: Floats,
    alpha: Floats,
    E: Floats,
    C: float,
    tol: float,
    max_iter: int,
    iteration: int,
) -> Steps:
    sets = IndexSets(y, alpha, C)
    while iteration < max_iter:
        # Select two points that violate the
        # KKT conditions
        i = least_error(E, sets.I_up)
        j, gap = best_partner(i, E, K, sets.I_low)
        if gap < tol:
            return "converged", iteration
        eta = K[i, i] + K[j, j] - 2 * K[i, j]
        eta = max(eta, TINY)
        yield "select"

        # Optimise the pair, clipping to [L, H]
        a_i, a_j = alpha[i], alpha[j]
        if y[i] == y[j]:
            L = max(0, a_i + a_j - C)
            H = min(C, a_i + a_j)
        else:
            L = max(0, a_j - a_i)
            H = min(C, C + a_j - a_i)
        best = a_j + y[j] * (E[i] - E[j]) / eta
        alpha[j] = min(max(best, L), H)
        change = alpha[j] - a_j
        alpha[i] = a_i - y[i] * y[j] * change
        round_to_bounds(alpha, i, j, a_i + a_j, C)
        E += y[j] * change * (K[j] - K[i])
        W = dual_objective(y, alpha, E)
        sets.update(i, j)
        iteration += 1
        yield "optimise"
    return "step_limit", iteration


def solution(X: Floats, y: Floats, alpha: Floats, E: Floats, C: float, kernel: str) -> Steps:
    # Support vectors have alpha > 0. Those
    # below C lie on the margin, which fixes b
    support = alpha > 0
    if kernel == "linear":
        w = (alpha * y) @ X
    u = E + y
    w_squared = (alpha * y) @ u
    margin = 2 / np.sqrt(w_squared)
    b = intercept(y, alpha, E, C)
    f = u + b
    slack = np.maximum(0, 1 - y * f)
    P = w_squared / 2 + C * slack.sum()
    yield "finish"


def feature_map(X: Floats, centre: Floats) -> Steps:
    # Lift each point by its squared length.
    # The kernel is the dot product of two phis
    height = ((X - centre) ** 2).sum(axis=1)
    phi = np.column_stack([X - centre, height])
    yield "lift"


class IndexSets:
    """I_up and I_low, kept up to date as the multipliers move.

    Each array holds 0 for a member and infinity for the rest: adding it is faster than indexing.
    """

    def __init__(self, y: Floats, alpha: Floats, C: float) -> None:
        self._y, self._alpha, self._C = y, alpha, C
        self.I_up, self.I_low = (np.where(each, 0, np.inf) for each in index_sets(y, alpha, C))

    def update(self, i: int, j: int) -> None:
        for n in (i, j):
            grow, shrink = (self.I_up, self.I_low) if self._y[n] > 0 else (self.I_low, self.I_up)
            grow[n] = 0 if self._alpha[n] < self._C else np.inf
            shrink[n] = 0 if self._alpha[n] > 0 else np.inf


def least_error(E: Floats, among: Floats) -> int:
    return int((E + among).argmin())


def best_partner(i: int, E: Floats, K: KernelMatrix, among: Floats) -> tuple[int, float]:
    """The j that promises the dual most, and the largest gap in E."""
    gaps = E - E[i]
    gaps -= among
    etas = K[i, i] + K.diagonal()
    etas -= 2 * K[i]
    gains = gaps * abs(gaps)
    gains /= np.maximum(etas, TINY)
    return int(gains.argmax()), gaps[gaps.argmax()]


def round_to_bounds(alpha: Floats, i: int, j: int, size: float, C: float) -> None:
    """A multiplier within rounding of 0 or C is exactly that."""
    for n in (i, j):
        if alpha[n] < 4 * EPSILON * size:
            alpha[n] = 0
        elif alpha[n] > C - 4 * EPSILON * C:
            alpha[n] = C


def is_lost_in_rounding(machine: Machine, tol: float) -> bool:
    """Huge kernel values drown the margin in rounding, and then a closed gap proves nothing."""
    lengths = np.sqrt(np.abs(machine.problem.kernel.diagonal(machine.vectors)))
    rounding = EPSILON * (np.abs(machine.dual_coef) @ lengths) * lengths.max(initial=0)
    return not rounding < max(tol, 0.01)


def untrained(data: Sample, params: Params, start: Variables | None) -> list[Machine]:
    name = "lifted" if params.lift else params.kernel
    kernel = Kernel.of(data.X, name, params.gamma, params.degree, params.coef0)
    pairs = combinations(range(len(data.classes)), 2)
    problems = (Problem.of(data, pair, kernel, params.C) for pair in pairs)
    if start is None:
        return list(map(Machine.blank, problems))
    return list(map(resumed, problems, machines_of(start)))


@hidden
def fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    ensemble, ending = OneVersusOne(untrained(data, params, start)), "converged"
    # The dual objective of the machines that are not in training.
    others = sum(machine.dual_objective for machine in ensemble.untrained)
    for active, machine in enumerate(ensemble.untrained):
        problem, iteration = machine.problem, machine.iteration
        y, alpha, E = problem.y, machine.alpha, machine.E.astype(float)
        W = machine.dual_objective
        others -= W
        if start is None and not active:
            yield from initialise(y)
            if params.lift:
                yield from feature_map(problem.X, problem.kernel.origin)
        K = kernel_matrix(problem.kernel, problem.X, cache_bytes(data))
        alpha, E = alpha.copy(), E.copy()
        try:
            result, iteration = yield from smo(
                K, y, alpha, E, params.C, params.tol, params.max_iter, iteration
            )
        finally:
            if isinstance(K, KernelRows):
                K.release()
        ensemble.trained.append(machine := Machine(problem, alpha, E, iteration))
        if result != "converged":
            ending = result
        elif is_lost_in_rounding(machine, params.tol):
            ending = "diverged"
        W = machine.dual_objective
        if active < len(ensemble.untrained) - 1:
            others += W
    kernel, E = problem.kernel, machine.errors
    yield from solution(problem.X - kernel.origin, y, alpha, E, params.C, kernel.name)
    return ending
