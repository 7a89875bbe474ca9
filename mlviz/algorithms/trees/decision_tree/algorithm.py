"""What the decision tree shows and says."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.legacy import (
    Algorithm,
    Ending,
    Estimator,
    Example,
    Formula,
    Moment,
    Phase,
    Scene,
)
from mlviz.algorithms.supervised import probe_value
from mlviz.algorithms.trees.decision_tree.fit import Params, State, fit, target_of
from mlviz.algorithms.trees.decision_tree.scans import (
    by_feature,
    candidates,
    gain_formula,
    gain_panels,
)
from mlviz.algorithms.trees.options import TOO_LARGE, counterpart, too_wide
from mlviz.algorithms.trees.slices import directions, in_user_units
from mlviz.algorithms.trees.tree import NONE, shares_of
from mlviz.algorithms.trees.tree_picture import (
    MOST_RINGS,
    TreePicture,
    feature_name,
    importance_bars,
    impurity_name,
    rings,
)
from mlviz.arrays import Floats
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Lines, Mark
from mlviz.scene.panels import Panel
from mlviz.scene.words import count, number, percent, tex

Now = Moment[Sample, Params, State]

# A regression tree ends with a leaf for each point; a classifier's stops far short of that.
MOST_LEAVES = {"classification": 50_000, "regression": 5_000}
WORTH = r"\text{worth} = \frac{\text{impurity saved}}{\text{leaves} - 1}"


def explain(now: Now) -> Any:
    tree = now.state.tree
    picture = TreePicture(tree, now.data, impurity_name(now.data, now.params.criterion))
    sentence, formula = _words(now, picture)
    return Scene(
        sentence,
        formula,
        (*picture.model(now), *_touched(now.state, picture)),
        partial(_panels, now, picture),
        (("Leaves", f"{len(tree.leaves):,}"), ("Depth", str(tree.depth[tree.leaves].max()))),
        partial(_probe, now, picture),
    )


def _touched(state: State, picture: TreePicture) -> list[Mark]:
    node, tree = state.node, state.tree
    if state.phase == "scan":
        tried = by_feature(state.scans[-1])[0]
        marks = [*candidates(picture, node, tried), *picture.light("node", node, "this leaf")]
        if picture.slice.met[node] and directions(picture.data)[tried.feature] != NONE:
            return marks
        rows = picture.rows(node)
        yes = rows[picture.data.X[rows, tried.feature] <= tried.threshold]
        return [
            *marks,
            Dots(
                "yes",
                picture.data.xy[yes[:: 1 + len(yes) // MOST_RINGS]],
                "accent",
                "halo",
                22,
                legend="yes to the best cut",
            ),
        ]
    if state.phase == "cut":
        if len(cut := picture.slice.cuts_made(np.array([node]))):
            return [Lines("new cut", cut, "accent", 5, legend="new cut")]
        yes, no = (picture.data.xy[picture.rows(tree.left[node] + side)] for side in (0, 1))
        return [rings("yes", yes, "yes (the cut is out of sight)"), rings("no", no, "no", "ink")]
    if state.phase == "weigh":
        branches = np.intersect1d([node, *tree.below(node)], tree.branches)
        return [
            *picture.light("node", node, "weakest branch", 0.5),
            Lines("weak", picture.slice.cuts_made(branches), "accent", 3, legend="its cuts"),
        ]
    return picture.light("node", node, "the new leaf") if state.phase == "prune" else []


def _root_words(now: Now, picture: TreePicture) -> tuple[str, Formula]:
    shares, mix = now.state.tree.value[0], now.state.tree.impurity[0]
    if now.data.regression:
        symbols, n = r"I = \frac{1}{n} \sum_i (y_i - \bar y)^2", len(now.data.y)
        terms = [rf"{tex(mix * n)} \,/\, {n}"]
    elif now.params.criterion == "gini":
        symbols, terms = r"I = 1 - \sum_k p_k^2", ["1", *(rf"- {tex(p, 2)}^2" for p in shares)]
    else:
        symbols = r"I = -\sum_k p_k \log_2 p_k"
        terms = [rf"{'+' if k else ''}{tex(-p * np.log2(p))}" for k, p in enumerate(shares)]
    working = " ".join(terms if len(terms) < 5 else [*terms[:3], r"\ldots"])
    weighted = now.params.class_weight == "balanced" and not now.data.regression
    return (
        f"One leaf holds all the points: {picture.makeup(0)}. "
        f"{'With the classes weighted equally, its' if weighted else 'Its'} "
        f"{picture.impurity_name} is {number(mix, 4)}, and 0 would be pure."
    ), Formula(symbols, f"= {working} = {tex(mix, 4)}")


def _search_words(now: Now, picture: TreePicture) -> tuple[str, Formula]:
    state = now.state
    ranked = by_feature(*(state.scans[-1:] if state.phase == "scan" else state.scans))
    best, child = ranked[0], state.tree.left[state.node]
    question = picture.question(best.feature, best.threshold)
    if state.phase == "scan":
        cuts = count(sum(len(tried.gains) for tried in ranked), "possible cut")
        where = f"{len(ranked)} features" if ranked[1:] else feature_name(now.data, best.feature)
        sentence = (
            f"This leaf ({picture.makeup(state.node)}) has {cuts} on {where}. "
            f"The best is {question}, which gains {number(best.gain)}."
        )
    else:
        verdict = "gains the most" if best.gain else "gains nothing yet, like every other cut"
        sentence = (
            f"{question} {verdict}. Yes: {picture.makeup(child)}. No: {picture.makeup(child + 1)}."
        )
    return sentence, gain_formula(picture, target_of(now.data, now.params), state.node, best)


def _words(now: Now, picture: TreePicture) -> tuple[str, Formula]:
    state, tree, alpha = now.state, now.state.tree, now.params.ccp_alpha
    if state.phase == "root":
        return _root_words(now, picture)
    if state.scans:
        return _search_words(now, picture)
    compared = rf"{tex(state.worth)} {'>' if state.worth > alpha else '≤'} \alpha = {tex(alpha)}"
    if state.phase == "weigh":
        added = len(tree.below(state.node)) // 2
        verdict = (
            "more than the price, so pruning stops" if state.worth > alpha else "below the price"
        )
        return (
            f"The weakest branch adds {count(added, 'leaf', 'leaves')} and saves "
            f"{number(state.worth)} of impurity for each. That is {verdict}: α = {number(alpha)}."
        ), Formula(WORTH, rf"= {tex(state.worth * added)} \,/\, {added} = {compared}")
    leaves = count(len(tree.leaves), "leaf", "leaves")
    if state.phase == "prune":
        return (
            f"The branch becomes one leaf ({picture.makeup(state.node)}). "
            f"The tree now has {leaves}."
        ), Formula(WORTH, f"= {compared}")
    answer = "commonest class" if now.params.class_weight == "none" else "heaviest class"
    remaining = _impurity(state)
    return (
        f"The tree has {leaves}, each predicting its {'mean' if now.data.regression else answer}. "
        f"The {picture.impurity_name} went from {number(tree.impurity[0])} to {number(remaining)}."
    ), Formula(r"I(T) = \sum_{\text{leaves}} \frac{n_t}{n} I_t", f"= {tex(remaining)}")


def _probe(now: Now, picture: TreePicture, xy: Floats) -> str:
    leaf = picture.tree.apply(now.data.from_canvas(xy[None]))[0]
    shares = picture.tree.value[leaf]
    if now.data.regression:
        answer = probe_value(now.data, now.state.predict, xy)
    else:
        answer = f"{now.data.class_name(shares.argmax())}, {percent(shares.max())}"
    return f"{answer}\nthis leaf: {picture.makeup(leaf)}"


def _panels(now: Now, picture: TreePicture) -> tuple[Panel, ...]:
    state = now.state
    diagram = picture.diagram(None if state.phase == "done" else state.node)
    if state.scans:
        return (diagram, *gain_panels(now.data, by_feature(*state.scans)))
    return (diagram, *(importance_bars(now.data, _importances(now)) if now.step else ()))


def _importances(now: Now) -> Floats:
    return shares_of(now.state.tree.savings(now.data.X.shape[1]))


def _impurity(state: State) -> float:
    return float(state.tree.cost[state.tree.leaves].sum())


def objection(data: Sample, params: Params) -> str:
    n, most = len(data.X), MOST_LEAVES[params.task]
    by_depth = 2 ** min(params.max_depth or 60, 60)
    leaves = min(n // params.min_samples_leaf, by_depth, params.max_leaf_nodes or n)
    if leaves > most:
        return (
            f"This tree could grow {leaves:,} leaves, and the limit is {most:,}. "
            "Limit its depth or its leaves, or use fewer points."
        )
    return too_wide(data)


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    return counterpart("tree.DecisionTree", data, asdict(params))


def conclude(now: Now) -> str:
    tree, params = now.state.tree, now.params
    if now.ending is not Ending.CONVERGED:
        return TOO_LARGE
    mixed = tree.leaves[tree.impurity[tree.leaves] > 0]
    if not len(mixed):
        return f"Finished: every leaf holds just one {'value' if now.data.regression else 'class'}."
    if not tree.alive.all():
        return "Finished: every branch that is left is worth its leaves."
    if len(tree.leaves) == params.max_leaf_nodes:
        return f"Finished at the limit of {params.max_leaf_nodes} leaves."
    if (tree.depth[mixed] == params.max_depth).any():
        return f"Finished at the depth limit, {params.max_depth}."
    return "Finished: the mixed leaves are too small to cut, or their points share one place."


def learned(now: Now) -> dict[str, Any]:
    """The arrays of scikit-learn's `tree_`, where a leaf has children -1 and feature -2."""
    tree = now.state.tree
    nodes, renumbered = np.flatnonzero(tree.alive), tree.alive.cumsum() - 1
    left, feature = tree.left[nodes], tree.feature[nodes]
    leaf = left < 0
    return {
        "children_left": np.where(leaf, -1, renumbered[left]),
        "children_right": np.where(leaf, -1, renumbered[left + 1]),
        "feature": np.where(leaf, -2, feature),
        "threshold": np.where(leaf, -2, in_user_units(now.data, feature, tree.threshold[nodes])),
        "impurity": tree.impurity[nodes],
        "n_node_samples": tree.size[nodes],
        "value": tree.value[nodes],
        "n_leaves": int(leaf.sum()),
        "max_depth": int(tree.depth[nodes].max()),
        "feature_importances": _importances(now),
    }


