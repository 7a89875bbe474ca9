"""The losses of classification as functions of the margin, with the data's margins on them."""

import numpy as np

from mlviz.algorithms.linear.online.classifier import Now, margins
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Dots, Lines, Mark, curve
from mlviz.scene.panels import Plot, Tip
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number

MOST_POINTS = 200
WIDEST = 8  # margins beyond this are off the scale, so that the corner stays in sight


def hinge(m: Floats) -> Floats:
    return np.asarray(np.maximum(0, 1 - m))


def logistic(m: Floats) -> Floats:
    """In bits, so that like the others it is 1 on the boundary."""
    return np.asarray(np.logaddexp(0, -m) / np.log(2))


def zero_one(m: Floats) -> Floats:
    return np.asarray(m <= 0, dtype=float)


LOSSES = {"hinge": hinge, "logistic": logistic, "0-1": zero_one}


def _losses_at(xy: Floats) -> Tip:
    each = (f"{name} loss {number(loss(xy[:1])[0])}" for name, loss in LOSSES.items())
    return Tip("\n".join([f"margin {number(xy[0])}", *each]))


def loss_plot(now: Now, row: int | None) -> Plot:
    data, m = now.data, margins(now.state)
    # Whole numbers, so that the axes keep still while the margins move a little.
    left = float(np.clip(np.floor(m.min() - 0.1), -WIDEST, -2))
    right = float(np.clip(np.ceil(m.max() + 0.1), 3, WIDEST))
    xs, corners = np.linspace(left, right, 80), np.array([left, 0, 1e-9, 1, right])
    xy, rows = np.column_stack([m, hinge(m)]), some_rows(len(m), MOST_POINTS)
    groups, ids = data.classes[data.y[rows]], data.ids[rows]
    marks: list[Mark] = [
        Lines("0-1", curve(corners, zero_one(corners)), "muted", 2.4, legend="0-1"),
        Lines("logistic", curve(xs, logistic(xs)), "negative", 2.4, True, legend="logistic (bits)"),
        Lines("hinge", curve(corners, hinge(corners)), "ink", 2.6, legend="hinge"),
        Dots("points", xy[rows], groups, "point", 9, glide=True, ids=ids, out_of=len(m)),
    ]
    if row is not None:
        marks.append(Dots("i", xy[[row]], "accent", "ring", 20, glide=True))
    top = 1.2 - left
    bounds, across = Bounds(left, right, -0.07 * top, top), "margin y(w·x + b)"
    title = "Three losses of the margin"
    return Plot("losses", title, tuple(marks), bounds, across, "loss", height=235, probe=_losses_at)
