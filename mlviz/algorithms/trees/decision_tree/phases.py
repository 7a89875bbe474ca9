"""What the decision tree says and works out at each kind of step."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.trees.decision_tree.params import Params
from mlviz.algorithms.trees.decision_tree.scans import Tried, by_feature
from mlviz.algorithms.trees.decision_tree.splitter import MOST_TURNS, target_of
from mlviz.algorithms.trees.formulas import GAINS, IMPURITIES, LETTERS, Impurities, kind_of
from mlviz.algorithms.trees.impurity import class_weights
from mlviz.algorithms.trees.inputs import inputs_of, shortened
from mlviz.algorithms.trees.tree_picture import TreePicture, impurity_name
from mlviz.arrays import Ints
from mlviz.data.sample import Sample
from mlviz.maths import Expr, Formula, Index, Symbol, total
from mlviz.maths.working import MOST_LINES
from mlviz.scene.words import count, number

Now = Moment[Sample, Params]


def picture_of(now: Now) -> TreePicture:
    inputs = inputs_of(now.data, now.params)
    return TreePicture(now.state.tree, inputs, impurity_name(now.data, now.params.criterion))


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


def _threshold(now: Now, best: Tried) -> Iterator[Formula]:
    inputs, rows = inputs_of(now.data, now.params), now.state.rows
    if not inputs.has_thresholds(best.feature):
        return
    left = inputs.X[rows, best.feature] <= best.threshold
    values = now.data.features[rows, inputs.columns[best.feature]]
    below = Symbol("a", "the feature's largest value on the left", values[left].max())
    above = Symbol("b", "its smallest value on the right", values[~left].min())
    threshold = inputs.in_user_units(best.feature, best.threshold)
    meaning = f"threshold on {inputs.name(best.feature)}, in its own units"
    yield Formula("s", meaning, (below + above) / 2, threshold)


def _by_value(now: Now, feature: int) -> tuple[list[Ints], list[str]]:
    """The rows and the name of each value that the node holds."""
    inputs, rows = inputs_of(now.data, now.params), now.state.rows
    x, names = inputs.X[rows, feature].astype(int), inputs.features[feature].values
    return [rows[x == v] for v in np.unique(x)], [shortened(names[v]) for v in np.unique(x)]


def _gain_tried(now: Now, best: Tried) -> Iterator[Formula]:
    picture, rows = picture_of(now), now.state.rows
    parent = now.code.tree.impurity[now.state.node]
    if not picture.inputs.is_category[best.feature]:
        yes = picture.says_yes(rows, best.feature, best.threshold)
        return _impurities(now).gain(rows[yes], rows[~yes], best.gain, (parent, None, None))
    children, names = _by_value(now, best.feature)
    sizes, target = np.array([*map(len, children)]), target_of(now.data, now.params)
    held = target.contents(np.concatenate(children), sizes.cumsum() - sizes, sizes)
    return _impurities(now).gain_by_value(children, names, best.gain, (parent, *held.impurity))


def _first_few(parts: list[str], joint: str) -> str:
    rest = len(parts) - MOST_LINES
    return joint.join(parts[:MOST_LINES]) + f"{joint}and {rest} more" * (rest > 0)


@phase(
    "Search for the best split",
    detail=True,
    numbered=lambda live: len(live.features) <= MOST_TURNS or live.j[-1] == live.features[-1],
)
def search(now: Now) -> Account:
    ranked, picture = just_searched(now), picture_of(now)
    best, splits = ranked[0], count(sum(len(tried.gains) for tried in ranked), "possible split")
    inputs, node = picture.inputs, f"This node ({picture.makeup(now.state.node)})"
    question, gain = picture.question(best.feature, best.threshold), GAINS[_kind(now)]
    if ranked[1:] or inputs.has_thresholds(best.feature):
        where = f"{len(ranked)} features" if ranked[1:] else inputs.name(best.feature)
        question += " (a branch for each value)" * bool(inputs.is_category[best.feature])
        yield (
            f"{node} has {splits} on {where}. The best is {question}, whose {gain} is "
            f"{number(best.gain)}."
        )
    elif inputs.is_category[best.feature]:
        values = _first_few(_by_value(now, best.feature)[1], ", ")
        yield (
            f"{node} could split on {question}, with a branch for each value: {values}. "
            f"The {gain} would be {number(best.gain)}."
        )
    else:
        yield f"{node} could ask whether {question}. The {gain} would be {number(best.gain)}."
    yield from _threshold(now, best)
    yield from _gain_tried(now, best)


@phase("Split the node")
def split(now: Now) -> Account:
    state, picture, gain = now.state, picture_of(now), GAINS[_kind(now)]
    best = by_feature(*state.searched)[0]
    verdict = (
        f"has the largest {gain}" if best.gain else "gains nothing yet, like every other split"
    )
    question, branches = picture.question_at(state.node), picture.branches(state.node)
    if not picture.inputs.is_category[best.feature]:
        branches = [(answer.capitalize(), child) for answer, child in branches]
    if picture.inputs.is_one_hot[best.feature]:
        question = f"“{question}”"
    children = [f"{answer}: {picture.makeup(child)}" for answer, child in branches]
    yield f"{question} {verdict}. {_first_few(children, '; ' if children[2:] else '. ')}."
    yield from _threshold(now, best)
    yield from _impurities(now).gain_at(picture, state.node, best.gain, now.code.tree.impurity)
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
