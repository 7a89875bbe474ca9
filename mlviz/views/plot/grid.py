"""The grid on the canvas: its spacing, its lines, and the crossing nearest to a place."""

import math

import numpy as np

from mlviz.arrays import Bounds, Floats
from mlviz.immutable import immutable
from mlviz.scene.marks import Lines
from mlviz.training.sampling import Viewport
from mlviz.views.plot.axes import Ticks, ticks

MOST_CELLS = 19  # along the canvas's shorter side
FEWEST_WHOLE = 2.5  # a view that spans this much keeps to whole numbers
EMPTY_GRID = Bounds(-1, 9, -1, 7)


def _round_step(rough: float) -> float:
    power = math.floor(math.log10(rough))
    return next(step for n in (1, 2, 5, 10) if (step := float(f"{n}e{power}")) >= rough)


def on_small_grid(xy: Floats) -> bool:
    """Whether they are whole numbers, near enough to each other for a line at each."""
    return bool(np.ptp(xy, axis=0).max() <= MOST_CELLS - 7 and np.array_equal(xy, xy.round()))


@immutable
class CanvasGrid:
    bounds: Bounds
    steps: tuple[float, float]

    @classmethod
    def over(cls, view: Viewport) -> "CanvasGrid":
        """The steps follow what is in view and not its size, so an export has the same grid."""
        pixels = np.maximum([view.width, view.height], 1)
        shares = np.maximum(pixels.min() / pixels, 0.2)
        rough, whole = view.bounds.size * shares / MOST_CELLS, view.bounds.size >= FEWEST_WHOLE
        if math.isclose(*rough, rel_tol=0.02):  # one scale, so square cells
            rough[:], whole[:] = rough.max(), whole.any()
        across, up = map(_round_step, np.maximum(rough, np.where(whole, 1, 1e-300)).tolist())
        return cls(view.bounds, (across, up))

    def nearest(self, xy: Floats) -> Floats:
        """Through decimals, so that three steps of 0.1 are 0.3."""
        crossing = np.round(xy / self.steps) * self.steps + 0.0
        return np.array([float(f"{value:.15g}") for value in crossing])

    def ticks(self, axis: int, most: float) -> Ticks:
        """At every line, or every second, fifth or tenth."""
        (low, high), step = self.bounds[2 * axis : 2 * axis + 2], self.steps[axis]
        every = ticks(low, high, 1.001 * max((high - low) / step, 1.5))
        stride = _round_step(max(len(every) / max(most, 1), 1))
        return [tick for tick in every if round(tick[0] / step, 2) % stride == 0]

    def marks(self) -> tuple[Lines, ...]:
        left, right, bottom, top = self.bounds
        xs, ys = (
            np.arange(math.ceil(low / step), math.floor(high / step) + 1, dtype=float) * step
            for low, high, step in ((left, right, self.steps[0]), (bottom, top, self.steps[1]))
        )
        lines = [((x, bottom), (x, top)) for x in xs] + [((left, y), (right, y)) for y in ys]
        paths, is_axis = np.reshape(lines, (-1, 2, 2)), np.append(xs, ys) == 0
        return (
            Lines("grid", paths[~is_axis], "muted", 1, opacity=0.3),
            Lines("axes", paths[is_axis], "muted", 1.5, opacity=0.7),
        )
