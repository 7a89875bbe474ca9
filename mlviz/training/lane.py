"""A run as the transport counts it: by steps, or by iterations when it is one of a comparison."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlviz.arrays import Floats
from mlviz.training.run import Run


@dataclass
class Lane:
    run: Run
    by_iteration: bool

    @property
    def last(self) -> int:
        """The last position computed so far, or -1."""
        run = self.run
        if not self.by_iteration or run.last < 0:
            return run.last
        ends_on_a_detail = run.ending is not None and run.whole_steps[-1] != run.last
        return len(run.whole_steps) - 1 + ends_on_a_detail

    def step(self, position: int) -> int:
        whole = self.run.whole_steps
        if not self.by_iteration:
            return min(position, self.run.last)
        return whole[position] if position < len(whole) else self.run.last

    def position(self, step: int) -> int:
        return bisect_left(self.run.whole_steps, step) if self.by_iteration else step

    def reach(self, position: int, stop: Callable[[], bool]) -> None:
        if not self.by_iteration:
            self.run.reach(position, stop)
        while self.by_iteration and self.run.ending is None and self.last < position:
            self.run.reach(self.run.last + 1, stop)
            if stop():
                return

    def kept(self, position: int, forwards: bool) -> int:
        """The nearest position whose state has not been thinned out."""
        if self.by_iteration:
            return position
        timeline = self.run.timeline
        return (timeline.at_or_after if forwards else timeline.at_or_before)(position).step

    def curve(self) -> Floats:
        curve = self.run.timeline.columns().get("loss", np.zeros(0))
        if not self.by_iteration:
            return curve
        return curve[[*self.run.whole_steps, self.run.last][: self.last + 1]]
