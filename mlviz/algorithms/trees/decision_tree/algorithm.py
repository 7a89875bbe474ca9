"""The decision tree as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.trees.decision_tree import phases
from mlviz.algorithms.trees.decision_tree.fit import fit
from mlviz.algorithms.trees.decision_tree.params import Params
from mlviz.algorithms.trees.decision_tree.phases import Now
from mlviz.algorithms.trees.decision_tree.picture import draw, importances, predict, probabilities
from mlviz.algorithms.trees.decision_tree.unwatched import unwatched_fit
from mlviz.algorithms.trees.formulas import IMPURITIES, kind_of
from mlviz.algorithms.trees.inputs import Inputs, inputs_of, is_native
from mlviz.algorithms.trees.meanings import MEANINGS
from mlviz.algorithms.trees.options import NATIVE, TOO_LARGE, counterpart, too_wide
from mlviz.algorithms.trees.tree import Tree
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.data.tennis import tennis

# A regression tree ends with a leaf for each point; a classifier's stops far short of that.
MOST_LEAVES = {"classification": 50_000, "regression": 5_000}


def loss(params: Params) -> Loss:
    kind = kind_of(params.task == "regression", params.criterion)
    return Loss(
        "tree's " + {"gini": "Gini", "entropy": "entropy", "variance": "MSE"}[kind],
        lambda state: float(state.tree.cost[state.tree.leaves].sum()),
        f"Minimise the leaves' {IMPURITIES[kind]}, weighted by their sizes, one split at a time.",
    )


def objection(data: Sample, params: Params) -> str:
    n, most = len(data.X), MOST_LEAVES[params.task]
    ways = max(2, *(len(feature.values) for feature in inputs_of(data, params).features))
    by_depth = ways ** min(params.max_depth or 60, 60)
    leaves = min(n // params.min_samples_leaf, by_depth, params.max_leaf_nodes or n)
    if leaves > most:
        return (
            f"This tree could grow {leaves:,} leaves, and the limit is {most:,}. "
            "Limit its depth or its leaves, or use fewer points."
        )
    return too_wide(data)


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    return counterpart("tree.DecisionTree", data, params)


def conclude(now: Now) -> str:
    tree, params = now.state.tree, now.params
    if now.ending is not Ending.CONVERGED:
        return TOO_LARGE
    mixed = tree.leaves[tree.impurity[tree.leaves] > 0]
    if not len(mixed):
        return f"Finished: every leaf holds just one {'value' if now.data.regression else 'class'}."
    if not tree.alive.all():
        return "Finished: every subtree that is left gains more than α for each leaf."
    if len(tree.leaves) == params.max_leaf_nodes:
        return f"Finished at the limit of {params.max_leaf_nodes} leaves."
    if (tree.depth[mixed] == params.max_depth).any():
        return f"Finished at the depth limit, {params.max_depth}."
    if params.max_leaf_nodes and is_native(now.data, params):
        return f"Finished: no allowed split keeps the tree within {params.max_leaf_nodes} leaves."
    return "Finished: the mixed leaves are too small to split, or their points share one place."


def _children(tree: Tree, inputs: Inputs, node: int, renumbered: list[int]) -> list[int]:
    """A category has a place for each of its values, with -1 for those that the node never saw."""
    children = tree.children(node)
    if not (children and (values := inputs.features[tree.feature[node]].values)):
        return [renumbered[child] for child in children]
    by_value = {tree.category[child]: renumbered[child] for child in children}
    return [by_value.get(position, -1) for position in range(len(values))]


def learned(now: Now) -> dict[str, Any]:
    """The arrays of scikit-learn's `tree_`, where a leaf has children -1 and feature -2."""
    tree, inputs = now.state.tree, inputs_of(now.data, now.params)
    nodes, renumbered = np.flatnonzero(tree.alive), tree.alive.cumsum() - 1
    left, feature = tree.left[nodes], tree.feature[nodes]
    leaf = left < 0
    if inputs.native:
        numbers = renumbered.tolist()
        links: dict[str, Any] = {
            "children": [_children(tree, inputs, n, numbers) for n in nodes.tolist()]
        }
    else:
        links = {
            "children_left": np.where(leaf, -1, renumbered[left]),
            "children_right": np.where(leaf, -1, renumbered[left + 1]),
        }
    thresholds = inputs.in_user_units(feature, tree.threshold[nodes])
    return links | {
        "feature": np.where(leaf, -2, feature),
        "threshold": np.where(leaf | inputs.is_category[feature], -2, thresholds),
        "impurity": tree.impurity[nodes],
        "n_node_samples": tree.size[nodes],
        "value": tree.value[nodes],
        "n_leaves": int(leaf.sum()),
        "max_depth": int(tree.depth[nodes].max()),
        "feature_importances": importances(now),
    }


