"""What the decision tree draws: its regions, the splits that it tries, and its diagram."""

from functools import partial

import numpy as np

from mlviz.algorithms.supervised import probe_value
from mlviz.algorithms.trees.decision_tree.phases import Now, just_searched, picture_of
from mlviz.algorithms.trees.decision_tree.scans import by_feature, candidates, gain_panels
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.tree import NONE, prediction_of, shares_of
from mlviz.algorithms.trees.tree_picture import MOST_RINGS, TreePicture, importance_bars, rings
from mlviz.arrays import Floats
from mlviz.scene.marks import Dots, Lines, Mark
from mlviz.scene.panels import Panel
from mlviz.scene.scene import Scene
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import percent


def probabilities(now: Now, X: Floats) -> Floats:
    return picture_of(now).outputs(X)


def predict(now: Now, X: Floats) -> Floats:
    return prediction_of(probabilities(now, X))


def draw(now: Now) -> Scene:
    tree, picture = now.state.tree, picture_of(now)
    return Scene(
        (*picture.model(now), *_touched(now, picture)),
        partial(_panels, now, picture),
        (("Leaves", f"{len(tree.leaves):,}"), ("Depth", str(tree.depth[tree.leaves].max()))),
        partial(_probe, now, picture),
    )


def _touched(now: Now, picture: TreePicture) -> list[Mark]:
    state = now.state
    if state.phase in ("root", "leaves"):
        return []
    node, tree = state.node, state.tree
    if state.phase == "search":
        tried = just_searched(now)[0]
        if picture.inputs.is_category[tried.feature]:
            return picture.light("node", node, "this node")
        marks = [*candidates(picture, node, tried), *picture.light("node", node, "this node")]
        if picture.slice.met[node] and picture.inputs.directions[tried.feature] != NONE:
            return marks
        rows = picture.rows(node)
        yes = rows[picture.says_yes(rows, tried.feature, tried.threshold)]
        return [
            *marks,
            Dots(
                "yes",
                picture.data.xy[yes[some_rows(len(yes), MOST_RINGS)]],
                "accent",
                "halo",
                22,
                legend="yes to the best split",
                out_of=len(yes),
            ),
        ]
    if state.phase == "split":
        if len(split := picture.slice.splits_made(np.array([node]))):
            return [Lines("threshold", split, "accent", 5, legend="new split")]
        if picture.inputs.is_category[tree.feature[node]]:
            return picture.light("node", node, "the node that is split")
        yes, no = (picture.data.xy[picture.rows(child)] for _, child in picture.branches(node))
        return [rings("yes", yes, "yes (the split is out of sight)"), rings("no", no, "no", "ink")]
    if state.phase == "weakest_link":
        branches = np.intersect1d([node, *tree.below(node)], tree.branches)
        return [
            *picture.light("node", node, "weakest link", 0.5),
            Lines("weak", picture.slice.splits_made(branches), "accent", 3, legend="its splits"),
        ]
    return picture.light("node", node, "the new leaf")


def _probe(now: Now, picture: TreePicture, xy: Floats) -> str:
    leaf = picture.tree.apply(picture.inputs.of(now.data.from_canvas(xy[None])))[0]
    shares = picture.tree.value[leaf]
    if now.data.regression:
        answer = probe_value(now.data, partial(predict, now), xy)
    else:
        answer = f"{now.data.class_name(shares.argmax())}, {percent(shares.max())}"
    where = (
        "this leaf" if picture.tree.left[leaf] == NONE else "no branch for this value, so its node"
    )
    return f"{answer}\n{where}: {picture.makeup(leaf)}"


def _panels(now: Now, picture: TreePicture) -> tuple[Panel, ...]:
    state = now.state
    diagram = picture.diagram(None if state.phase == "leaves" else vars(state).get("node", 0))
    if "searched" in state:
        return (diagram, *gain_panels(picture.inputs, by_feature(*state.searched)))
    return (diagram, *(importance_bars(picture.inputs, importances(now)) if now.step else ()))


def importances(now: Now) -> Floats:
    return shares_of(now.state.tree.savings(len(inputs_of(now.data, now.params).features)))
