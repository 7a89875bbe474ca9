"""The settings of discriminant analysis."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number


@dataclass(frozen=True)
class Params:
    shrinkage: Annotated[
        float,
        Number(
            "Shrinkage",
            "Shrinks the pooled covariance towards a sphere. At 1, only means and priors count.",
            slider=(0, 1),
            least=0,
            most=1,
            main=True,
        ),
    ] = 0.0
