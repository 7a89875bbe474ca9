"""Every algorithm, in the order that the window lists them."""

from mlviz.algorithms.base import AnyAlgorithm, Needs
from mlviz.algorithms.bayes.family import FAMILY as BAYES
from mlviz.algorithms.clustering.family import FAMILY as CLUSTERING
from mlviz.algorithms.descent.family import FAMILY as DESCENT
from mlviz.algorithms.dimensions.family import FAMILY as DIMENSIONS
from mlviz.algorithms.kernel.family import FAMILY as KERNEL
from mlviz.algorithms.linear.family import FAMILY as LINEAR
from mlviz.algorithms.neighbours.family import FAMILY as NEIGHBOURS
from mlviz.algorithms.networks.family import FAMILY as NETWORKS
from mlviz.algorithms.recommenders.family import FAMILY as RECOMMENDERS
from mlviz.algorithms.settings import settings_of, unknown
from mlviz.algorithms.text.family import FAMILY as TEXT
from mlviz.algorithms.trees.family import FAMILY as TREES

FAMILIES = (
    LINEAR,
    BAYES,
    NEIGHBOURS,
    KERNEL,
    TREES,
    NETWORKS,
    DESCENT,
    CLUSTERING,
    DIMENSIONS,
    TEXT,
    RECOMMENDERS,
)
ALGORITHMS = {algorithm.id: algorithm for family in FAMILIES for algorithm in family.members}
FIRST_SHOWN = ALGORITHMS["svm"]


def find(name: str) -> AnyAlgorithm:
    if not isinstance(name, str) or name not in ALGORITHMS:
        raise ValueError(unknown("algorithm", name, list(ALGORITHMS)))
    return ALGORITHMS[name]


def suited_to(needs: Needs, current: AnyAlgorithm) -> AnyAlgorithm:
    """The current algorithm if it can use such data, and otherwise the first that can."""
    also = {"classes": "points", "labelled texts": "texts"}.get(needs)
    regresses = needs == "values" and "task" in settings_of(current.params)
    if regresses or current.needs in (needs, also):
        return current
    return (
        ALGORITHMS["k-means"]
        if needs == "points"
        else next(a for a in ALGORITHMS.values() if a.needs == needs)
    )
