"""The settings of DBSCAN."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number


@dataclass(frozen=True)
class Params:
    eps: Annotated[
        float,
        Number(
            "Radius  ε (eps)",
            "The radius of a point's neighbourhood.",
            slider=(0.05, 2),
            log=True,
            main=True,
        ),
    ] = 0.5
    min_samples: Annotated[
        int,
        Number(
            "Min samples  MinPts",
            "MinPts: the fewest points, itself included, that a core point has within eps.",
            slider=(1, 20),
            whole=True,
            least=1,
            most=1000,
            main=True,
        ),
    ] = 5
