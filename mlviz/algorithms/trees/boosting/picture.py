"""What gradient boosting draws: the model, its residuals, and the tree that is fitted to them."""

from functools import partial

import numpy as np

from mlviz.algorithms.supervised import probe_probabilities, probe_value, residual_sticks
from mlviz.algorithms.trees.boosting.fit import outputs_boosted
from mlviz.algorithms.trees.boosting.phases import Now, output_of, residual_sizes
from mlviz.algorithms.trees.ensemble import softmax
from mlviz.algorithms.trees.ensemble_picture import (
    EnsemblePicture,
    gallery,
    hovered_tree,
    tile_line,
    tile_outputs,
)
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.slices import has_axes
from mlviz.algorithms.trees.tree import Tree, prediction_of
from mlviz.algorithms.trees.tree_picture import TreePicture, importance_bars
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Boxes, Dots, Heat, Labels, Lines, Mark, Role, curve, pointwise
from mlviz.scene.panels import Bar, Bars, Bitmap, Panel, Plot
from mlviz.scene.scene import Scene, Sizing
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number, percent

MOST_DOTS = 600
MOST_LABELS = 16
ROUNDING = 1e-12
FITTING = "residuals", "tree"  # the phases in which the residuals are those of the model


def predict(now: Now, X: Floats) -> Floats:
    return prediction_of(now.state.ensemble.total(X))


def probabilities(now: Now, X: Floats) -> Floats:
    return softmax(now.state.ensemble.total(X))


def iterations(now: Now) -> int:
    return len(now.state.ensemble) // len(outputs_boosted(now.data))


def draw(now: Now) -> Scene:
    data, sizing = now.data, None
    if now.state.phase in FITTING and not data.regression:
        sizing = Sizing(data.ids, 0.25 + 5 * residual_sizes(now), "area: pseudo-residual")
    return Scene(
        tuple(_curves(now) if data.regression else _regions(now)),
        partial(_panels, now),
        (("Iterations", f"{iterations(now):,}"),),
        partial(probe_value, data, partial(predict, now))
        if data.regression
        else partial(probe_probabilities, data, partial(probabilities, now)),
        sizing=sizing,
    )


def _output_at(now: Now, tree: int) -> int:
    outputs = outputs_boosted(now.data)
    return outputs[tree % len(outputs)]


def _curves(now: Now) -> list[Mark]:
    state, ensemble = now.state, now.state.ensemble
    marks: list[Mark] = []
    if state.phase in FITTING:
        marks.append(residual_sticks(now.data, state.F))
    hovered = hovered_tree(now, ensemble)
    if hovered is not None or state.phase == "tree":
        first = len(ensemble) if hovered is None else hovered
        tree = state.tree if hovered is None else ensemble.trees[hovered]
        whole = ensemble.first(first).plus(tree, tree.value)
        path = EnsemblePicture(whole, now).path(lambda X: whole.total(X)[0])
        legend = "with this tree, before shrinkage"
        marks.append(Lines("corrected", path, "accent", 2.5, legend=legend))
        if hovered is not None:
            before = ensemble.first(first)
            path = EnsemblePicture(whole, now).path(lambda X: before.total(X)[0])
            return [*marks, Lines("before", path, "ink", 3, legend=f"before tree {first + 1}")]
    elif state.phase == "update" and not now.ending:
        before = ensemble.first(len(ensemble) - 1)
        path = EnsemblePicture(ensemble, now).path(lambda X: before.total(X)[0])
        marks.append(Lines("before", path, "muted", 1.5, legend="before this tree"))
    return [
        *marks,
        EnsemblePicture(ensemble, now).prediction(partial(predict, now), "prediction F"),
    ]


def _regions(now: Now) -> list[Mark]:
    state, ensemble = now.state, now.state.ensemble
    if (hovered := hovered_tree(now, ensemble)) is not None:
        return _one_tree(now, ensemble.trees[hovered], _output_at(now, hovered))
    if state.phase == "tree":
        return _one_tree(now, state.tree, output_of(now))
    return EnsemblePicture(ensemble, now).regions(softmax, "probability")


