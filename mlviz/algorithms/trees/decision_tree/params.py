"""The settings of the decision tree."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.settings import CATEGORICAL, TASK, Number
from mlviz.algorithms.trees import options


@dataclass(frozen=True)
class Params:
    task: Annotated[str, TASK] = "classification"
    criterion: Annotated[str, replace(options.CRITERION, main=True)] = "gini"
    max_depth: Annotated[int | None, replace(options.MAX_DEPTH, main=True)] = None
    ccp_alpha: Annotated[
        float,
        Number(
            "Cost-complexity  α",
            "Pruning charges this for each leaf, and removes subtrees that gain less.",
            slider=(0, 0.1),
            least=0,
            main=True,
        ),
    ] = 0.0
    min_samples_leaf: Annotated[int, options.MIN_SAMPLES_LEAF] = 1
    min_samples_split: Annotated[
        int,
        Number(
            "Min samples to split",
            "A node with fewer rows is not split.",
            slider=(2, 50),
            whole=True,
            least=2,
        ),
    ] = 2
    max_leaf_nodes: Annotated[
        int | None,
        Number(
            "Max leaves",
            "With a limit, the best splits are made first.",
            slider=(2, 32),
            whole=True,
            least=2,
            none="no limit",
        ),
    ] = None
    max_features: Annotated[int | str | None, options.MAX_FEATURES] = None
    class_weight: Annotated[str, options.CLASS_WEIGHT] = "none"
    categorical: Annotated[str, CATEGORICAL] = "one-hot"
