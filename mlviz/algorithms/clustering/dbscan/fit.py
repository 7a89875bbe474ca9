"""DBSCAN: clusters are the places where points are dense."""

from collections import deque
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from mlviz.algorithms.clustering.strips import Strips
from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.settings import Number
from mlviz.arrays import Ints
from mlviz.data.sample import Sample

MOST_STEPS = 400  # with more points, only some visits are recorded
NONE = -1


@dataclass(frozen=True)
class Params:
    eps: Annotated[
        float,
        Number(
            "Radius  eps",
            "How near a point must be to count as a neighbour.",
            slider=(0.05, 2),
            log=True,
            main=True,
        ),
    ] = 0.5
    min_samples: Annotated[
        int,
        Number(
            "Points for a core",
            "How many points, itself included, a core point has within eps.",
            slider=(1, 20),
            whole=True,
            least=1,
            most=1000,
            main=True,
        ),
    ] = 5


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    labels: Ints
    counts: Ints  # of each point's neighbours; 0 until it is visited
    row: int = NONE  # the point being visited
    gained: int = 0  # points that it brought into its cluster


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    n = len(data.X)
    circle = Strips(data.X, params.eps)
    labels = np.full(n, NONE, np.int32)
    counts = np.zeros(n, np.int32)
    clusters, visits, stride = 0, 0, stride_for(n)

    def now(phase: str, i: int = NONE, gained: int = 0) -> State:
        return State(phase, labels.copy(), counts.copy(), i, gained)

    # No point has been visited yet
    yield now("start")

    for first in range(n):
        frontier = deque([] if counts[first] else [first])
        while frontier:
            i = frontier.popleft()
            near = circle.around(i)
            counts[i] = len(near)
            visits += 1
            shown = visits % stride == 0
            if len(near) >= params.min_samples:
                # A core point claims its neighbours,
                # and they join the frontier
                founds = labels[i] == NONE
                if founds:
                    labels[i] = clusters
                    clusters += 1
                new = near[labels[near] == NONE]
                if len(new):
                    labels[new] = labels[i]
                    unseen = new[counts[new] == 0]
                    frontier.extend(unseen.tolist())
                if shown:
                    phase = "found" if founds else "grow"
                    yield now(phase, i, len(new))
            elif shown and labels[i] != NONE:
                # Too few, but a core point claimed it
                yield now("border", i)
            elif shown:
                # Too few, and unclaimed: noise for now
                yield now("noise", i)

    # What no core point claimed stays noise
    yield now("done")
    return Ending.CONVERGED


def stride_for(points: int) -> int:
    """The visits in one step."""
    return -(-points // MOST_STEPS)
