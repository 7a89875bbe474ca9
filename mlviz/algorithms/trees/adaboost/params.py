"""The settings of AdaBoost."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.settings import Number
from mlviz.algorithms.trees import options


@dataclass(frozen=True)
class Params:
    n_estimators: Annotated[
        int, replace(options.N_ESTIMATORS, label="Stumps", help="The most stumps to add.")
    ] = 50
    learning_rate: Annotated[
        float,
        Number(
            "Learning rate  η",
            "Multiplies every stump's weight α.",
            slider=(0.05, 2),
            log=True,
            main=True,
        ),
    ] = 1.0