def _one_tree(now: Now, tree: Tree, output: int) -> list[Mark]:
    """Where one tree raises a class's score, and where it lowers it."""
    data, picture = now.data, TreePicture(tree, inputs_of(now.data))
    largest = np.abs(tree.value[tree.leaves]).max() or 1
    up = int(data.classes[output])
    down: Role = int(data.classes[0]) if len(data.classes) == 2 else "muted"
    legend = f"leaf value, for or against {data.class_name(output)}"
    if not has_axes(data):
        values = pointwise(lambda xy: 0.6 * tree.outputs(data.from_canvas(xy))[0] / largest)
        return [Heat("for", values, up, down, legend=legend)]
    boxes, steps = picture.slice.boxes[picture.slice.leaves], tree.value[picture.slice.leaves, 0]
    low, high = np.repeat(now.view[::2], 2), np.repeat(now.view[1::2], 2)
    seen = np.clip(boxes, low, high).reshape(-1, 2, 2)
    areas = np.diff(seen).prod(axis=(1, 2))
    named = np.argsort(-areas)[: min(MOST_LABELS, (areas > 0.01 * now.view.size.prod()).sum())]
    shown = np.where(np.abs(steps) > ROUNDING * largest, steps, 0)[named]
    texts = tuple(("+" if step > 0 else "") + number(step, 2) for step in shown)
    return [
        Boxes("for", boxes[steps > 0], up, 1.3 * steps[steps > 0] / largest, legend=legend),
        Boxes("against", boxes[steps < 0], down, -1.3 * steps[steps < 0] / largest),
        picture.splits("accent", 2.4, "this tree's splits"),
        Labels("gamma", seen[named].mean(axis=2), texts, size=16, centred=True),
    ]


def _residual_plot(now: Now) -> Plot:
    """On the scale of the first residuals, so that they are seen to shrink."""
    state, data, view = now.state, now.data, now.view
    some = some_rows(len(data.y), MOST_DOTS)
    xy = np.column_stack([data.xy[:, 0], data.y - state.F])[some]
    marks: list[Mark] = [
        Lines("zero", curve(np.array(view[:2]), np.zeros(2)), "muted", 1),
        Dots(
            "residuals",
            xy,
            0,
            size=6,
            glide=True,
            ids=data.ids[some],
            legend="residual",
            out_of=len(data.y),
        ),
    ]
    if state.phase == "tree":
        path = TreePicture(state.tree, inputs_of(data)).steps(now)
        marks.append(Lines("tree", path, "accent", 2.5, legend="the tree"))
    limit = 1.1 * max(np.abs(data.y - data.y.mean()).max(), np.abs(xy[:, 1]).max()) or 1
    bounds = Bounds(view.left, view.right, -limit, limit)
    return Plot("residuals", "Residuals", tuple(marks), bounds, data.points.plane.names[0])


def importances(now: Now) -> Floats:
    return np.asarray(now.state.ensemble.importances(now.data.X.shape[1]))


def _panels(now: Now) -> tuple[Panel, ...]:
    state, data, ensemble = now.state, now.data, now.state.ensemble
    each = len(outputs_boosted(data))

    def look(n: int) -> tuple[Bitmap | None, Floats | None]:
        (steps,) = tile_outputs(ensemble.trees[n], inputs_of(data), now.view)
        if data.regression:
            limit = np.abs(ensemble.trees[0].value).max() or 1
            return None, tile_line(0.5 + 0.45 * steps[0] / limit)
        if each == 1:
            return Bitmap(data.classes[(steps > 0).astype(int)], "groups"), None
        return Bitmap(0.7 * steps / (np.abs(steps).max() or 1), "signed"), None

    def caption(n: int) -> str:
        return str(n + 1) if each == 1 else f"{n // each + 1}: {data.class_name(n % each)}"

    panels: list[Panel] = [_residual_plot(now)] if data.regression else []
    panels += gallery("The trees", len(ensemble), look, caption, each * (state.phase == "update"))
    if len(ensemble):
        panels += importance_bars(inputs_of(data), importances(now))
    return tuple(panels) or (_priors(now),)


def _priors(now: Now) -> Bars:
    shares, data = softmax(now.state.ensemble.start), now.data
    bars = tuple(
        Bar(data.class_name(k), share, percent(share), int(data.classes[k]))
        for k, share in enumerate(shares)
    )
    return Bars("priors", "Starting probabilities", bars)
