"""Where the training sets come from: a ready shape, or the user's rows by the bootstrap."""

from dataclasses import replace

import numpy as np

from mlviz.algorithms.base import Unsuitable
from mlviz.arrays import Bools, Ints
from mlviz.data.points import Points
from mlviz.data.shapes import SHAPES, Shape
from mlviz.resampling.model import Trainer, Training

MOST_TRIES = 50


class Drawn:
    """One training set. It is no dataclass, so the steps of a run share it as it is."""

    def __init__(self, points: Points, unseen: Bools, counts: Ints | None = None) -> None:
        self.points = points
        self.unseen = unseen  # of the rows where the error is measured
        self.counts = counts  # how often the bootstrap drew each row of the table


class Source:
    def __init__(self, trainer: Trainer, shape: Shape | None, measured: Ints) -> None:
        self._trainer, self._shape, self._measured = trainer, shape, measured
        self._rng = np.random.default_rng([trainer.spec.seed, shape.seed if shape else 0, 6])

    def draw(self) -> Drawn:
        """As large as the training set. One with a single class, say, is drawn again."""
        for _ in range(MOST_TRIES):
            drawn = self._fresh(self._shape) if self._shape else self._bootstrap()
            objection = self._trainer.objection(drawn.points)
            if drawn.unseen.any() and not objection:
                return drawn
        objection = objection or "Add more rows, so that a sample can leave some out."
        raise Unsuitable(f"No sample can be used. {objection}")

    def train(self, sample: Drawn) -> Training:
        return self._trainer.on_points(sample.points)

    def _fresh(self, shape: Shape) -> Drawn:
        X, y = SHAPES[shape.name].make(len(self._trainer.table), shape.noise, self._rng)
        points = Points.with_targets(X, y) if shape.regression else Points.of(X, y)
        return Drawn(points, np.ones(len(self._measured), dtype=bool))

    def _bootstrap(self) -> Drawn:
        table = self._trainer.table.unassigned()
        rows = np.sort(self._rng.integers(len(table), size=len(table)))
        gaps = {
            name: np.flatnonzero(np.isin(table.ids[rows], ids)) for name, ids in table.gaps.items()
        }
        points = replace(
            table, X=table.X[rows], y=table.y[rows], ids=np.arange(len(rows)), gaps=gaps
        )
        counts = np.bincount(rows, minlength=len(table))
        return Drawn(points, counts[self._measured] == 0, counts)
