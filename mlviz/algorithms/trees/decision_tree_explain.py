"""What the decision tree shows and says."""

from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Ending, Example, Moment, Phase
from mlviz.algorithms.supervised import decision_regions
from mlviz.algorithms.trees.decision_tree import Params, State, fit
from mlviz.algorithms.trees.splits import IMPURITIES, Scan
from mlviz.algorithms.trees.tree_picture import TreePicture
from mlviz.arrays import Bounds, Floats
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Lines, Mark, curve
from mlviz.scene.panels import Panel, Plot
from mlviz.scene.scene import Formula, Scene
from mlviz.scene.words import count, number, percent, tex

Now = Moment[Sample, Params, State]

MOST_CANDIDATES = 150
GAIN = r"\text{gain} = I - \frac{n_L}{n} I_L - \frac{n_R}{n} I_R"
WORTH = r"\text{worth} = \frac{\text{impurity saved}}{\text{leaves} - 1}"


def explain(now: Now) -> Scene:
    tree = now.state.tree
    picture = TreePicture(tree, now.data, "Gini" if now.params.criterion == "gini" else "entropy")
    sentence, formula = _words(now, picture)
    return Scene(
        sentence,
        formula,
        (*picture.regions(), *_touched(now.state, picture))
        if picture.is_flat
        else (decision_regions(now.data, now.state.probabilities),),
        partial(_panels, now.state, picture),
        (("Leaves", f"{len(tree.leaves):,}"), ("Depth", str(tree.depth[tree.leaves].max()))),
        partial(_probe, picture),
    )


def _touched(state: State, picture: TreePicture) -> list[Mark]:
    node, tree = state.node, state.tree
    if state.phase == "scan":
        scan = state.scans[-1]

        def across(thresholds: Floats) -> Floats:
            n, places = len(thresholds), picture.in_user_units(scan.feature, thresholds)
            return picture.cuts(np.full(n, node), np.full(n, scan.feature), places)

        every = 1 + len(scan.thresholds) // MOST_CANDIDATES
        tried = "candidate cut" if every == 1 else f"1 in {every} candidate cuts"
        best = across(np.array([scan.threshold]))
        return [
            Lines(
                "candidates",
                across(scan.thresholds[::every]),
                "accent",
                1,
                opacity=0.22,
                legend=tried,
            ),
            picture.light("node", node, "this leaf"),
            Lines("best", best, "accent", 3, dashed=True, legend="best on this feature"),
        ]
    if state.phase == "cut":
        return [
            Lines("new cut", picture.cuts_made(np.array([node])), "accent", 5, legend="new cut")
        ]
    if state.phase == "weigh":
        branches = np.intersect1d([node, *tree.below(node)], tree.branches)
        return [
            picture.light("node", node, "weakest branch", 0.5),
            Lines("weak", picture.cuts_made(branches), "accent", 3, legend="its cuts"),
        ]
    return [picture.light("node", node, "now one leaf")] if state.phase == "prune" else []


def _gain_formula(now: Now, scan: Scan) -> Formula:
    sizes = scan.sides.sum(axis=1)
    sides = IMPURITIES[now.params.criterion](scan.sides)
    terms = "".join(
        rf" - \frac{{{size:.0f}}}{{{sizes.sum():.0f}}}{tex(mix)}"
        for size, mix in zip(sizes, sides, strict=True)
    )
    return Formula(
        GAIN, rf"= {now.state.tree.impurity[now.state.node]:.3f}{terms} = {tex(scan.gain)}"
    )


