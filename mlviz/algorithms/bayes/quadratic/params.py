"""The settings of quadratic discriminant analysis."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number


@dataclass(frozen=True)
class Params:
    reg_param: Annotated[
        float,
        Number(
            "Shrinkage (reg_param)",
            "Blends each class's covariance with the identity. At 1, only means and priors count.",
            slider=(0, 1),
            least=0,
            most=1,
            main=True,
        ),
    ] = 0.0
