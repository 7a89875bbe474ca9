"""PCA's marks and panels."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mlviz.algorithms.dimensions.drawing import placed
from mlviz.algorithms.dimensions.pca.cloud import cloud
from mlviz.algorithms.dimensions.pca.model import (
    Now,
    components,
    current_variance,
    is_iterating,
    project,
)
from mlviz.algorithms.dimensions.power import length, unit
from mlviz.algorithms.staged import part
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Arrow, Dots, Labels, Lines, Mark, Role, curve, ellipse, segments
from mlviz.scene.panels import Bar, Bars, Bitmap, Gallery, Grid, Panel, Plot, Tile
from mlviz.scene.scene import Handles, Scene
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import count, number, percent, place

MOST_STICKS = 200
FEW_STICKS = 40  # in a flat view of more features, where they cross
MOST_DOTS = 1500
FEW_DOTS = 20  # whose projections are drawn large
MOST_BARS = 8
MOST_ARROWS = 2
MOST_FEATURES = 13  # named in a grid
PICTURES = 8


def draw(now: Now) -> Scene:
    state, dial = now.state, None if now.data.points.image_shape else Dial.of(now)
    figures = [("Components found", str(len(state.V)))]
    if "W" in state:
        figures = [("Components kept", str(state.k))]
    if is_iterating(state):
        figures = [("Variance along v", number(current_variance(state)))]
    if dial:
        figures.append(("Your axis", percent(float(dial.share(now.params.angle)))))
    solid = now.data.X.shape[1] == 3 and not now.data.points.categories
    return Scene(
        (*marks(now), *(dial.marks() if dial else ())),
        partial(panels, now, dial),
        tuple(figures),
        partial(_probe, now),
        handles=dial.handles() if dial else None,
        columns=((cloud(now) if solid else projection(now),),) if now.data.is_slice else (),
        on_request={"projection": partial(projection, now)} if solid else {},
    )


def _probe(now: Now, xy: Floats) -> str:
    (z,) = project(now, now.data.from_canvas(xy[None]))
    units = ", of standardized features" * now.data.standardized
    return f"scores {place(z)}{units}" if len(z) else "no component has been found yet"


@dataclass(frozen=True, eq=False)
class Dial:
    """The directions that lie in the canvas, each known by its angle in degrees."""

    now: Now
    basis: Floats  # across and up, in the model's units
    covariance: Floats  # along those two

    @classmethod
    def of(cls, now: Now) -> "Dial | None":
        data = now.data
        if data.X.shape[1] < 2:
            return None
        across, up = data.points.plane.back / data.scaler.scale
        across = across / length(across)
        basis = np.array([across, unit(up, across[None])])
        return cls(now, basis, np.cov(basis @ (data.X - now.state.mu).T))

    def share(self, angles: Floats | float) -> Floats:
        ways = _ways(angles)
        variance = ((ways @ self.covariance) * ways).sum(axis=-1)
        return np.asarray(np.maximum(variance, 0) / self.now.state.total)

    def angle(self, v: Floats) -> float:
        x, y = self.basis @ v
        return float(np.degrees(np.arctan2(y, x)) % 360)

    def ends(self) -> Floats:
        """Of the user's axis, on the canvas. The handle is the first."""
        extent = 1.35 * np.sqrt(np.trace(self.covariance)) * _ways(self.now.params.angle)
        return self.now.data.to_canvas(self.now.state.mu + np.outer([1, -1], extent @ self.basis))

    def handles(self) -> Handles:
        def angle_at(xy: Floats) -> float:
            return self.angle(self.now.data.from_canvas(xy)[0] - self.now.state.mu)

        return Handles("angle", self.ends()[:1], is_start=False, value=angle_at)

    def marks(self) -> list[Mark]:
        ends, share = self.ends(), percent(float(self.share(self.now.params.angle)))
        return [
            Lines(
                "own axis",
                (ends,),
                "negative",
                dashed=True,
                legend="your axis",
                hint="drag its ring",
            ),
            Dots("own handle", ends[:1], "negative", "ring", 18),
            Labels("own share", ends[:1], (share,), "negative", 15, gap=12),
        ]

    def plot(self) -> Plot:
        state, angles = self.now.state, np.linspace(0, 180, 91)
        shares = 100 * self.share(angles)

        def at(angle: float) -> Floats:
            return np.array([[angle % 180, 100 * self.share(angle)]])

        marks: list[Mark] = [
            Lines("shares", curve(angles, shares), "muted"),
            Dots("own", at(self.now.params.angle), "negative", "ring", 14, legend="your axis"),
        ]
        if len(state.mu) == 2:
            if len(state.V):
                found = np.vstack([at(self.angle(axis)) for axis in state.V])
                marks.append(Dots("found", found, "ink", legend="component"))
            if is_iterating(state):
                turning = at(self.angle(state.v))
                marks.append(Dots("turning", turning, "accent", size=11, legend="v"))
        return Plot(
            "angles",
            "Variance along each direction of the picture",
            tuple(marks),
            Bounds(0, 180, 0, 1.1 * max(shares.max(), 1)),
            "angle in degrees",
            "% of variance",
            drag=lambda xy: {"angle": float(np.clip(xy[0], 0, 180))},
        )


