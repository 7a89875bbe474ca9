"""The same tree, and the same count of steps, for a run whose steps nobody sees."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.trees.decision_tree.fit import fit, growing, prune, read_leaves
from mlviz.algorithms.trees.decision_tree.params import Params
from mlviz.algorithms.trees.decision_tree.splitter import MOST_TURNS, Splitter
from mlviz.algorithms.trees.splits import BARRED
from mlviz.algorithms.trees.tree import Tree
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Ints
from mlviz.data.sample import Sample

MANY_LEAVES = 48  # with this many open, splitting a whole level at once is the quicker way


def unwatched_fit(data: Sample, params: Params, random: Streams, start: Variables | None) -> Steps:
    # With these, the order of the splits or of a sum can change the tree.
    if (
        data.regression
        or params.class_weight != "none"
        or params.max_leaf_nodes
        or params.max_features
    ):
        return (yield from fit(data, params, random, start))
    tree, skipped_steps = _grown(*growing(data, params, random))  # noqa: RUF059 (read from the frame)
    if params.ccp_alpha > 0:
        tree = yield from prune(tree, params.ccp_alpha)
    yield from read_leaves(tree)


def _steps_to_split(features: Ints) -> int:
    """For nodes that can each split on that many features: their searches, and their splits."""
    return int(np.where(features > MOST_TURNS, 2, features + (features > 0)).sum())


def _grown(splitter: Splitter, steps: Steps) -> tuple[Tree, int]:
    for phase in steps:
        if phase == "split" and splitter.waiting >= MANY_LEAVES:
            break
    count = 1 + _steps_to_split(np.array(splitter.features_searched))
    if not splitter.waiting:
        return splitter.tree, count
    grower = splitter.rest()
    while len((leaves := grower.open).nodes):
        grower.deepen()
        assert grower.last_scan is not None
        best = np.maximum.reduceat(grower.last_scan.gains, leaves.starts, axis=1)
        count += _steps_to_split((best != BARRED).sum(axis=0))
    return grower.tree, count
