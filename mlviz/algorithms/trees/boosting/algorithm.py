"""What gradient boosting shows and says."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Ending, Example, Formula, Moment, Phase, Scene
from mlviz.algorithms.supervised import probe_probabilities, probe_value, residual_sticks
from mlviz.algorithms.trees.boosting.fit import Params, State, fit, outputs_boosted
from mlviz.algorithms.trees.ensemble import softmax
from mlviz.algorithms.trees.ensemble_picture import (
    EnsemblePicture,
    gallery,
    hovered_tree,
    tile_line,
    tile_outputs,
)
from mlviz.algorithms.trees.options import counterpart, too_much
from mlviz.algorithms.trees.slices import has_axes
from mlviz.algorithms.trees.tree import Tree
from mlviz.algorithms.trees.tree_picture import TreePicture, importance_bars
from mlviz.arrays import Bounds, Floats
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Boxes, Dots, Heat, Labels, Lines, Mark, Role, curve, pointwise
from mlviz.scene.panels import Bar, Bars, Bitmap, Panel, Plot
from mlviz.scene.scene import Sizing
from mlviz.scene.words import change, count, number, percent, term, tex

Now = Moment[Sample, Params, State]

MOST_DOTS = 600
MOST_LABELS = 16


def explain(now: Now) -> Any:
    state, data = now.state, now.data
    sentence, formula = WORDS[state.phase](now)
    sizing = None
    if state.residuals is not None and not data.regression:
        sizing = Sizing(data.ids, 0.25 + 5 * _misses(now), "area: residual")
    return Scene(
        sentence,
        formula,
        tuple(_curves(now) if data.regression else _regions(now)),
        partial(_panels, now),
        ((_loss_name(now).capitalize(), number(state.model.loss)), ("Rounds", f"{_rounds(now):,}")),
        partial(probe_value, data, state.predict)
        if data.regression
        else partial(probe_probabilities, data, state.probabilities),
        sizing=sizing,
    )


def _loss_name(now: Now) -> str:
    return "squared error" if now.data.regression else "log loss"


def _rounds(now: Now) -> int:
    return len(now.state.model.ensemble) // len(outputs_boosted(now.data))


def _output_of(now: Now, tree: int) -> int:
    outputs = outputs_boosted(now.data)
    return outputs[tree % len(outputs)]


def _misses(now: Now) -> Floats:
    """The size of each residual: for the tree's class, or else for the point's own."""
    state, y = now.state, now.data.y
    assert state.residuals is not None
    rows = state.output if state.tree or now.data.regression else y
    return np.asarray(np.abs(state.residuals[rows, np.arange(len(y))]))


def _curves(now: Now) -> list[Mark]:
    state, ensemble = now.state, now.state.model.ensemble
    marks: list[Mark] = []
    if state.residuals is not None:
        marks.append(residual_sticks(now.data, state.model.fitted))
    hovered = hovered_tree(now, ensemble)
    if hovered is not None or state.tree:
        first = len(ensemble) if hovered is None else hovered
        tree = (*ensemble.trees, state.tree)[first]
        assert tree is not None
        whole = ensemble.first(first).plus(tree, tree.value)
        path = EnsemblePicture(whole, now).path(lambda X: whole.total(X)[0])
        legend = "with the whole of this tree"
        marks.append(Lines("corrected", path, "accent", 2.5, legend=legend))
        if hovered is not None:
            before = ensemble.first(first)
            path = EnsemblePicture(whole, now).path(lambda X: before.total(X)[0])
            return [*marks, Lines("before", path, "ink", 3, legend=f"before tree {first + 1}")]
    elif state.phase == "add" and not now.ending:
        before = ensemble.first(len(ensemble) - 1)
        path = EnsemblePicture(ensemble, now).path(lambda X: before.total(X)[0])
        marks.append(Lines("before", path, "muted", 1.5, legend="before this tree"))
    return [*marks, EnsemblePicture(ensemble, now).prediction(state.predict, "sum of the trees")]


def _regions(now: Now) -> list[Mark]:
    state, ensemble = now.state, now.state.model.ensemble
    if (hovered := hovered_tree(now, ensemble)) is not None:
        return _correction(now, ensemble.trees[hovered], _output_of(now, hovered))
    if state.tree:
        return _correction(now, state.tree, state.output)
    return EnsemblePicture(ensemble, now).regions(softmax, "probability")


def _correction(now: Now, tree: Tree, output: int) -> list[Mark]:
    """Where one tree pushes a class's score up, and where down."""
    data, picture = now.data, TreePicture(tree, now.data)
    largest = np.abs(tree.value[tree.leaves]).max() or 1
    up = int(data.classes[output])
    down: Role = int(data.classes[0]) if len(data.classes) == 2 else "muted"
    legend = f"push for or against {data.class_name(output)}"
    if not has_axes(data):
        values = pointwise(lambda xy: 0.6 * tree.outputs(data.from_canvas(xy))[0] / largest)
        return [Heat("push", values, up, down, legend=legend)]
    boxes, steps = picture.slice.boxes[picture.slice.leaves], tree.value[picture.slice.leaves, 0]
    low, high = np.repeat(now.view[::2], 2), np.repeat(now.view[1::2], 2)
    seen = np.clip(boxes, low, high).reshape(-1, 2, 2)
    areas = np.diff(seen).prod(axis=(1, 2))
    named = np.argsort(-areas)[: min(MOST_LABELS, (areas > 0.01 * now.view.size.prod()).sum())]
    texts = tuple(("+" if step > 0 else "") + number(step, 2) for step in steps[named])
    return [
        Boxes("for", boxes[steps > 0], up, 1.3 * steps[steps > 0] / largest, legend=legend),
        Boxes("against", boxes[steps < 0], down, -1.3 * steps[steps < 0] / largest),
        picture.cuts("accent", 2.4, "this tree's cuts"),
        Labels("steps", seen[named].mean(axis=2), texts, size=16, centred=True),
    ]


