"""What the decision tree says and works out at each kind of step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.trees.decision_tree.params import Params
from mlviz.algorithms.trees.decision_tree.scans import Tried, by_feature
from mlviz.algorithms.trees.decision_tree.splitter import MOST_TURNS
from mlviz.algorithms.trees.formulas import GAINS, IMPURITIES, LETTERS, Impurities, kind_of
from mlviz.algorithms.trees.impurity import class_weights
from mlviz.algorithms.trees.slices import in_user_units
from mlviz.algorithms.trees.tree_picture import TreePicture, feature_name, impurity_name
from mlviz.arrays import Ints
from mlviz.data.sample import Sample
from mlviz.maths import Expr, Formula, Index, Symbol, total
from mlviz.scene.words import count, number

Now = Moment[Sample, Params]


def picture_of(now: Now) -> TreePicture:
    return TreePicture(now.state.tree, now.data, impurity_name(now.data, now.params.criterion))


def just_searched(now: Now) -> list[Tried]:
    """The best first. Many features are searched in one step."""
    searched = now.state.searched
    return by_feature(*(searched if len(now.state.features) > MOST_TURNS else searched[-1:]))


def _kind(now: Now) -> str:
    return kind_of(now.data.regression, now.params.criterion)


def _impurities(now: Now) -> Impurities:
    return Impurities(now, _kind(now), now.data.y, class_weights(now.data, now.params.class_weight))


def _over_leaves(now: Now, tree: Any, leaves: Ints) -> Expr:
    t = Index.of("t", "leaf", len(leaves))
    size = Symbol("n", "the number, or the weight, of the leaf's rows", tree.weight[leaves], t)
    impurity = Symbol(
        LETTERS[_kind(now)], f"the leaf's {IMPURITIES[_kind(now)]}", tree.impurity[leaves], t
    )
    return total(t, size / _everything(tree) * impurity)


def _everything(tree: Any) -> Symbol:
    return Symbol("N", "the same for the whole tree", tree.weight[0])


def _loss(now: Now) -> Formula:
    summed = _over_leaves(now, now.code.tree, now.state.tree.leaves)
    return Formula("R(T)", now.loss_name, summed, now.loss)


@phase("Start at the root")
def root(now: Now) -> Account:
    weighted = now.params.class_weight == "balanced" and not now.data.regression
    yield (
        f"One leaf, the root, holds all the rows: {picture_of(now).makeup(0)}. "
        f"{'With the classes weighted equally, its' if weighted else 'Its'} "
        f"{IMPURITIES[_kind(now)]} is {number(now.loss, 4)}, and 0 would be pure."
    )
    yield from _impurities(now).of(np.arange(len(now.rows)), computed=now.code.tree.impurity[0])


def _split_formulas(now: Now, best: Tried, children: tuple[Any, Any]) -> Iterator[Formula]:
    data, rows = now.data, now.state.rows
    left = data.X[rows, best.feature] <= best.threshold
    values = data.features[rows, best.feature]
    below = Symbol("a", "the feature's largest value on the left", values[left].max())
    above = Symbol("b", "its smallest value on the right", values[~left].min())
    threshold = in_user_units(data, best.feature, best.threshold)
    meaning = f"threshold on {feature_name(data, best.feature)}, in its own units"
    yield Formula("s", meaning, (below + above) / 2, threshold)
    parent = now.code.tree.impurity[now.state.node]
    yield from _impurities(now).gain(rows[left], rows[~left], best.gain, (parent, *children))


@phase(
    "Search for the best split",
    detail=True,
    numbered=lambda live: len(live.features) <= MOST_TURNS or live.j[-1] == live.features[-1],
)
def search(now: Now) -> Account:
    ranked, picture = just_searched(now), picture_of(now)
    best, splits = ranked[0], count(sum(len(tried.gains) for tried in ranked), "possible split")
    where = f"{len(ranked)} features" if ranked[1:] else feature_name(now.data, best.feature)
    yield (
        f"This node ({picture.makeup(now.state.node)}) has {splits} on {where}. The best is "
        f"{picture.question(best.feature, best.threshold)}, whose {GAINS[_kind(now)]} is "
        f"{number(best.gain)}."
    )
    yield from _split_formulas(now, best, (None, None))


@phase("Split the node")
def split(now: Now) -> Account:
    state, picture, gain = now.state, picture_of(now), GAINS[_kind(now)]
    best, child = by_feature(*state.searched)[0], int(state.tree.left[state.node])
    verdict = (
        f"has the largest {gain}" if best.gain else "gains nothing yet, like every other split"
    )
    yield (
        f"{picture.question_at(state.node)} {verdict}. "
        f"Yes: {picture.makeup(child)}. No: {picture.makeup(child + 1)}."
    )
    impurities = now.code.tree.impurity
    yield from _split_formulas(now, best, (impurities[child], impurities[child + 1]))
    yield _loss(now)


@phase("Find the weakest link", detail=True)
def weakest_link(now: Now) -> Account:
    state, code, node, alpha = now.state, now.code, int(now.state.node), now.params.ccp_alpha
    leaves = np.intersect1d(state.tree.below(node), state.tree.leaves)
    verdict = "above α = {}, so pruning stops" if state.effective_alpha > alpha else "within α = {}"
    yield (
        f"Cost-complexity pruning: the weakest subtree has {len(leaves)} leaves, and removes "
        f"{number(state.effective_alpha)} of impurity for each extra one. "
        f"That is {verdict.format(number(alpha))}."
    )
    size = Symbol("n", "the number, or the weight, of the node's rows", code.tree.weight[node])
    impurity = Symbol(LETTERS[_kind(now)], "the node's impurity", code.tree.impurity[node])
    share = size / _everything(code.tree) * impurity
    alone = Formula("R(t)", "cost of the node as one leaf", share, code.R[node])
    summed = _over_leaves(now, code.tree, leaves)
    subtree = Formula("R(T_t)", "cost of its subtree", summed, code.R_subtree[node])
    extra = Symbol("|T_t|", "the number of leaves in the subtree", code.leaves[node]) - 1
    effective = (alone - subtree) / extra
    yield from (alone, subtree)
    yield Formula(r"\alpha_{\text{eff}}", "effective α", effective, code.effective_alpha)


@phase("Prune the subtree")
def prune(now: Now) -> Account:
    yield (
        f"The subtree becomes one leaf ({picture_of(now).makeup(now.state.node)}), which leaves "
        f"{len(now.state.tree.leaves):,} in the tree. {now.loss_change()}."
    )
    yield _loss(now)


@phase("Read off the leaves")
def leaves(now: Now) -> Account:
    answer = "majority class" if now.params.class_weight == "none" else "heaviest class"
    yield (
        f"The tree has {count(len(now.state.leaves), 'leaf', 'leaves')}, each predicting its "
        f"{'mean' if now.data.regression else answer}. {now.loss_change(since=0)}."
    )
    yield _loss(now)
