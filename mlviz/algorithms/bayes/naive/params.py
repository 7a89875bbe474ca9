"""The settings of naive Bayes."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import CATEGORICAL, Number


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
    categorical: Annotated[str, CATEGORICAL] = "one-hot"
    alpha: Annotated[
        float,
        Number(
            "Laplace smoothing  α",
            "Added to the count of every value of a category, so that none is impossible.",
            slider=(0, 5),
            least=0,
            main=True,
            needs_categories=True,
            when={"categorical": ("native",)},
        ),
    ] = 1.0