def _words(now: Now, picture: TreePicture) -> tuple[str, Formula]:
    state, tree, alpha = now.state, now.state.tree, now.params.ccp_alpha
    if state.phase == "root":
        shares = tree.counts[0] / tree.counts[0].sum()
        if now.params.criterion == "gini":
            symbols, terms = r"I = 1 - \sum_k p_k^2", ["1", *(rf"- {tex(p, 2)}^2" for p in shares)]
        else:
            symbols = r"I = -\sum_k p_k \log_2 p_k"
            terms = [rf"{'+' if k else ''}{tex(-p * np.log2(p))}" for k, p in enumerate(shares)]
        working = " ".join(terms if len(terms) < 5 else [*terms[:3], r"\ldots"])
        return (
            f"One leaf holds all the points: {picture.makeup(0)}. Its {picture.impurity_name} is "
            f"{tree.impurity[0]:.3f}, and 0 would be pure."
        ), Formula(symbols, f"= {working} = {tree.impurity[0]:.3f}")
    if state.phase == "scan":
        scan = state.scans[-1]
        return (
            f"This leaf ({picture.makeup(state.node)}) has "
            f"{count(len(scan.gains), 'possible cut')} on this feature. The best is "
            f"{picture.question(scan.feature, scan.threshold)}, which gains {number(scan.gain)}."
        ), _gain_formula(now, scan)
    if state.phase == "cut":
        best = next(scan for scan in state.scans if scan.feature == tree.feature[state.node])
        child = tree.left[state.node]
        verdict = "gains the most" if best.gain else "gains nothing yet, like every other cut"
        return (
            f"{picture.question(best.feature, best.threshold)} {verdict}. Yes: "
            f"{picture.makeup(child)}. No: {picture.makeup(child + 1)}."
        ), _gain_formula(now, best)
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
    remaining = _impurity(state)
    return (
        f"The tree has {leaves}, each predicting its commonest class. "
        f"The impurity went from {tree.impurity[0]:.3f} to {remaining:.3f}."
    ), Formula(r"I(T) = \sum_{\text{leaves}} \frac{n_t}{n} I_t", f"= {remaining:.3f}")


def _probe(picture: TreePicture, xy: Floats) -> str:
    leaf = picture.tree.apply(picture.data.from_canvas(xy[None]))[0]
    counts = picture.tree.counts[leaf]
    share = percent(counts.max() / counts.sum())
    return f"{picture.data.class_name(counts.argmax())}, {share}\nthis leaf: {picture.makeup(leaf)}"


def _panels(state: State, picture: TreePicture) -> tuple[Panel, ...]:
    diagram = picture.diagram(None if state.phase == "done" else state.node)
    top = 1.15 * max((scan.gain for scan in state.scans), default=0) or 1
    return (diagram, *(_gain_curve(scan, top, picture) for scan in state.scans))


def _gain_curve(scan: Scan, top: float, picture: TreePicture) -> Plot:
    (path,) = curve(picture.in_user_units(scan.feature, scan.thresholds), scan.gains)
    marks = (Lines("gain", (path,)), Dots("best", path[[scan.gains.argmax()]], "accent", size=11))
    bounds = Bounds.around(path, 0.04)._replace(bottom=-0.05 * top, top=top)
    title = f"Gain of each cut on {picture.data.points.feature_names[scan.feature]}"
    return Plot(f"gain {scan.feature}", title, marks, bounds, height=92)


def _impurity(state: State) -> float:
    return float(state.tree.cost[state.tree.leaves].sum())


def conclude(now: Now) -> str:
    tree, params = now.state.tree, now.params
    if now.ending is not Ending.CONVERGED:
        return "The values are too large to compute with."
    mixed = tree.leaves[np.count_nonzero(tree.counts[tree.leaves], axis=1) > 1]
    if not len(mixed):
        return "Finished: every leaf holds just one class."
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
    left, sizes = tree.left[nodes], tree.counts[nodes].sum(axis=1)
    leaf = left < 0
    return {
        "children_left": np.where(leaf, -1, renumbered[left]),
        "children_right": np.where(leaf, -1, renumbered[left + 1]),
        "feature": np.where(leaf, -2, tree.feature[nodes]),
        "threshold": np.where(leaf, -2, TreePicture(tree, now.data, "").thresholds[nodes]),
        "impurity": tree.impurity[nodes],
        "n_node_samples": sizes.astype(int),
        "value": tree.counts[nodes] / sizes[:, None],
        "n_leaves": int(leaf.sum()),
        "max_depth": int(tree.depth[nodes].max()),
    }


DECISION_TREE = Algorithm(
    id="decision-tree",
    name="Decision tree",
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
    carries_on=False,
)
