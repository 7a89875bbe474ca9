"""The settings of gradient boosting."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.settings import TASK, Number
from mlviz.algorithms.trees import options


@dataclass(frozen=True)
class Params:
    task: Annotated[str, TASK] = "classification"
    n_estimators: Annotated[
        int,
        replace(
            options.N_ESTIMATORS,
            label="Iterations",
            help="Each adds a tree, or with three or more classes a tree for each.",
        ),
    ] = 100
    learning_rate: Annotated[
        float,
        Number(
            "Learning rate  ν",
            "Shrinkage: the share of each tree's output that is added.",
            slider=(0.01, 1),
            log=True,
            main=True,
        ),
    ] = 0.1
    max_depth: Annotated[int | None, replace(options.MAX_DEPTH, slider=(1, 6), main=True)] = 3
    min_samples_leaf: Annotated[int, options.MIN_SAMPLES_LEAF] = 1
    max_features: Annotated[int | str | None, options.MAX_FEATURES] = None
