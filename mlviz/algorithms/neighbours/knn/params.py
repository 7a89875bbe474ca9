"""The settings of k-nearest neighbours."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import TASK, Choice, Number, Place


@dataclass(frozen=True)
class Params:
    task: Annotated[str, TASK] = "classification"
    n_neighbors: Annotated[
        int,
        Number(
            "Neighbours  k",
            "The number of nearest points that vote, or are averaged.",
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
            "Weights",
            "The same weight for each neighbour, or a weight of 1 / distance.",
            options={"uniform": "Uniform", "distance": "By distance"},
            main=True,
        ),
    ] = "uniform"
    metric: Annotated[
        str,
        Choice(
            "Distance metric",
            "Euclidean is in a straight line, and Manhattan is along the axes.",
            options={"euclidean": "Euclidean", "manhattan": "Manhattan"},
            main=True,
        ),
    ] = "euclidean"
    query: Annotated[
        tuple[float, float] | None,
        Place("", "The query point.", redo_from="measure", public=False),
    ] = None
