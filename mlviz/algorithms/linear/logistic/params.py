"""The settings of logistic regression."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.linear import controls
from mlviz.algorithms.settings import Choice, Number


@dataclass(frozen=True)
class Params:
    solver: Annotated[
        str,
        Choice(
            "Solver",
            "Newton's method, or descent on all points, a few or one at a time.",
            options={"newton": "Newton's method", **controls.DESCENTS},
            main=True,
        ),
    ] = "newton"
    learning_rate: Annotated[float, replace(controls.LEARNING_RATE, slider=(0.01, 100))] = 1.0
    degree: Annotated[int, controls.DEGREE] = 1
    C: Annotated[
        float,
        Number(
            "Regularisation  C",
            "The inverse of the strength: a lower C penalises large weights more.",
            slider=(0.001, 1000),
            log=True,
            main=True,
            live=True,
            when=controls.PENALISED,
        ),
    ] = 1.0
    penalty: Annotated[str, replace(controls.PENALTY, main=True)] = "l2"
    optimizer: Annotated[str, controls.OPTIMIZER] = "sgd"
    momentum: Annotated[float, controls.MOMENTUM] = 0.9
    batch_size: Annotated[int, controls.BATCH_SIZE] = 16
    max_iter: Annotated[int, controls.MAX_ITER] = 1000
    tol: Annotated[float, controls.TOL] = 1e-6
    rescale: Annotated[bool, controls.RESCALE] = True
    categorical: Annotated[str, controls.BASELINE] = "one-hot"
    odds_per: Annotated[
        str,
        Choice(
            "Odds ratios per",
            "A standard deviation makes features in different units comparable.",
            options={"unit": "Unit", "deviation": "Standard deviation"},
            look=True,
            public=False,
        ),
    ] = "unit"