def _ways(degrees: Floats | float) -> Floats:
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def marks(now: Now) -> list[Mark]:
    state, data, phase = now.state, now.data, now.state.phase

    def shown(offsets: Floats) -> Floats:
        return data.to_canvas(state.mu + offsets)

    X = data.X[some_rows(len(data.X), FEW_STICKS if data.is_slice else MOST_STICKS)] - state.mu
    centre = shown(0 * X[:1])
    gone = state.V[:-1] if phase == "eigenvector" else state.V
    rest = X - X @ gone.T @ gone
    found, size = _arrows(now), 10 if len(X) <= FEW_DOTS else 6
    if phase == "centre":
        found.append(_sticks(shown(X), shown(0 * X), "offset from the mean"))
    elif phase == "covariance":
        outline = ellipse(centre[0], np.cov(data.xy.T), 2)
        found.append(Lines("C", (outline,), "accent", 3, fill=0.1, legend="2 standard deviations"))
    elif "W" in state:
        W = components(now.state)
        copies = shown(X @ W.T @ W)
        if len(W) == 1:
            scores = X @ W[0]
            line = shown(1.1 * np.outer([scores.min(), scores.max()], W[0]))
            found.insert(0, Lines("subspace", (line,), "muted", 1.4))
        if phase == "reconstruct":
            errors = segments(shown(X), copies)
            found.append(
                Lines("errors", errors, "accent", 1.6, opacity=0.8, legend="reconstruction error")
            )
            found.append(Dots("copies", copies, "accent", size=size, legend="reconstruction"))
        else:
            found.append(_sticks(shown(X), copies))
            found.append(Dots("copies", copies, "accent", size=size, legend="projected"))
    elif len(gone) or phase == "eigenvector":
        role: Role = "accent" if phase == "deflate" else "ink"
        found.append(Dots("rest", shown(rest), role, size=5, glide=True, legend="residual"))
    if is_iterating(state):
        extent = np.array([[1.1], [-1.1]]) * np.linalg.norm(X, axis=1).max()
        projections = shown(np.outer(rest @ state.v, state.v))
        found.append(_sticks(shown(rest), projections))
        if phase == "iterate":
            before = (shown(extent * state.before.v),)
            found.append(Lines("before", before, "muted", dashed=True, legend="v before"))
        axis = (shown(extent * state.v),)
        found.append(Lines("axis", axis, "accent", 3, glide=True, legend="v"))
        found.append(
            Dots("projections", projections, "accent", size=size, glide=True, legend="projection")
        )
    # Every stick ends in a dot, except those from the mean. One of them says how many there are.
    each = [
        n
        for n, m in enumerate(found)
        if isinstance(m, Dots) or (phase == "centre" and isinstance(m, Lines))
    ]
    for n in each[-1:]:
        found[n] = replace(found[n], out_of=len(data.X))
    found.append(Dots("mean", centre, "ink", "cross", 14, legend="mean"))
    return found


def _arrows(now: Now) -> list[Mark]:
    """In proportion to their standard deviations, and short enough to end among the points."""
    state, data = now.state, now.data
    drawn = (state.V if "W" not in state else components(state))[:MOST_ARROWS]
    if not len(drawn):
        return []
    (centre,) = data.to_canvas(state.mu[None])
    offsets = data.to_canvas(state.mu + np.sqrt(state.lambdas[: len(drawn), None]) * drawn) - centre
    room = np.where(offsets[0] > 0, data.xy.max(axis=0), data.xy.min(axis=0)) - centre
    fits = [space / way for space, way in zip(room, offsets[0], strict=True) if way]
    scale = max(min([1 if data.is_slice else 2, *fits]), 0.5)
    new = len(state.V) if state.phase == "eigenvector" else 0
    return [
        Arrow(f"PC {n}", centre, tip, "accent" if n == new else "ink", f"PC {n}", width=3.4)
        for n, tip in enumerate(centre + scale * offsets, 1)
    ]


def _sticks(starts: Floats, ends: Floats, legend: str = "") -> Lines:
    paths = segments(starts, ends)
    return Lines("sticks", paths, "muted", 1, opacity=0.45, glide=True, legend=legend)


