"""What the random forest draws: each bootstrap sample, each tree, and their average."""

from functools import partial

import numpy as np

from mlviz.algorithms.supervised import probe_probabilities, probe_value
from mlviz.algorithms.trees.decision_tree.scans import Tried, by_feature, candidates, gain_panels
from mlviz.algorithms.trees.ensemble_picture import (
    EnsemblePicture,
    gallery,
    hovered_tree,
    prediction_look,
    row_labels,
)
from mlviz.algorithms.trees.forest.phases import Now
from mlviz.algorithms.trees.inputs import Inputs, inputs_of
from mlviz.algorithms.trees.tree import prediction_of
from mlviz.algorithms.trees.tree_picture import TreePicture, importance_bars, impurity_name
from mlviz.arrays import Floats, Ints
from mlviz.scene.marks import Lines, Mark
from mlviz.scene.panels import Bar, Bars, Panel
from mlviz.scene.scene import Scene, Sizing

FAINT_TREES = 8


def _inputs(now: Now) -> Inputs:
    return inputs_of(now.data, now.params)


def probabilities(now: Now, X: Floats) -> Floats:
    forest, K = now.state.forest, now.state.K
    X = _inputs(now).of(X)
    return np.asarray(forest.mean(X)) if len(forest) else np.full((K, len(X)), 1 / K)


def predict(now: Now, X: Floats) -> Floats:
    forest, X = now.state.forest, _inputs(now).of(X)
    return prediction_of(forest.mean(X)) if len(forest) else np.full(len(X), now.state.y_hat[0])


def importances(now: Now) -> Floats:
    forest = now.state.forest
    return np.asarray(forest.importances(len(_inputs(now).features), np.ones(len(forest))))


def draw(now: Now) -> Scene:
    state, data, sizing = now.state, now.data, None
    if (hovered := hovered_tree(now, state.forest)) is not None:
        marks = TreePicture(state.forest.trees[hovered], _inputs(now)).model(now, whole=False)
    elif state.phase == "vote":
        marks = _average(now)
    else:
        marks = [*_one_tree(now), *row_labels(now, "draws", lambda i: f"× {state.draws[i]}")]
        areas = np.maximum(state.draws, 0.8)
        sizing = Sizing(data.ids, areas, "larger: drawn more often", state.oob, "out of bag")
    return Scene(
        tuple(marks),
        partial(_panels, now),
        (("Trees", f"{len(state.forest):,}"),),
        partial(probe_value, data, partial(predict, now))
        if data.regression
        else partial(probe_probabilities, data, partial(probabilities, now)),
        sizing=sizing,
    )


def _tried(now: Now) -> list[Tried]:
    """At the root, while that is being split."""
    state = now.state
    return by_feature(state.tried) if state.phase == "features" and state.tried else []


def _one_tree(now: Now) -> list[Mark]:
    if now.state.phase == "bootstrap":
        return []
    one, tried = TreePicture(now.state.tree, _inputs(now)), _tried(now)
    return [*(candidates(one, 0, tried[0])[:1] if tried else []), *one.model(now, whole=False)]


def _average(now: Now) -> list[Mark]:
    data, forest = now.data, now.state.forest
    picture = EnsemblePicture(forest, now)
    if not data.regression:
        return picture.regions(lambda total: total / len(forest), "share of the vote")
    singles = tuple(
        TreePicture(tree, _inputs(now)).steps(now)[0] for tree in forest.trees[-FAINT_TREES:]
    )
    return [
        Lines("singles", singles, "muted", 1, opacity=0.4, legend="the latest trees"),
        picture.prediction(partial(predict, now), "mean of the trees"),
    ]


def _panels(now: Now) -> tuple[Panel, ...]:
    state, trees = now.state, now.state.forest.trees
    if state.phase in ("features", "tree"):
        trees = (*trees, state.tree)
    tiles = gallery(
        "The trees",
        len(trees),
        lambda n: prediction_look(now, trees[n]),
        lambda n: str(n + 1),
        touched=state.phase != "bootstrap",
    )
    diagram: tuple[Panel, ...] = ()
    # With no canvas the first panel takes the stage, so the newest tree leads at every step.
    leads = all(feature.values for feature in now.data.given_features)
    if trees and (
        leads or state.phase == "tree" or (state.phase == "features" and not _tried(now))
    ):
        name = impurity_name(now.data, now.params.criterion)
        diagram = (TreePicture(trees[-1], _inputs(now), name).diagram(None, f"Tree {len(trees)}"),)
    panels: tuple[Panel, ...] = (*diagram, *tiles) if leads else (*tiles, *diagram)
    if tried := _tried(now):
        return (*panels, *gain_panels(_inputs(now), tried))
    if state.phase == "bootstrap":
        return (*panels, _draw_counts(state.draws))
    if state.phase == "vote":
        return (*panels, *importance_bars(_inputs(now), importances(now)))
    return panels


def _draw_counts(draws: Ints) -> Bars:
    counts = np.bincount(np.minimum(draws, 4), minlength=5).tolist()
    names = "never", "once", "twice", "3 times", "4 or more"
    bars = tuple(Bar(name, n, f"{n:,}") for name, n in zip(names, counts, strict=True))
    return Bars("draws", "Rows by how often they were drawn", bars)
