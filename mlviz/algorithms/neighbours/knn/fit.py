"""k nearest neighbours."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.neighbours.memory import Memory, remember, say_of, tally
from mlviz.algorithms.neighbours.search import distance
from mlviz.algorithms.settings import TASK, Choice, Number, Place
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample

ONE_BY_ONE = 25  # any more are found in one step


@dataclass(frozen=True)
class Params:
    task: Annotated[str, TASK] = "classification"
    n_neighbors: Annotated[
        int,
        Number(
            "Neighbours  k",
            "How many of the nearest points have a say.",
            slider=(1, 50),
            whole=True,
            least=1,
            most=1000,
            main=True,
        ),
    ] = 5
    weights: Annotated[
        str,
        Choice(
            "Votes",
            "An equal say for each neighbour, or a say of 1 / distance.",
            options={"uniform": "Equal", "distance": "By distance"},
            main=True,
        ),
    ] = "uniform"
    metric: Annotated[
        str,
        Choice(
            "Distance",
            "In a straight line, or along the axes like a taxi.",
            options={"euclidean": "Euclidean", "manhattan": "Manhattan"},
            main=True,
        ),
    ] = "euclidean"
    query: Annotated[
        tuple[float, float] | None,
        Place("", "The place to ask about.", redo_from="measure", public=False),
    ] = None


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    memory: Memory
    query: Floats  # one row
    rows: Ints  # the neighbours so far, nearest first
    gaps: Floats  # their distances
    say: Floats | None = None
    answer: Floats | None = None  # each class's share, or the one value

    def probabilities(self, X: Floats) -> Floats:
        return self.memory.answers(X)

    def predict(self, X: Floats) -> Floats:
        return self.memory.decide(self.memory.answers(X))


def fit(data: Sample, params: Params, random: Streams, start: State | None) -> Steps[State]:
    X, y, k = data.X, data.y, params.n_neighbors
    memory = remember(data, k, params.weights, params.metric)
    query = data.from_canvas(query_place(data, params))
    none = np.zeros(0, dtype=int)
    state = State("store", memory, query, none, none)
    if start is None:
        # Training is only storing the points
        yield state

    # Measure from the query to every point
    d = distance(X - query, params.metric)
    order = np.argsort(d, kind="stable")[:k]
    yield replace(state, phase="measure")

    for n in [*range(1, k)[:ONE_BY_ONE], k]:
        # Reach out to the next nearest point
        rows = order[:n]
        state = State("reach", memory, query, rows, d[rows])
        yield state

    # They vote, or their values are averaged
    say = say_of(d[order], params.weights)
    answer = tally(y[order][None], say, memory.classes)
    state = replace(state, say=say, answer=answer[:, 0])
    yield replace(state, phase="vote")

    # Ask the same at every other place
    yield replace(state, phase="map")
    return Ending.CONVERGED


def query_place(data: Sample, params: Params) -> Floats:
    """On the canvas, as one row."""
    x, y = data.xy.mean(axis=0)
    # Height means nothing in regression, so stay clear of the answer.
    usual = x, data.y.max() if data.regression else y
    return np.array([params.query or usual])
