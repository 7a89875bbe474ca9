"""The prediction at every place on the canvas, with a bound on the work."""

import numpy as np

from mlviz.algorithms.neighbours.memory import Memory
from mlviz.algorithms.supervised import DECISION
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.scene.marks import Regions, leads_of, pointwise

MOST_EFFORT = 12_000_000  # for one grid; beyond it, a coarser one is interpolated
TIE_BREAK = 0.02


def vote_map(data: Sample, memory: Memory) -> Regions:
    def exact(xy: Floats) -> Floats:
        votes = memory.outputs(data.from_canvas(xy))
        # A tied vote has a winner too, and needs a boundary round it.
        winners = np.arange(len(votes))[:, None] == votes.argmax(axis=0)
        return leads_of(votes + TIE_BREAK * winners)

    def leads(xs: Floats, ys: Floats) -> Floats:
        share = np.sqrt(MOST_EFFORT / (memory.effort * len(xs) * len(ys)))
        if share >= 1:
            return pointwise(exact)(xs, ys)
        (few_xs, across), (few_ys, up) = _thinned(xs, share), _thinned(ys, share)
        return np.asarray(up.T @ pointwise(exact)(few_xs, few_ys) @ across)

    groups = tuple(data.classes.tolist())
    return Regions(DECISION, leads, groups, 1.6, tint_legend="vote", width=1.8, legend="boundary")


def _thinned(values: Floats, share: float) -> tuple[Floats, Floats]:
    """Fewer evenly spaced values, and the matrix that interpolates from them to all."""
    count = max(int(share * len(values)), 2)
    offsets = np.linspace(0, count - 1, len(values)) - np.arange(count)[:, None]
    return np.linspace(values[0], values[-1], count), np.maximum(1 - np.abs(offsets), 0)
