"""The settings of the random forest."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.settings import CATEGORICAL, TASK, Flag
from mlviz.algorithms.trees import options
from mlviz.algorithms.trees.grower import Limits


@dataclass(frozen=True)
class Params:
    task: Annotated[str, TASK] = "classification"
    n_estimators: Annotated[int, options.N_ESTIMATORS] = 100
    max_depth: Annotated[int | None, replace(options.MAX_DEPTH, main=True)] = None
    max_features: Annotated[int | str | None, options.MAX_FEATURES] = "sqrt"
    bootstrap: Annotated[
        bool,
        Flag("Bootstrap", "Each tree draws its rows with replacement. Otherwise it gets them all."),
    ] = True
    min_samples_leaf: Annotated[int, options.MIN_SAMPLES_LEAF] = 1
    criterion: Annotated[str, options.CRITERION] = "gini"
    class_weight: Annotated[str, options.CLASS_WEIGHT] = "none"
    categorical: Annotated[str, CATEGORICAL] = "one-hot"


def limits_of(params: Params) -> Limits:
    return Limits(params.max_depth, params.min_samples_leaf, max_features=params.max_features)