def _start_words(now: Now) -> tuple[str, Formula]:
    start, loss = now.state.model.ensemble.start, number(now.state.model.loss)
    if now.data.regression:
        return (
            f"The first guess is the mean, {number(start[0])}, everywhere. "
            f"Its squared error is {loss}."
        ), Formula(r"F_0 = \bar y", f"= {tex(start[0])}")
    top = int(start.argmax())
    return (
        "The first guess is each class's share of the points, everywhere: "
        f"{percent(softmax(start)[top])} for {now.data.class_name(top)}. Its log loss is {loss}."
    ), Formula(r"p_k = n_k \,/\, n", rf"= {(now.data.y == top).sum()} \,/\, {len(now.data.y)}")


def _residual_words(now: Now) -> tuple[str, Formula]:
    misses = _misses(now)
    worst = int(misses.argmax())
    sizes = f"They average {number(misses.mean())} in size; the largest is {number(misses[worst])}."
    if now.data.regression:
        y, made = now.data.y[worst], now.state.model.fitted[worst]
        return f"A residual is how far a point lies from the sum so far. {sizes}", Formula(
            "r_i = y_i - F(x_i)", rf"\text{{largest: }} {tex(y)} - {term(made)} = {tex(y - made)}"
        )
    return f"A residual is the probability that a point's true class still lacks. {sizes}", Formula(
        "r_{ik} = y_{ik} - p_k(x_i)",
        rf"\text{{largest: }} 1 - {tex(1 - misses[worst])} = {tex(misses[worst])}",
    )


def _tree_words(now: Now) -> tuple[str, Formula]:
    tree, data, K = now.state.tree, now.data, len(now.data.classes)
    assert tree is not None
    steps = tree.value[tree.leaves]
    if data.regression:
        whose, moved, rule = "", "the prediction", r"\frac{1}{n} \sum_i r_i"
    else:
        whose, moved = f" of class {data.class_name(now.state.output)}", "its score"
        rule = (r"\frac{K-1}{K}" if K > 2 else "") + r"\frac{\sum_i r_i}{\sum_i p_i (1 - p_i)}"
    return (
        f"A tree with {count(len(steps), 'leaf', 'leaves')} is fitted to the residuals{whose}. "
        f"Its leaves would move {moved} by between {number(steps.min())} and {number(steps.max())}."
    ), Formula(rf"h(\text{{leaf}}) = {rule}", rf"{tex(steps.min())} \le h \le {tex(steps.max())}")


def _add_words(now: Now) -> tuple[str, Formula]:
    rate, trees, losses = (
        now.params.learning_rate,
        len(outputs_boosted(now.data)),
        now.trail("curve"),
    )
    which = "the tree's correction" if trees == 1 else f"each of the {trees} trees' corrections"
    return (
        f"Round {_rounds(now):,} adds {number(100 * rate)}% of {which} to the sum. "
        f"The {_loss_name(now)} {change(losses[-2], losses[-1])}."
    ), Formula(
        r"F_m = F_{m-1} + \eta \, h_m",
        rf"F_{{{_rounds(now)}}} = F_{{{_rounds(now) - 1}}} + {tex(rate)} \, h_{{{_rounds(now)}}}",
    )


WORDS = {
    "start": _start_words,
    "residuals": _residual_words,
    "tree": _tree_words,
    "add": _add_words,
}


