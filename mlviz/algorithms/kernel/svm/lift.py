"""The kernel trick made visible: the points and the hyperplane in the feature space."""

from itertools import product

import numpy as np

from mlviz.algorithms.kernel.machine import Machine
from mlviz.algorithms.kernel.svm.formulas import Now
from mlviz.arrays import Bools, Bounds, Floats
from mlviz.scene.marks import Dots, Lines, Mark, segments
from mlviz.scene.panels import Plot
from mlviz.scene.space import Camera, Dots3D, Lines3D, Plane3D, Space
from mlviz.scene.subsets import some_rows

MOST_POINTS = 5000


def lift(X: Floats) -> Floats:
    return np.column_stack([X, (X**2).sum(axis=1)])


def cut_through_box(normal: Floats, bias: float, low: Floats, high: Floats) -> Floats:
    """The corners, in order, of the part of normal·p + bias = 0 that lies in a box."""
    corners = np.array(list(product(*zip(low, high, strict=True))))
    side = corners @ normal + bias
    neighbours = (corners[:, None] != corners).sum(axis=2) == 1
    a, b = np.nonzero(neighbours & (side[:, None] < 0) & (side >= 0))
    found = corners[a] + (side[a] / (side[a] - side[b]))[:, None] * (corners[b] - corners[a])
    if len(found) > 2:
        offsets = (found - found.mean(axis=0)) / (high - low)
        within = offsets @ np.linalg.svd(offsets)[2][:2].T
        found = found[np.arctan2(*within.T).argsort()]
    return np.asarray(found)


def lifted_view(now: Now, machine: Machine, support: Bools) -> Plot | Space:
    """The features are the model's, less their mean. At first the points have not yet risen."""
    data, origin = now.data, machine.problem.kernel.origin
    lifted, rows = lift(data.X - origin), some_rows(len(data.X), MOST_POINTS)
    radius = float(np.sqrt(lifted[:, -1].max())) or 1.0
    high = np.append(np.full(data.X.shape[1], 1.05 * radius), 1.05 * radius**2)
    low = np.append(-high[:-1], 0)
    risen = np.append(np.ones(data.X.shape[1]), now.state.phase != "initialise")
    normal = (
        machine.dual_coef @ lift(machine.vectors - origin) if machine.support.any() else 0 * high
    )
    points, cut = lifted[rows] * risen, cut_through_box(normal, machine.b, low, high)
    groups, ids, n = data.classes[data.y[rows]], data.ids[rows], len(lifted)
    vectors, surface = (
        lifted[support][:MOST_POINTS] * risen,
        _surface(radius, len(high) == 2) * risen,
    )
    marks: list[Mark]
    if len(high) == 2:
        marks = [
            Lines("surface", surface, "muted", 1, opacity=0.45, glide=True),
            Lines("risen", segments(points * (1, 0), points), "muted", 1, opacity=0.13, glide=True),
            Dots("points", points, groups, "point", 9, glide=True, ids=ids, out_of=n),
            Dots("support", vectors, "ink", "ring", 16, legend="support vector"),
        ]
        if len(cut):
            marks.append(Lines("cut", (cut,), "ink", 2.2, glide=True, legend="separating line"))
        bounds = Bounds.around(np.array([low, high]), 0.08)
        return Plot("lifted", "Feature space: (x, x²)", tuple(marks), bounds, "x, centred", "x²")
    marks = [
        Lines3D("surface", surface, "muted", 1, opacity=0.4),
        Dots3D("points", points, groups, "point", 9 if n <= 500 else 5, ids, out_of=n),
        Dots3D(
            "support", vectors, "ink", "ring", 16, legend="support vector", out_of=support.sum()
        ),
    ]
    if len(cut):
        marks.append(Plane3D("cut", cut, legend="separating plane"))
        marks.append(Lines3D("boundary", _meeting(normal, machine.b), width=2.4, legend="boundary"))
    return Space(
        "lifted", "Feature space: (x₁, x₂, x₁² + x₂²)", tuple(marks),
        Bounds.around(np.array([low[:2], high[:2]])), ("x₁, centred", "x₂, centred", "x₁² + x₂²"),
        (0, high[2]), equal_axes=2, tallness=1, camera=Camera(20, 14),
    )  # fmt: skip


def _meeting(normal: Floats, bias: float) -> Floats:
    """Where the plane cuts the paraboloid. From above it is a circle: the decision boundary."""
    centre = -normal[:2] / (2 * normal[2] or np.nan)
    square = centre @ centre - bias / (normal[2] or np.nan)
    if not 0 < square < np.inf:
        return np.zeros((0, 2, 3))
    angles = np.linspace(0, 2 * np.pi, 181)
    return lift(centre + np.sqrt(square) * np.column_stack([np.cos(angles), np.sin(angles)]))[None]


def _surface(radius: float, flat: bool) -> Floats:
    """The surface that every lifted point lies on: a parabola, or rings and ribs."""
    across, angles = np.linspace(-radius, radius, 41)[:, None], np.linspace(0, 2 * np.pi, 41)
    if flat:
        return lift(across)[None]
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    rings = [share * circle for share in (0.25, 0.5, 0.75, 1)]
    ribs = [across * (np.cos(angle), np.sin(angle)) for angle in np.arange(4) * np.pi / 4]
    return np.array([lift(path) for path in (*rings, *ribs)])
