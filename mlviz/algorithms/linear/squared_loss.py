"""The loss that linear regression minimises: half the mean squared error, plus the penalty.

That is scikit-learn's objective for Lasso, and its objective for Ridge divided by 2n.
"""

from dataclasses import dataclass, replace

import numpy as np

from mlviz.algorithms.linear.basis import Basis
from mlviz.algorithms.linear.lasso import newton_step, with_l1
from mlviz.arrays import Floats
from mlviz.data.plane import spread
from mlviz.data.sample import Sample, Scaler


@dataclass(frozen=True, eq=False)
class SquaredLoss:
    centring: Scaler  # applied to the features before they are raised to powers
    basis: Basis
    A: Floats  # terms x points
    Y: Floats  # one row of targets
    l1: Floats  # the penalties on each weight; none on the intercept
    l2: Floats
    # The problem boiled down by QR: the mean squared error is |R (w - level) - b|².
    R: Floats
    b: Floats
    level: Floats  # the weights that predict the mean target everywhere
    unit: float  # the targets' spread
    blind: float  # the loss with every weight at zero

    @classmethod
    def of(cls, data: Sample, degree: int, penalty: str, alpha: float) -> "SquaredLoss":
        X, y, (n, d) = data.X, data.y, data.X.shape
        # Powers of centred features span the same curves and lose fewer digits,
        # but a penalty on them would be a different penalty.
        centred = penalty == "none" and degree > 1
        centring = Scaler(X.mean(axis=0), spread(X)) if centred else Scaler(np.zeros(d), np.ones(d))
        # With this least scale, the penalty is never steeper than the squared error.
        least_scale = np.sqrt(alpha / n) if penalty == "l2" else 0
        basis = Basis.of(centring.to_model(X), degree, least_scale)
        A = basis.design(centring.to_model(X))
        reduced = np.linalg.qr(np.vstack([A, y - y.mean()]).T, mode="r") / np.sqrt(n)
        none, level = np.zeros((1, len(A))), y.mean() * np.eye(1, len(A))
        unit, blind = float(spread(y[:, None])[0]), float(np.mean(y**2) / 2)
        R, b = reduced[:, :-1], reduced[:, -1]
        loss = cls(centring, basis, A, y[None], none, none, R, b, level, unit, blind)
        return loss.penalised(penalty, alpha)

    def penalised(self, penalty: str, alpha: float) -> "SquaredLoss":
        per_unit = np.append(0, 1 / self.basis.scale)[None]
        l1 = (penalty == "l1") * alpha * per_unit
        l2 = (penalty == "l2") * alpha / self.A.shape[1] * per_unit**2
        return replace(self, l1=l1, l2=l2)

    def design(self, X: Floats) -> Floats:
        return self.basis.design(self.centring.to_model(X))

    def prediction(self, z: Floats) -> Floats:
        return z

    def misfit(self, w: Floats) -> Floats:
        """As long as the residuals' root mean square, and quick for any number of points."""
        return np.asarray((w - self.level) @ self.R.T - self.b)

    def penalty(self, w: Floats) -> float:
        return float((self.l1 * np.abs(w) + self.l2 * w * w / 2).sum())

    def __call__(self, w: Floats) -> float:
        return float((self.misfit(w) ** 2).sum() / 2) + self.penalty(w)

    def gradient(self, w: Floats) -> Floats:
        return with_l1(self.misfit(w) @ self.R + self.l2 * w, w, self.l1)

    def is_flat(self, w: Floats, tol: float) -> bool:
        rounding = 1e-14 * abs(self.level[0, 0])
        return bool(np.abs(self.gradient(w)).max() < tol * self.unit + rounding)

    def least_squares(self) -> Floats:
        """Solves the normal equations without forming them, which would lose half the digits."""
        rows = np.vstack([self.R, np.diag(np.sqrt(self.l2[0]))])
        targets = np.append(self.b, np.zeros(self.l2.size))
        return np.asarray(self.level + np.linalg.lstsq(rows, targets, rcond=1e-13)[0])

    def lasso(self, w: Floats) -> Floats:
        """The lowest point under an L1 penalty, searched for from w."""
        # Collinear terms leave directions with no curvature at all.
        H = self.R.T @ self.R + 1e-13 * np.eye(w.size)
        g, here, l1 = (v.ravel() / self.unit for v in (self.misfit(w) @ self.R, w, self.l1))
        return np.asarray((here + newton_step(H, g, here, l1))[None] * self.unit)

    def to_user(self, scaler: Scaler) -> Scaler:
        """Undoes the centring and then Standardize."""
        return Scaler(scaler.to_user(self.centring.shift), scaler.scale * self.centring.scale)
