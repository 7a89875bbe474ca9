"""The settings of the optimizer race."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.descent.settings import LEARNING_RATE, MOMENTUM, OPTIMIZER, SHORT_NAMES
from mlviz.algorithms.settings import Number, Place


@dataclass(frozen=True)
class Params:
    optimizer: Annotated[str, replace(OPTIMIZER, options=SHORT_NAMES)] = "sgd"
    learning_rate: Annotated[float, LEARNING_RATE] = 0.01
    noise: Annotated[
        float,
        Number(
            "Gradient noise",
            "Random error added to each gradient, as a mini-batch would.",
            slider=(0, 3),
            least=0,
            main=True,
            live=True,
        ),
    ] = 0.0
    momentum: Annotated[float, MOMENTUM] = 0.9
    start: Annotated[tuple[float, float] | None, Place("Start", "Where the descent begins.")] = None
    max_iter: Annotated[
        int,
        Number(
            "Max iterations",
            "When to stop.",
            slider=(10, 5000),
            log=True,
            whole=True,
            least=1,
            live=True,
        ),
    ] = 1000
    tol: Annotated[
        float,
        Number(
            "Tolerance",
            "A gradient this small counts as converged.",
            slider=(1e-8, 0.1),
            log=True,
            live=True,
        ),
    ] = 1e-4
