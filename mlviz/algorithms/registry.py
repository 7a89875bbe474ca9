"""Every algorithm, in the order that the window lists them."""

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.clustering.kmeans_explain import K_MEANS
from mlviz.algorithms.descent.race_explain import OPTIMIZERS
from mlviz.algorithms.kernel.svm_explain import SVM
from mlviz.algorithms.linear.logistic_explain import LOGISTIC_REGRESSION
from mlviz.algorithms.settings import unknown
from mlviz.algorithms.trees.decision_tree_explain import DECISION_TREE

_ALL: list[AnyAlgorithm] = [
    LOGISTIC_REGRESSION,
    SVM,
    DECISION_TREE,
    K_MEANS,
    OPTIMIZERS,
]
ALGORITHMS = {algorithm.id: algorithm for algorithm in _ALL}
FIRST_SHOWN = SVM


def find(name: str) -> AnyAlgorithm:
    if not isinstance(name, str) or name not in ALGORITHMS:
        raise ValueError(unknown("algorithm", name, list(ALGORITHMS)))
    return ALGORITHMS[name]