ALGORITHM = Algorithm(
    id="decision-tree",
    tagline="Sorts points with yes-or-no questions, one feature at a time.",
    needs="classes",
    params=Params,
    phases={
        "root": Phase("Start with one leaf"),
        "scan": Phase("Try every cut", detail=True),
        "cut": Phase("Make the cut"),
        "weigh": Phase("Find the weakest branch", detail=True),
        "prune": Phase("Prune it"),
        "done": Phase("Read off the leaves"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": _impurity(state)},
    curve_label="impurity",
    learned=learned,
    metrics=lambda now: {"impurity": _impurity(now.state)},
    example=Example(Shape("circles", noise=0.35), {"max_depth": 4}, speed=1, inside_first=True),
    presets={
        "Regression: a staircase": Example(
            Shape("sine", 80), {"task": "regression", "max_depth": 3}, speed=1, inside_first=True
        ),
        "Overfit, then prune": Example(
            Shape("overlapping", noise=0.6), {"ccp_alpha": 0.02}, 8, True, test_share=0.3
        ),
        "A rare class, weighted": Example(
            Shape("imbalanced", 200, 0.6), {"max_depth": 2, "class_weight": "balanced"}, 1, True
        ),
        "Iris: four features": Example(Real("iris"), {"max_depth": 3}, 1, True),
    },
    objection=objection,
    reference=reference,
    carries_on=False,
)