ALGORITHM = Algorithm(
    id="decision-tree",
    fit=fit,
    unwatched_fit=unwatched_fit,
    kind="classes",
    params=Params,
    objection=objection,
    scratch=("parent", "left", "right", "p_left", "gains", "children", "goes_left", "alphas", "x"),
    tagline="Sorts points by asking about one feature at a time.",
    loss=loss,
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "value": "each node's class proportions, or its mean",
        "impurity": "each node's impurity",
        "weight": "the total weight of each node's rows",
        "size": "the number of rows in each node",
        "depth": "each node's depth",
        "tree.parent": "each node's parent",
        "tree.left": "each node's first child, or −1 at a leaf",
        "tree.feature": "the feature that each node splits on",
        "tree.threshold": "each node's threshold",
        "alive": "whether each node has escaped pruning",
        "category": MEANINGS["category"],
        "node": "the node in hand; the root is 0",
        "rows": "the rows in the node",
        "features": "the features that the node may split on",
        "j": "the feature, or features, being searched",
        "searched": "the thresholds and gains of the features searched so far",
        "parent": "the node's class counts (in regression: n, Σy and Σy²)",
        "left": "the same for the left child, at each threshold",
        "right": "the same for the right child, at each threshold",
        "p_left": "the share of the rows that go left, at each threshold",
        "gains": "the fall in impurity at each threshold",
        "counts": "the same for the child of each value",
        "p": "the share of the rows that have each value",
        "gain": "the fall in impurity with a branch for each value",
        "x": "the position of each row's value, or whether it is above the threshold",
        "feature": "the feature of the best split",
        "threshold": "the threshold of the best split",
        "goes_left": "whether each of the node's rows goes left",
        "children": "the rows of each child",
        "alpha": "the cost of a leaf",
        "nodes": "the nodes that are not leaves",
        "R": "each node's impurity, times its share of the rows",
        "R_subtree": "the sum of R over the leaves under each node",
        "leaves": "the leaves; in pruning, how many are under each node",
        "alphas": "the effective α of each subtree",
        "effective_alpha": "the least of them",
        "values": "each leaf's class proportions, or its mean",
    },
    marks={"tree": "splits", "rows": "node", "searched": "gains", "feature": "threshold"},
    conclude=conclude,
    example=Example(
        Shape("circles", noise=0.35), NATIVE | {"max_depth": 4}, speed=1, inside_first=True
    ),
    presets={
        BY_HAND: by_hand(
            typed_points([(1, 2), (2, 5), (3, 4), (4, 3), (5, 1), (6, 6), (7, 2)], "AAABABB"),
            criterion="entropy",
        ),
        f"{BY_HAND}: regression": by_hand(
            typed_points([(1,), (2,), (3,), (4,), (5,)], [1, 2, 6, 7, 5]),
            task="regression",
            max_depth=1,
        ),
        "Play tennis": by_hand(tennis(), criterion="entropy", **NATIVE),
        "Regression: a staircase": Example(
            Shape("sine", 80),
            NATIVE | {"task": "regression", "max_depth": 3},
            speed=1,
            inside_first=True,
        ),
        "Overfit, then prune": Example(
            Shape("overlapping", noise=0.6), NATIVE | {"ccp_alpha": 0.02}, 8, True, test_share=0.3
        ),
        "A rare class, weighted": Example(
            Shape("imbalanced", 200, 0.6),
            NATIVE | {"max_depth": 2, "class_weight": "balanced"},
            1,
            True,
        ),
        "Iris: four features": Example(Real("iris"), NATIVE | {"max_depth": 3}, 1, True),
    },
    learned=learned,
    metrics=lambda now: {"impurity": now.loss},
    predict=predict,
    probabilities=probabilities,
    reference=reference,
)
