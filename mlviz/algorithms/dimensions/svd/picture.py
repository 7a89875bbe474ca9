"""The SVD's stage and panels."""

from functools import partial
from typing import TypeAlias

import numpy as np

from mlviz.algorithms.dimensions.drawing import CIRCLE, indexed
from mlviz.algorithms.dimensions.svd.fit import is_planar, wanted
from mlviz.algorithms.dimensions.svd.model import Now, factors, relative_error
from mlviz.arrays import Bounds, Floats
from mlviz.data.matrix import Matrix
from mlviz.data.typed import typed_number
from mlviz.scene.marks import Dots, Labels, Lines, Mark, Role, curve, segments
from mlviz.scene.panels import Bar, Bars, Bitmap, Gallery, Grid, Panel, Plot, Tile
from mlviz.scene.scene import Scene
from mlviz.scene.words import number, percent

Columns: TypeAlias = tuple[tuple[Panel, ...], ...]

MOST_SHOWN = 200  # rows or columns of a grid
MOST_BARS = 10
# A letter with no symmetry, so that every rotation and mirror image can be told apart.
LETTER = (
    0.12
    * np.array(
        [
            [-2.5, -2.5, 3, 3, -1, -1, 2, 2, -1, -1, -2.5],
            [-5, 5, 5, 3.5, 3.5, 1, 1, -0.5, -0.5, -5, -5],
        ]
    ).T
)


def draw(now: Now) -> Scene:
    columns = _planar_columns(now) if is_planar(now.data) else _sum_columns(now)
    figures = (("Rank", str(min(len(now.state.S), now.state.rank))),)
    return Scene(panels=partial(panels, now), figures=figures, columns=columns)


def _own_matrix(data: Matrix) -> Grid:
    A = data.values[:MOST_SHOWN, :MOST_SHOWN]
    return Grid(
        "A",
        "A" if A.shape == data.values.shape else "A's top left",
        A / (np.abs(A).max() or 1),
        lambda i, j: number(A[i, j], 4),
        edit=lambda i, j, text: data.with_entry(i, j, typed_number(text)),
        hint="click a number to change it",
    )


def _grid(key: str, title: str, values: Floats, scale: float, touched: bool = False) -> Grid:
    tints = values / (scale or 1)
    return Grid(
        key,
        title,
        tints,
        lambda i, j: (
            number(values[i, j], 2 + (len(values) == 2)) if abs(tints[i, j]) > 1e-8 else "0"
        ),
        touched=np.full(values.shape, touched),
    )


def _planar_columns(now: Now) -> Columns:
    state, (U, s, Vt) = now.state, factors(now.state)
    grids = [_own_matrix(now.data)]
    s[state.rank :] = 0
    unknown = 2 - len(s)
    for key, title, values, scale in (
        ("V", "First Vᵀ", np.pad(Vt, ((0, unknown), (0, 0))), 1),
        ("S", "Then Σ", np.diag(np.pad(s, (0, unknown))), s.max(initial=0)),
        ("U", "Last U", np.pad(U, ((0, 0), (0, unknown))), 1),
    ):
        if unknown == 2:
            grids.append(Grid(key, title, values, lambda i, j: "?"))
            continue
        if unknown:
            title += ", half found"
        elif key == "S":
            title += " scales"
        else:
            title += " reflects" if np.linalg.det(values) < 0 else " rotates"
        acting = key == ("S" if state.phase == "scale" else vars(state).get("factor", "")[:1])
        grids.append(_grid(key, title, values, scale, acting))
    return (_plane(now),), tuple(grids)


