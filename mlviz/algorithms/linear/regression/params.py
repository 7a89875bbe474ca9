"""The settings of linear regression."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.linear import controls
from mlviz.algorithms.settings import Choice, Number

SOLVER = Choice(
    "Solver",
    "Solve for the best weights, or descend on all points, a few or one at a time.",
    options={"exact": "Normal equations", **controls.DESCENTS},
    main=True,
)
ALPHA = Number(
    "Regularisation  α",
    "The higher it is, the smaller the weights. As in Lasso and Ridge.",
    slider=(0.001, 1000),
    log=True,
    least=0,
    main=True,
    live=True,
    when=controls.PENALISED,
)


@dataclass(frozen=True)
class Params:
    solver: Annotated[str, SOLVER] = "exact"
    learning_rate: Annotated[float, replace(controls.LEARNING_RATE, slider=(0.005, 2.5))] = 0.2
    degree: Annotated[int, replace(controls.DEGREE, slider=(1, 12), most=20)] = 1
    penalty: Annotated[str, replace(controls.PENALTY, main=True)] = "none"
    alpha: Annotated[float, ALPHA] = 1.0
    optimizer: Annotated[str, controls.OPTIMIZER] = "sgd"
    momentum: Annotated[float, controls.MOMENTUM] = 0.9
    batch_size: Annotated[int, controls.BATCH_SIZE] = 16
    max_iter: Annotated[int, replace(controls.MAX_ITER, when=controls.DESCENDING)] = 1000
    tol: Annotated[float, replace(controls.TOL, when=controls.DESCENDING)] = 1e-6
    rescale: Annotated[bool, controls.RESCALE] = True
    categorical: Annotated[str, controls.BASELINE] = "one-hot"
