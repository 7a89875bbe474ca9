"""The loss that logistic regression minimises.

It is scikit-learn's objective divided by C·n: the mean log loss plus the penalty. Two classes
share one row of weights, the first class scoring 0. More classes have a row each.
"""

from dataclasses import dataclass

import numpy as np

from mlviz.algorithms.linear.basis import Basis
from mlviz.algorithms.linear.lasso import with_l1
from mlviz.arrays import Floats
from mlviz.data.sample import Sample


def class_scores(z: Floats) -> Floats:
    return np.concatenate([np.zeros_like(z), z]) if len(z) == 1 else z


def probability(z: Floats) -> Floats:
    """The sigmoid of one row of scores, or the softmax of several."""
    if len(z) == 1:
        return np.asarray((1 + np.tanh(z / 2)) / 2)
    odds = np.exp(z - z.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0))


def point_losses(z: Floats, Y: Floats) -> Floats:
    """Minus the log of the probability given to the true class."""
    if len(z) == 1:
        wrongness = z[0] * (1 - 2 * Y[0])
        return np.asarray(np.maximum(wrongness, 0) + np.log1p(np.exp(-np.abs(wrongness))))
    z = z - z.max(axis=0)
    return np.asarray(np.log(np.exp(z).sum(axis=0)) - (z * Y).sum(axis=0))


@dataclass(frozen=True, eq=False)
class LogLoss:
    basis: Basis
    A: Floats  # terms x points
    Y: Floats  # classes x points, 1 for the true class
    l1: Floats  # the penalties on each weight; none on the intercept
    l2: Floats

    @classmethod
    def of(cls, data: Sample, degree: int, penalty: str, C: float) -> "LogLoss":
        strength = 1 / (C * len(data.X))
        # With this least scale, the penalty is never steeper than the log loss can be.
        basis = Basis.of(data.X, degree, 2 * np.sqrt(strength) if penalty == "l2" else 0)
        Y = np.eye(len(data.classes))[:, data.y]
        Y = np.ascontiguousarray(Y[1:] if len(Y) == 2 else Y)
        per_unit = np.tile(np.append(0, 1 / basis.scale), (len(Y), 1))
        l1 = strength * per_unit if penalty == "l1" else np.zeros_like(per_unit)
        l2 = strength * per_unit**2 if penalty == "l2" else np.zeros_like(per_unit)
        return cls(basis, basis.design(data.X), Y, l1, l2)

    @property
    def blind(self) -> float:
        """The loss with every weight at zero."""
        return float(np.log(max(len(self.Y), 2)))

    def prediction(self, z: Floats) -> Floats:
        return probability(z)

    def penalty(self, w: Floats) -> float:
        return float((self.l1 * np.abs(w) + self.l2 * w * w / 2).sum())

    def __call__(self, w: Floats) -> float:
        return float(point_losses(w @ self.A, self.Y).mean()) + self.penalty(w)

    def gradient(self, w: Floats) -> Floats:
        error = probability(w @ self.A) - self.Y
        return with_l1(error @ self.A.T / error.shape[1] + self.l2 * w, w, self.l1)

    def is_flat(self, w: Floats, tol: float) -> bool:
        return bool(np.abs(self.gradient(w)).max() < tol)

    def hessian(self, p: Floats) -> Floats:
        """The loss's curvature for every pair of weights, at probabilities p."""
        A, classes = self.A, range(len(p))
        H = np.block([[(A * (p[j] * ((j == k) - p[k]))) @ A.T for k in classes] for j in classes])
        H = H / A.shape[1] + np.diag(self.l2.ravel())
        # Collinear terms, and softmax itself, leave directions with no curvature at all.
        return np.asarray(H + (1e-11 * H.diagonal().max() + 1e-30) * np.eye(len(H)))