def _plane(now: Now) -> Plot:
    state, A, (U, s, Vt) = now.state, now.data.values, factors(now.state)
    M = vars(state).get("M", np.eye(2))
    target = CIRCLE @ A.T
    extent = 1.14 * max(float(np.hypot(*target.T).max()), 1)
    marks: list[Mark] = [
        Lines("axes", extent * segments(-np.eye(2), np.eye(2)), "muted", 1, opacity=0.35),
        Lines("unit", (CIRCLE,), "muted", 1, opacity=0.5, legend="unit circle"),
        Lines("target", (target,), "muted", 1.8, dashed=True, legend="after A"),
        Lines("circle", (CIRCLE @ M.T,), "accent", 3, glide=True, fill=0.08, legend="now"),
        Lines("letter", (LETTER @ M.T,), "accent", 0, glide=True, fill=0.3),
    ]
    for n, v in enumerate(Vt):
        name, tip = indexed("v", n + 1), (M @ v)[None]
        marks.append(Lines(name, segments(0 * tip, tip), n, 4, glide=True))
        marks.append(Dots(name, tip, n, size=11, glide=True))
        marks.append(Labels(name, tip, (name,), n, 17, glide=True))
        if "M" not in state:
            lands, label = s[n] * U[None, :, n], indexed("σ", n + 1) + indexed("u", n + 1)
            marks.append(Lines(label, segments(0 * lands, lands), n, 2.4, dashed=True))
            marks.append(Labels(label, lands, (label,), n, 15))
    bounds = Bounds(-extent, extent, -extent, extent)
    return Plot(
        "plane",
        "What A does to the unit circle",
        tuple(marks),
        bounds,
        equal_axes=True,
        ticks=False,
    )


def _sum_columns(now: Now) -> Columns:
    data, (U, s, Vt) = now.data, factors(now.state)
    shown = slice(None if data.photo else MOST_SHOWN)
    A, U, Vt = data.values[shown, shown], U[shown], Vt[:, shown]
    approximation, term = U * s @ Vt, U[:, -1:] * s[-1:] @ Vt[-1:]
    titles = (
        f"Approximation of rank {len(s)}",
        f"Rank-one term {len(s)}, σ u vᵀ" if len(s) else "No term yet",
        f"Residual: {percent(now.loss)} of the norm",
    )
    parts = zip(
        ("approximation", "term", "residual"),
        titles,
        (approximation, term, A - approximation),
        strict=True,
    )
    if not data.photo:
        corner, scale = " (top left)" * (A.shape != data.values.shape), float(np.abs(A).max())
        sum_, added, residual = (_grid(key, name + corner, M, scale) for key, name, M in parts)
        return (_own_matrix(data), added), (sum_, residual)

    def framed(key: str, title: str, values: Floats) -> Gallery:
        if key in ("A", "approximation"):
            image = Bitmap(np.clip(values / 255, 0, 1), "photo", smooth=True)
        else:
            # A late term is faint, so each is shown at its own full contrast.
            full = np.abs(values).max() or 1 if key == "term" else 128
            image = Bitmap(np.clip(values / full, -1, 1), "signed", smooth=True)
        return Gallery(key, title, (Tile(image),), 1)

    copy, newest, rest = (framed(*part) for part in parts)
    return (framed("A", f"The picture A, {data.extent}", A), newest), (copy, rest)


def panels(now: Now) -> tuple[Panel, ...]:
    state, most = now.state, wanted(now.data, now.params)
    s, ranks = factors(now.state)[1], np.arange(len(state.S) + 1)
    errors = 100 * np.array([relative_error(state, rank) for rank in ranks.tolist()])
    error = Plot(
        "error",
        "Relative error in the Frobenius norm",
        _trace(ranks, errors),
        Bounds(-0.03 * most, 1.03 * most, -4, 104),
        "rank",
        "% of the norm of A",
    )
    if most <= MOST_BARS:
        bars = []
        for n, sigma in enumerate(s.tolist()):
            role: Role = n if is_planar(now.data) else "accent" if n == len(s) - 1 else "muted"
            bars.append(Bar(indexed("σ", n + 1), sigma, number(sigma, 4), role))
        return (Bars("values", "Singular values", tuple(bars)), error) if bars else (error,)
    if not len(s):
        return (error,)
    # The first usually dwarfs the rest.
    heights = np.log10(np.maximum(s / (s[0] or 1), 1e-6))
    bounds = Bounds(-0.03 * most, 1.03 * most, min(heights.min(), -2) - 0.1, 0.1)
    marks, title = _trace(ranks[1:], heights), f"Singular values, from {number(s[0])} down"
    return Plot("values", title, marks, bounds, "k", "log₁₀ (σ / σ₁)", height=230), error


def _trace(x: Floats, y: Floats) -> tuple[Mark, ...]:
    (path,) = curve(x, y)
    return Lines("line", (path,)), Dots("all", path, size=4), Dots("last", path[-1:], "accent")
