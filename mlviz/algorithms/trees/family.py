"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.trees.adaboost_explain import ADABOOST
from mlviz.algorithms.trees.boosting_explain import GRADIENT_BOOSTING
from mlviz.algorithms.trees.decision_tree_explain import DECISION_TREE
from mlviz.algorithms.trees.forest_explain import RANDOM_FOREST
from mlviz.algorithms.trees.isolation_explain import ISOLATION_FOREST

FAMILY = Family(
    "Trees and ensembles",
    (DECISION_TREE, RANDOM_FOREST, ADABOOST, GRADIENT_BOOSTING, ISOLATION_FOREST),
)