def _directions(state: Variables) -> Floats:
    return state.V if not is_iterating(state) else np.vstack([state.V, state.v])


def projection(now: Now) -> Plot:
    """The points along the first two axes, while they turn as well."""
    state, rows = now.state, some_rows(len(now.data.X), MOST_DOTS)
    axes = (_directions(state) if "W" not in state else components(now.state))[:2]
    X, xy = now.data.X[rows] - state.mu, np.zeros((len(rows), 2))
    xy[:, : len(axes)] = X @ axes.T
    extent = 1.08 * (np.abs(xy).max() if len(state.V) > 1 else np.linalg.norm(X, axis=1).max())
    across, up = (f"PC {n + 1}" if n < len(axes) else "" for n in range(2))
    return Plot(
        "projection",
        "Principal component scores" if len(axes) else "No components yet: all at the mean",
        tuple(placed(now.data, rows, xy, named=len(state.V) > 1)),
        Bounds(-extent, extent, -extent, extent),
        across,
        up,
        equal_axes=True,
    )


def panels(now: Now, dial: Dial | None) -> tuple[Panel, ...]:
    state, d = now.state, len(now.state.mu)
    if now.data.points.image_shape:
        return _axis_pictures(now), _copies(now), _scree(now)
    found: list[Panel] = [_scree(now)]
    if dial and d < MOST_FEATURES:
        found.append(dial.plot())
    if d > 2 and len(_directions(state)):
        found.append(_loadings(now))
    elif "C" in state:
        C, names = state.C[:MOST_FEATURES, :MOST_FEATURES], now.data.feature_names[:MOST_FEATURES]
        deflated = len(state.V) > (state.phase == "eigenvector")
        title = "Covariance matrix C" + ", deflated" * deflated + part(len(C), d, "features")
        tints = C / (np.abs(C).max() or 1)
        found.append(
            Grid("C", title, tints, lambda i, j: number(C[i, j], 3 if d <= 2 else 2), names, names)
        )
    return tuple(found)


def _scree(now: Now) -> Bars:
    state = now.state

    def bar(label: str, variance: float, role: Role) -> Bar:
        share = max(variance / state.total, 0)
        return Bar(label, share, f"{share:.2%}", role)

    bars, n = [], len(state.lambdas)
    for i, variance in enumerate(state.lambdas[:MOST_BARS]):
        role: Role = "positive" if i < now.params.n_components else "muted"
        bars.append(bar(f"PC {i + 1}", variance, role))
    if n > MOST_BARS:
        bars.append(bar(f"next {n - MOST_BARS}", sum(state.lambdas[MOST_BARS:]), "positive"))
    turning = current_variance(state)
    if is_iterating(state):
        bars.append(bar("v", turning, "accent"))
    if n < len(state.mu):
        bars.append(bar("the rest", state.total - sum(state.lambdas) - turning, "muted"))
    return Bars("scree", "Scree plot: proportion of variance explained", tuple(bars))


def _loadings(now: Now) -> Grid:
    W = _directions(now.state)[:6, :MOST_FEATURES].T
    names = tuple(f"PC {n + 1}" for n in range(W.shape[1]))
    title = "Loadings" + part(W.shape[1], len(_directions(now.state)), "components")
    if len(now.state.mu) > MOST_FEATURES:
        title += f" (first {MOST_FEATURES} features)"
    features = now.data.feature_names[:MOST_FEATURES]
    return Grid("loadings", title, W, lambda i, j: number(round(W[i, j], 2)), features, names)


def _axis_pictures(now: Now) -> Gallery:
    state, points = now.state, now.data.points
    assert points.image_shape is not None
    tiles = [Tile(Bitmap(points.image(now.data.scaler.to_user(state.mu))), "mean")]
    for n, v in list(enumerate(_directions(state)))[1 - 3 * PICTURES :]:
        image = Bitmap(v.reshape(points.image_shape) / np.abs(v).max(), "signed")
        tiles.append(Tile(image, str(n + 1), "accent" if n == len(state.V) else None))
    return Gallery(
        "components",
        "The components as pictures" + part(len(tiles) - 1, len(_directions(state)), "components"),
        tuple(tiles),
        PICTURES,
    )


def _copies(now: Now) -> Gallery:
    data, mean, W = now.data, now.state.mu, components(now.state)
    copies = data.scaler.to_user(mean + (data.X[:PICTURES] - mean) @ W.T @ W)
    tiles = (
        Tile(Bitmap(data.points.image(picture)), id=int(id))
        for pictures in (data.features[:PICTURES], copies)
        for picture, id in zip(pictures, data.ids[:PICTURES], strict=True)
    )
    title = f"Pictures, reconstructed from {count(len(W), 'score')}"
    return Gallery("copies", title, tuple(tiles), len(copies))
