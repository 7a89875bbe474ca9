"""The kernel trick made visible: the points and the hyperplane in the feature space."""

from itertools import product

import numpy as np

from mlviz.algorithms.kernel.machine import Machine
from mlviz.algorithms.kernel.svm.formulas import Now
from mlviz.arrays import Bools, Bounds, Floats
from mlviz.scene.marks import Dots, Lines, Mark, ellipse, segments
from mlviz.scene.panels import Plot
from mlviz.scene.subsets import some_rows

TILT = 0.17  # how far the eye is above the floor, as a slope
TALL = 1.9  # the highest point, where the furthest from the middle is at 1
MOST_POINTS = 1500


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


def lifted_view(now: Now, machine: Machine, support: Bools) -> Plot:
    data, origin = now.data, machine.problem.kernel.origin
    lifted, flat = lift(data.X - origin), data.X.shape[1] == 1
    radius = float(np.sqrt(lifted[:, -1].max())) or 1.0
    raised, angle = now.state.phase != "initialise", np.radians(20)

    def seen(p: Floats) -> Floats:
        height = raised * TALL * p[..., -1] / radius**2
        if flat:
            return np.stack([p[..., 0] / radius, height], axis=-1)
        across = (p[..., 0] * np.cos(angle) - p[..., 1] * np.sin(angle)) / radius
        depth = (p[..., 0] * np.sin(angle) + p[..., 1] * np.cos(angle)) / radius
        return np.stack([across, height + TILT * depth], axis=-1)

    shown = some_rows(len(lifted), MOST_POINTS)
    xy, floor = seen(lifted[shown]), seen(lifted[shown] * (*[1] * data.X.shape[1], 0))
    marks: list[Mark] = [
        Lines("surface", seen(_surface(radius, flat)), "muted", 1, opacity=0.45, glide=True),
        Lines("risen", segments(floor, xy), "muted", 1, opacity=0.13, glide=True),
        Dots(
            "points",
            xy,
            data.classes[data.y[shown]],
            "point",
            9,
            glide=True,
            ids=data.ids[shown],
            out_of=len(lifted),
        ),
        Dots("support", seen(lifted[support]), "ink", "ring", 16, legend="support vector"),
    ]
    if machine.support.any():
        normal = machine.dual_coef @ lift(machine.vectors - origin)
        high = np.append(
            np.full(data.X.shape[1], (1.1 if flat else 0.85) * radius), 1.05 * radius**2
        )
        cut = cut_through_box(normal, machine.b, np.append(-high[:-1], -0.1 * radius**2), high)
        if len(cut):
            edge, what = (seen(np.vstack([cut, cut[:1]])),), "line" if flat else "plane"
            marks.append(
                Lines("cut", edge, "ink", 2.2, fill=0.13, glide=True, legend=f"separating {what}")
            )
    title = "Feature space: (x, x²)" if flat else "Feature space: (x₁, x₂, x₁² + x₂²)"
    bounds = Bounds(-1.25, 1.25, -0.3, TALL + 0.3)
    return Plot("lifted", title, tuple(marks), bounds, y_label="height", ticks=False)


def _surface(radius: float, flat: bool) -> Floats:
    """The surface that every lifted point lies on: a parabola, or rings and ribs."""
    across = np.linspace(-radius, radius, 65)[:, None]
    if flat:
        return lift(across)[None]
    rings = [ellipse(np.zeros(2), np.eye(2), radius * share) for share in (0.25, 0.5, 0.75, 1)]
    ribs = [across * (np.cos(angle), np.sin(angle)) for angle in np.arange(4) * np.pi / 4]
    return np.array([lift(path) for path in (*rings, *ribs)])
