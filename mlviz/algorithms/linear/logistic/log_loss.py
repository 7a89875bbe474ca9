"""The loss that logistic regression minimises: the mean cross-entropy, plus the penalty.

That is scikit-learn's objective divided by C·n. Two classes share one vector of weights, the first
class scoring 0. More classes have a row of weights each, and one-hot targets.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from mlviz.algorithms.cross_entropy import point_losses, probability
from mlviz.algorithms.linear.basis import Basis, native_categories
from mlviz.algorithms.linear.lasso import newton_step
from mlviz.algorithms.linear.penalty import Penalty
from mlviz.arrays import Floats
from mlviz.data.sample import Sample


def is_ill_conditioned(X: Floats) -> bool:
    """So that Newton's method cannot see every direction in which the loss falls."""
    some = X[:: 1 + len(X) // 2000]
    return bool(np.isfinite(some).all() and np.linalg.cond(some) > 1e5)


def sigmoid(z: Floats) -> Floats:
    # This is 1 / (1 + exp(-z)), without the overflow
    p: Floats = (1 + np.tanh(z / 2)) / 2
    return p


@dataclass(frozen=True, eq=False)
class LogLoss:
    basis: Basis
    X: Floats  # a row for each point: a 1, and then its terms
    y: Floats
    penalty: Penalty

    @classmethod
    def of(
        cls,
        data: Sample,
        degree: int,
        penalty: str,
        C: float,
        rescale: bool,
        categorical: str = "one-hot",
    ) -> "LogLoss":
        strength = 1 / (C * len(data.X))
        # With this least scale, the penalty is never steeper than the cross-entropy can be.
        least_scale = 2 * np.sqrt(strength) if penalty == "l2" else 0
        made = partial(Basis.of, data.X, degree, rescale, least_scale)
        basis = made(False, categories := native_categories(data, categorical))
        # Powers of features far from 0, such as years, differ only in their last digits. Powers
        # of centred ones span the same curves, but a penalty on them would be another penalty.
        if (
            penalty == "none"
            and degree > 1
            and rescale
            and is_ill_conditioned(basis.design(data.X))
        ):
            basis = made(True, categories)
        one_hot = np.ascontiguousarray(np.eye(len(data.classes))[:, data.y])
        y = one_hot[1] if len(one_hot) == 2 else one_hot.T
        return cls(basis, basis.design(data.X), y, Penalty.of(penalty, strength, basis.scale))

    @property
    def at_zero(self) -> float:
        return float(np.log(2 if self.y.ndim == 1 else self.y.shape[1]))

    def predict(self, z: Floats) -> Floats:
        """The sigmoid of one score for each row, or the softmax of several."""
        return sigmoid(z) if z.ndim == 1 else probability(np.ascontiguousarray(z.T)).T

    def scores(self, w: Floats) -> Floats:
        """A row for each vector of weights."""
        return np.asarray(np.atleast_2d(w) @ self.X.T)

    def cross_entropy(self, w: Floats) -> float:
        return float(point_losses(self.scores(w), np.atleast_2d(self.y.T)).mean())

    def __call__(self, w: Floats) -> float:
        return self.cross_entropy(w) + self.penalty(w)

    def gradient(self, w: Floats) -> Floats:
        error = probability(self.scores(w)) - self.y.T
        return self.penalty.added_to((error @ self.X).reshape(w.shape) / len(self.X), w)

    def is_flat(self, w: Floats, tol: float) -> bool:
        return bool(np.abs(self.gradient(w)).max() < tol)

    def softmax_hessian(self, p: Floats) -> Floats:
        """The loss's curvature for every pair of weights, at probabilities p."""
        X, p = self.X, p.T
        classes = range(len(p))
        H = np.block([[X.T * (p[j] * ((j == k) - p[k])) @ X for k in classes] for j in classes])
        return np.asarray(H / len(X) + np.diag(np.tile(self.penalty.l2, len(p))))

    def newton_direction(self, H: Floats, g: Floats, w: Floats) -> Floats:
        # Collinear terms, and softmax itself, leave
        # directions with no curvature at all
        size = H.diagonal().max() if self.basis.rescaled else H.diagonal()
        H = H + (1e-11 * size + 1e-30) * np.eye(len(H))
        l1 = np.broadcast_to(self.penalty.l1, w.shape)
        return newton_step(H, g.ravel(), w.ravel(), l1.ravel()).reshape(w.shape)
