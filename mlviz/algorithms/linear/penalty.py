"""The penalty on a linear model's weights. The intercept, which comes first, is never penalised."""

from dataclasses import dataclass

import numpy as np

from mlviz.arrays import Floats


@dataclass(frozen=True, eq=False)
class Penalty:
    """Σ l1·|w| + ½ Σ l2·w². On rescaled features each weight has a strength of its own."""

    strength: float
    l1: Floats
    l2: Floats

    @classmethod
    def of(cls, kind: str, strength: float, scale: Floats) -> "Penalty":
        per_unit = np.append(0, 1 / scale)
        none = np.zeros_like(per_unit)
        l1 = strength * per_unit if kind == "l1" else none
        return cls(strength, l1, strength * per_unit**2 if kind == "l2" else none)

    def __call__(self, w: Floats) -> float:
        return float((self.l1 * np.abs(w) + self.l2 * w * w / 2).sum())

    def added_to(self, g: Floats, w: Floats) -> Floats:
        return self.with_l1(g + self.l2 * w, w)

    def with_l1(self, g: Floats, w: Floats) -> Floats:
        """At w = 0, |w| has a corner, whose subgradient cancels as much of g as it can."""
        at_zero = g - np.clip(g, -self.l1, self.l1)
        return np.asarray(np.where(w == 0, at_zero, g + self.l1 * np.sign(w)))
