"""The settings of HNSW."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number, Place


@dataclass(frozen=True)
class Params:
    M: Annotated[
        int,
        Number(
            "Links  M",
            "The most links that a new point makes in a layer. One point in M rises a layer.",
            slider=(2, 16),
            whole=True,
            least=2,
            most=48,
            main=True,
        ),
    ] = 8
    ef: Annotated[
        int,
        Number(
            "Candidates  ef",
            "The size of the list of nearest points that a query's search keeps; never less than "
            "k. Inserting uses efConstruction instead: 40, or 2 M if that is more.",
            slider=(1, 64),
            log=True,
            whole=True,
            least=1,
            most=500,
            main=True,
            redo_from="enter",
        ),
    ] = 32
    n_neighbors: Annotated[
        int,
        Number(
            "Neighbours  k",
            "The number of nearest neighbours to find.",
            slider=(1, 20),
            whole=True,
            least=1,
            most=500,
            main=True,
            redo_from="enter",
        ),
    ] = 5
    query: Annotated[
        tuple[float, float] | None,
        Place("", "The query point.", redo_from="enter", public=False),
    ] = None
