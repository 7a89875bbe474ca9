"""PCA of three features: the points, their components, and the plane of the first two."""

import numpy as np

from mlviz.algorithms.dimensions.pca.model import Now, components, is_iterating
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Mark, Role, segments
from mlviz.scene.space import Arrow3D, Camera, Dots3D, Lines3D, Plane3D, Space
from mlviz.scene.subsets import some_rows

MOST_POINTS, MOST_STICKS = 5000, 100
THINNEST = 0.45  # of the box's sides, as a share of the longest
DEVIATIONS = 2  # the length of a component's arrow


def cloud(now: Now) -> Space:
    """In the model's units and at one scale, so that the components are at right angles."""
    state, data, n = now.state, now.data, len(now.data.X)
    rows, reach = some_rows(n, MOST_POINTS), np.abs(data.X - state.mu).max(axis=0)
    reach = 1.15 * np.maximum(reach, THINNEST * reach.max())
    groups, size = data.classes[data.y[rows]], 8 if n <= 500 else 4
    marks: list[Mark] = [
        Dots3D("points", data.X[rows], groups, "point", size, data.ids[rows], out_of=n),
        *_step(now, data.X[some_rows(n, MOST_STICKS)] - state.mu, reach),
    ]
    for k, (v, variance) in enumerate(zip(state.V, state.lambdas, strict=True), start=1):
        role: Role = "accent" if state.phase == "eigenvector" and k == len(state.V) else "ink"
        tip = state.mu + min(DEVIATIONS * np.sqrt(variance), _room(v, reach)) * v
        marks.append(Arrow3D(f"PC {k}", state.mu, tip, role, f"PC {k}", 3.4))
    if len(W := components(state)) == 2:
        sides = np.abs((data.X - state.mu) @ W.T).max(axis=0)[:, None] * W
        corners = state.mu + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) @ sides
        marks.append(Plane3D("plane", corners, "muted", legend="plane of PC 1 and PC 2"))
    low, high = state.mu - reach, state.mu + reach
    x, y, z = data.feature_names
    title = "The three features" + ", standardized" * data.standardized
    return Space(
        "cloud", title, tuple(marks), Bounds.around(np.array([low[:2], high[:2]])), (x, y, z),
        (low[2], high[2]), equal_axes=3, camera=Camera(-25, 20),
    )  # fmt: skip


def _room(v: Floats, reach: Floats) -> float:
    """How far it is from the mean to the box's side, along a unit vector."""
    return float(1 / np.abs(v / reach).max())


def _step(now: Now, X: Floats, reach: Floats) -> list[Mark]:
    """What this step computed, for some of the centred points."""
    state, mu, n = now.state, now.state.mu, len(now.data.X)
    if is_iterating(state):
        axis = mu + np.outer([-1, 1], _room(state.v, reach) * state.v)
        return [Lines3D("axis", axis[None], "accent", 3, legend="v")]
    if state.phase == "deflate":
        rest = mu + X - X @ state.V.T @ state.V
        return [Dots3D("rest", rest, "accent", size=5, legend="residual", out_of=n)]
    if "W" not in state:
        return [Dots3D("mean", mu[None], "ink", "cross", 14, legend="mean")]
    copies = mu + X @ state.W.T @ state.W
    sticks = segments(mu + X, copies)
    if state.phase == "reconstruct":
        return [Lines3D("errors", sticks, "accent", 1.6, legend="reconstruction error", out_of=n)]
    return [
        Lines3D("sticks", sticks, "muted", 1),
        Dots3D("copies", copies, "accent", size=5, legend="projected", out_of=n),
    ]