def _residual_plot(now: Now) -> Plot:
    """On the scale of the first residuals, so that they are seen to shrink."""
    state, data, view = now.state, now.data, now.view
    some = slice(None, None, 1 + len(data.y) // MOST_DOTS)
    xy = np.column_stack([data.xy[:, 0], data.y - state.model.fitted])[some]
    marks: list[Mark] = [
        Lines("zero", curve(np.array(view[:2]), np.zeros(2)), "muted", 1),
        Dots("residuals", xy, 0, size=6, glide=True, ids=data.ids[some], legend="residual"),
    ]
    if state.tree:
        path = TreePicture(state.tree, data).steps(now)
        marks.append(Lines("tree", path, "accent", 2.5, legend="the tree"))
    reach = 1.1 * max(np.abs(data.y - data.y.mean()).max(), np.abs(xy[:, 1]).max()) or 1
    bounds = Bounds(view.left, view.right, -reach, reach)
    return Plot(
        "residuals", "What is left to learn", tuple(marks), bounds, data.points.plane.names[0]
    )


def _importances(now: Now) -> Floats:
    return now.state.model.ensemble.importances(now.data.X.shape[1])


def _panels(now: Now) -> tuple[Panel, ...]:
    state, data, ensemble = now.state, now.data, now.state.model.ensemble
    each = len(outputs_boosted(data))

    def look(n: int) -> tuple[Bitmap | None, Floats | None]:
        (steps,) = tile_outputs(ensemble.trees[n], data, now.view)
        if data.regression:
            reach = np.abs(ensemble.trees[0].value).max() or 1
            return None, tile_line(0.5 + 0.45 * steps[0] / reach)
        if each == 1:
            return Bitmap(data.classes[(steps > 0).astype(int)], "groups"), None
        return Bitmap(0.7 * steps / (np.abs(steps).max() or 1), "signed"), None

    def caption(n: int) -> str:
        return str(n + 1) if each == 1 else f"{n // each + 1}: {data.class_name(n % each)}"

    panels: list[Panel] = [_residual_plot(now)] if data.regression else []
    panels += gallery("Corrections", len(ensemble), look, caption, each * (state.phase == "add"))
    if len(ensemble):
        panels += importance_bars(data, _importances(now))
    return tuple(panels) or (_first_guess(now),)


def _first_guess(now: Now) -> Bars:
    shares, data = softmax(now.state.model.ensemble.start), now.data
    bars = tuple(
        Bar(data.class_name(k), share, percent(share), int(data.classes[k]))
        for k, share in enumerate(shares)
    )
    return Bars("first guess", "The first guess, everywhere", bars)


def conclude(now: Now) -> str:
    if now.ending is not Ending.CONVERGED:
        return "The sum grew too large to compute with. Try a lower learning rate."
    first, last = now.trail("curve")[[0, -1]]
    worse = " The learning rate is too high." if last > 1.001 * first else ""
    return (
        f"Finished: over {count(_rounds(now), 'round')}, the {_loss_name(now)} "
        f"{change(first, last)}.{worse}"
    )


def objection(data: Sample, params: Params) -> str:
    return too_much(data, params.n_estimators * len(outputs_boosted(data)), params.max_depth)


SMALL = {"n_estimators": 20, "learning_rate": 0.3, "max_depth": 2}

ALGORITHM = Algorithm(
    id="gradient-boosting",
    tagline="Adds up small trees, each fitted to what is still wrong.",
    needs="classes",
    params=Params,
    phases={
        "start": Phase("Guess a constant"),
        "residuals": Phase("Find the residuals", detail=True),
        "tree": Phase("Fit a tree to them", detail=True),
        "add": Phase("Add a share of it"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": state.model.loss},
    curve_label="loss",
    learned=lambda now: {"feature_importances": _importances(now)},
    metrics=lambda now: {} if now.data.regression else {"log_loss": now.state.model.loss},
    example=Example(Shape("sine", 60), SMALL | {"task": "regression"}, 2, inside_first=True),
    presets={
        "Two classes": Example(Shape("moons"), SMALL, 2, True),
        "Three classes": Example(Shape("blobs", 120, 0.5), SMALL | {"n_estimators": 10}, 2, True),
        "Too fast: it learns the noise": Example(
            Shape("sine", 80, 0.6),
            {"task": "regression", "n_estimators": 30, "learning_rate": 1},
            8,
            True,
            test_share=0.3,
        ),
        "Diabetes": Example(Real("diabetes"), SMALL | {"task": "regression"}, 4, True, 0.3),
    },
    objection=objection,
    fitted=lambda state: state.model.fitted,
    reference=lambda data, params: counterpart("ensemble.GradientBoosting", data, asdict(params)),
    carries_on=False,
)
