"""The loss that linear regression minimises: half the mean squared error, plus the penalty.

That is scikit-learn's objective for Lasso, and its objective for Ridge divided by 2n.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mlviz.algorithms.linear.basis import Basis, native_categories, rounding_in
from mlviz.algorithms.linear.lasso import newton_step
from mlviz.algorithms.linear.penalty import Penalty
from mlviz.arrays import Floats
from mlviz.data.plane import spread
from mlviz.data.sample import Sample


@dataclass(frozen=True, eq=False)
class SquaredLoss:
    basis: Basis
    X: Floats  # a row for each point: a 1, and then its terms
    y: Floats
    penalty: Penalty
    # The problem boiled down by QR: the mean squared error is |R (w - level) - b|².
    _R: Floats
    _b: Floats
    _level: Floats  # the weights that predict the mean target everywhere
    _unit: float  # the targets' standard deviation
    _rounding: float  # a direction in which the terms vary by less than this share is ignored

    @classmethod
    def of(
        cls,
        data: Sample,
        degree: int,
        penalty: str,
        alpha: float,
        rescale: bool,
        categorical: str = "one-hot",
    ) -> "SquaredLoss":
        y, n = data.y, len(data.y)
        # With this least scale, the penalty is never steeper than the squared error.
        least_scale = np.sqrt(alpha / n) if penalty == "l2" else 0
        # Powers of centred features span the same curves and lose fewer digits,
        # but a penalty on them would be a different penalty.
        centred = penalty == "none" and degree > 1
        basis = Basis.of(
            data.X, degree, rescale, least_scale, centred, native_categories(data, categorical)
        )
        X = basis.design(data.X)
        reduced = np.linalg.qr(np.column_stack([X, y - y.mean()]), mode="r") / np.sqrt(n)
        level, unit = y.mean() * np.eye(1, X.shape[1])[0], float(spread(y[:, None])[0])
        none = Penalty.of("none", 0, basis.scale)
        loss = cls(
            basis,
            X,
            y,
            none,
            reduced[:, :-1],
            reduced[:, -1],
            level,
            unit,
            rounding_in(data.features),
        )
        return loss.penalised(penalty, alpha)

    def penalised(self, kind: str, alpha: float) -> "SquaredLoss":
        strength = alpha / len(self.y) if kind == "l2" else alpha
        return replace(self, penalty=Penalty.of(kind, strength, self.basis.scale))

    @cached_property
    def at_zero(self) -> float:
        return float(np.mean(self.y**2) / 2)

    def predict(self, z: Floats) -> Floats:
        return z

    def _misfit(self, w: Floats) -> Floats:
        """As long as the residuals' root mean square, and quick for any number of points."""
        return np.asarray(self._R @ (w - self._level) - self._b)

    def mse(self, w: Floats) -> float:
        return float((self._misfit(w) ** 2).sum())

    def __call__(self, w: Floats) -> float:
        return self.mse(w) / 2 + self.penalty(w)

    def gradient(self, w: Floats) -> Floats:
        return self.penalty.added_to(self._misfit(w) @ self._R, w)

    def bowl(self, w: Floats, pair: list[int]) -> tuple[Floats, Floats]:
        """The gradient and the Hessian of half the MSE, in two of the weights."""
        R = self._R[:, pair]
        return self._misfit(w) @ R, R.T @ R

    def is_flat(self, w: Floats, tol: float) -> bool:
        rounding = 1e-14 * abs(self._level[0])
        return bool(np.abs(self.gradient(w)).max() < tol * self._unit + rounding)

    @cached_property
    def _balanced(self) -> tuple[Floats, Floats]:
        """The rows of the least-squares problem, with columns of length 1, and their lengths."""
        rows = np.vstack([self._R, np.diag(np.sqrt(self.penalty.l2))])
        lengths = np.linalg.norm(rows, axis=0)
        lengths = np.where(lengths > 1e-8 * self.basis.rescaled, lengths, 1)
        return rows / lengths, lengths

    @cached_property
    def condition(self) -> float:
        """Of the normal equations. Solving them loses this factor of precision."""
        return float(np.linalg.cond(self._balanced[0])) ** 2

    def least_squares(self) -> Floats:
        (rows, lengths), targets = self._balanced, np.append(self._b, np.zeros(len(self._level)))
        return np.asarray(
            self._level + np.linalg.lstsq(rows, targets, rcond=self._rounding)[0] / lengths
        )

    def active_set(self, w: Floats) -> Floats:
        """The lowest point under an L1 penalty, searched for from w."""
        # Collinear terms leave directions with no curvature at all.
        H = self._R.T @ self._R
        H += 1e-13 * np.diag(np.maximum(H.diagonal(), 1))
        g, here, l1 = (v / self._unit for v in (self._misfit(w) @ self._R, w, self.penalty.l1))
        return np.asarray((here + newton_step(H, g, here, l1)) * self._unit)
