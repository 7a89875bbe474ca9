"""The settings of Gaussian naive Bayes."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number


@dataclass(frozen=True)
class Params:
    var_smoothing: Annotated[
        float,
        Number(
            "Variance smoothing",
            "Adds this share of the largest feature variance to every variance.",
            slider=(1e-9, 10),
            log=True,
            least=1e-30,
            main=True,
        ),
    ] = 1e-9
