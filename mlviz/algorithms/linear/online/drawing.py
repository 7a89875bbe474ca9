"""Draws a linear classifier: its boundary, its weight vector, and what one row does to them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from mlviz.algorithms.linear.online.classifier import Now, positives, scores, trained
from mlviz.algorithms.supervised import decision_regions
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Arrow, Dots, Lines, Mark, Role
from mlviz.scene.panels import Panel, Plot
from mlviz.scene.scene import Scene
from mlviz.scene.words import number, place

ARROW_SHARE = 0.2  # of the canvas's shorter side


def is_at_a_row(now: Now) -> bool:
    return now.state.phase not in ("start", "epoch")


def linear_scene(
    now: Now,
    panels: Callable[[Now], Iterator[Panel]],
    figure: tuple[str, str],
    *more: Mark,
    margin: bool = False,
) -> Scene:
    state, marks = now.state, [*_boundaries(now, margin), *more]
    arrows = [*_normal(now, "w", state.w, state.b, "ink", "w")]
    if state.phase == "update":
        w, b = state.before.w, state.before.b
        paths = _levels(now, w, b, 0)
        marks.append(Lines("before", paths, "muted", 2, dashed=not margin, legend="before"))
        arrows[:0] = _normal(now, "old w", w, b, "muted", "")
    if not margin:  # where they would hide the rows that matter most
        marks += arrows
    if is_at_a_row(now):
        xy, name = now.data.xy[[state.i]], f"row {now.rows.numbers[state.i]}"
        marks.append(Dots("i", xy, "accent", "spotlight", 26, legend=name))
    return Scene(tuple(marks), lambda: tuple(panels(now)), (figure,), partial(_probe, now))


def _boundaries(now: Now, margin: bool) -> Iterator[Mark]:
    state, data, each = now.state, now.data, trained(now.state)
    if any(one.w.any() or one.b for one in each):
        # Halved, so that with two classes the lead is f(x) itself.
        full = 1.2 if margin else float(np.abs(scores(now, data.X)).mean()) or 1
        regions = decision_regions(data, lambda X: scores(now, X) / 2, full, "")
        dashed = margin and len(data.classes) == 2
        yield replace(regions, margin=1, margin_legend="margin") if dashed else regions
    if len(data.classes) == 2:
        return
    for k, one in zip(positives(data), each, strict=False):
        paths, legend = _levels(now, one.w, one.b, 0), "" if k else "a class against the rest"
        width = 3 if k == state.positive and not now.ending else 1.6
        yield Lines(f"line {k}", paths, int(data.classes[k]), width, legend=legend)
    if margin and not now.ending:
        paths, role = _levels(now, state.w, state.b, -1, 1), int(data.classes[state.positive])
        yield Lines("margin", paths, role, 1.4, dashed=True, legend="margin")


def _on_canvas(now: Now, w: Floats, b: float) -> tuple[Floats, float, float]:
    """The direction in which w·x + b rises, its slope, and its value at the view's centre."""
    slopes = w / now.data.scaler.scale @ _canvas_steps(now).T
    slope, middle = float(np.hypot(*slopes)), now.data.from_canvas(now.view.centre[None])[0]
    return slopes / (slope or 1), slope, float(middle @ w + b)


def _canvas_steps(now: Now) -> Floats:
    """How the features change along each of the canvas's axes."""
    corners = now.data.points.plane.lift(np.array([[0.0, 0], [1, 0], [0, 1]]))
    return np.asarray(corners[1:] - corners[0])


def _foot(now: Now, w: Floats, b: float, level: float) -> Floats | None:
    """The place nearest the view's centre where w·x + b is at that level, if it is near."""
    direction, slope, middle = _on_canvas(now, w, b)
    if not abs(level - middle) < slope * np.hypot(*now.view.size):
        return None
    return np.asarray(now.view.centre + (level - middle) / slope * direction)


def _levels(now: Now, w: Floats, b: float, *levels: float) -> tuple[Floats, ...]:
    across, up = _on_canvas(now, w, b)[0] * np.hypot(*now.view.size)
    feet = (_foot(now, w, b, level) for level in levels)
    return tuple(
        foot + np.array([[-up, across], [up, -across]]) for foot in feet if foot is not None
    )


def _normal(now: Now, key: str, w: Floats, b: float, role: Role, label: str) -> Iterator[Arrow]:
    """Of a fixed length, since w is not in the canvas's units."""
    if (foot := _foot(now, w, b, 0)) is not None and not (now.ending and len(now.data.classes) > 2):
        arrow = ARROW_SHARE * now.view.size.min() * _on_canvas(now, w, b)[0]
        # Near the view's edge it arrives at the boundary, in place of leaving from it.
        tail = foot if now.view.contains((foot + 1.5 * arrow)[None])[0] else foot - arrow
        yield Arrow(
            key, tail, tail + arrow, role, label, width=3, legend="direction of w" * bool(label)
        )


def _probe(now: Now, xy: Floats) -> str:
    f = scores(now, now.data.from_canvas(xy[None]))[:, 0]
    return f"{now.data.class_name(f.argmax())}\nf(x) = {number(f[1] if len(f) == 2 else f.max())}"


def weight_plot(now: Now, change: str) -> Plot:
    """The weights to scale. An update is drawn as a sum of vectors, and `change` names its term."""
    state, names = now.state, now.data.feature_names[:2]
    moved = state.phase == "update"
    old, new = (np.r_[w, 0][:2] for w in (state.before.w if moved else state.w, state.w))
    box = Bounds.around(np.array([0 * new, old, new]))
    half = box.size / 2 + 0.15 * box.size.max()
    arrows = [
        Arrow("old w", 0 * old, old, "muted", legend="w before"),
        Arrow("change", old, new, "accent", width=3, legend=change),
    ] * moved + [Arrow("w", 0 * new, new, "ink", width=3, legend="w")]
    origin = Dots("origin", np.zeros((1, 2)), "muted", size=6)
    marks = (origin, *(arrow for arrow in arrows if (arrow.tail != arrow.tip).any()))
    title = f"w = {place(state.w)}, b = {number(state.b)}"
    across, up = (*(f"weight of {name}" for name in names), "")[:2]
    bounds = Bounds.around(box.centre + np.array([-half, half]))
    return Plot("weights", title, marks, bounds, across, up, equal_axes=True, height=215)
