"""What AdaBoost draws: the rows' weights, each stump and its mistakes, and the weighted vote."""

from functools import partial

import numpy as np

from mlviz.algorithms.supervised import probe_probabilities
from mlviz.algorithms.trees.adaboost.phases import Now
from mlviz.algorithms.trees.ensemble_picture import (
    EnsemblePicture,
    gallery,
    hovered_tree,
    prediction_look,
    row_labels,
)
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.tree_picture import TreePicture, importance_bars, rings
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Dots, Lines, Mark, curve
from mlviz.scene.panels import Panel, Plot
from mlviz.scene.scene import Scene, Sizing
from mlviz.scene.words import number

AREA = 1.6  # of a point of average weight, which leaves it space to shrink


def shares(now: Now, votes: Floats) -> Floats:
    return np.asarray(votes / (sum(now.state.alphas) or 1))


def importances(now: Now) -> Floats:
    found: Floats = now.state.ensemble.importances(now.data.X.shape[1], np.array(now.state.alphas))
    return found


def draw(now: Now) -> Scene:
    data, state = now.data, now.state
    return Scene(
        (*_marks(now), *row_labels(now, "w", lambda i: f"w = {number(state.w[i])}")),
        partial(_panels, now),
        (("Stumps", f"{len(state.alphas):,}"),),
        partial(probe_probabilities, data, lambda X: shares(now, state.ensemble.total(X))),
        sizing=Sizing(data.ids, _areas(now), "area: weight"),
    )


def _areas(now: Now) -> Floats:
    return np.asarray(AREA * len(now.data.y) * now.state.w)


def _marks(now: Now) -> list[Mark]:
    state, data = now.state, now.data
    if (hovered := hovered_tree(now, state.ensemble)) is not None:
        return TreePicture(state.ensemble.trees[hovered], inputs_of(data)).model(now, whole=False)
    if state.phase == "start":
        return []
    stump = TreePicture(state.stump, inputs_of(data))
    if state.phase != "vote":
        sizes = 8 + np.clip(10 * np.sqrt(_areas(now)[state.wrong]), 4, 46)
        wrong = rings("wrong", data.xy[state.wrong], "misclassified", size=sizes)
        return [*stump.model(now, whole=False), wrong]
    # Stumps disagree so much that even a safe lead is a small share of the vote.
    picture = EnsemblePicture(state.ensemble, now)
    regions = picture.regions(partial(shares, now), "lead in the vote", 0.4)
    return regions if now.ending else [*regions, stump.splits("accent", 1.6, "newest stump")]


def _alpha_curve(now: Now) -> Plot:
    state, K = now.state, now.state.K
    errors = np.linspace(0.02, 1 - 1 / K, 60)
    alphas = state.eta * np.log((1 - errors) / errors * (K - 1))
    earned = np.column_stack([state.epsilons, state.alphas])
    marks = (
        Lines("rule", curve(errors, alphas), "muted"),
        Dots("earlier", earned[:-1], "ink", size=6, legend="earlier stumps"),
        Dots("newest", earned[-1:], "accent", size=11, legend="newest"),
    )
    top = max([alphas[0], *state.alphas])
    bounds = Bounds(-0.02, 1.02 - 1 / K, -0.05 * top, 1.08 * top)
    return Plot(
        "alpha", "Stump weight α (SAMME)", marks, bounds, "weighted error ε", "α", height=160
    )


def _panels(now: Now) -> tuple[Panel, ...]:
    state = now.state
    stumps = gallery(
        "Stumps and their α",
        len(state.alphas),
        lambda n: prediction_look(now, state.ensemble.trees[n]),
        lambda n: number(state.alphas[n], 2),
        touched=state.phase != "stump",
    )
    bars = importance_bars(inputs_of(now.data), importances(now)) if state.alphas else ()
    return (*stumps, _alpha_curve(now), *bars)
