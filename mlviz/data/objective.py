"""Surfaces for optimizers to descend."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from mlviz.arrays import Bounds, Floats
from mlviz.data.formula import Dual, parse
from mlviz.data.prepared import Prepared

USUAL_MAP = Bounds(-4, 4, -3, 3)


@dataclass(frozen=True, eq=False)
class Objective(Prepared):
    kind: ClassVar[str] = "objective"
    listed: ClassVar[bool] = False  # in the code it is a function
    title: str
    formula: str
    start: tuple[float, float] = (-3.0, 2.0)
    bounds: Bounds = USUAL_MAP

    @property
    def row_count(self) -> int:
        return 0

    def objection(self) -> str:
        return ""

    @cached_property
    def _dual(self) -> Callable[[Any, Any], Dual]:
        return parse(self.formula)

    def at(self, position: Floats) -> tuple[float, Floats]:
        """The height and the gradient."""
        height, by_x, by_y = self._dual(position[0], position[1])
        return float(height), np.array([by_x, by_y], dtype=float)

    def gradient(self, position: Floats) -> Floats:
        return self.at(position)[1]

    @property
    def width(self) -> float:
        """The longer side of its map."""
        return float(self.bounds.size.max())

    def on_grid(self, xs: Floats, ys: Floats) -> tuple[Floats, ...]:
        """Height, slope by x and slope by y, each with a row for every y."""
        with np.errstate(all="ignore"):
            parts = self._dual(xs[None, :], ys[:, None])
        return tuple(np.broadcast_to(part, (len(ys), len(xs))) for part in parts)

    def heights(self, xs: Floats, ys: Floats) -> Floats:
        return self.on_grid(xs, ys)[0]


SURFACES = {
    "bowl": Objective("Bowl", "x^2 + y^2"),
    "ravine": Objective("Ravine", "0.05*(x + 0.3*y)^2 + 2*(y - 0.3*x)^2", (-3.5, 1.2)),
    "saddle": Objective("Saddle", "x^2/2 - y^2 + y^4/8", (-3.5, 0.01)),
    "plateau": Objective("Plateau", "1 - exp(-((x - 1)^2 + 2*y^2)/3)", (-2.6, 1.2)),
    "rosenbrock": Objective(
        "Rosenbrock", "(1 - x)^2 + 100*(y - x^2)^2", (-1.2, 1.8), Bounds(-2, 2, -0.7, 2.3)
    ),
    "local-minima": Objective(
        "Local minima", "(x^2 + y^2)/6 - 0.6*cos(2.5*x)*cos(2.5*y)", (-3.3, 2.3)
    ),
}


def objective(text: str) -> Objective:
    """A surface's name, or a formula in x and y."""
    name = text.strip().lower().replace(" ", "-")
    if name in SURFACES:
        return SURFACES[name]
    parse(text)
    return Objective("Your formula", text)
