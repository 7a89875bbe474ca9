"""Things to draw on a plane, in the user's units.

A mark's key is the same from step to step, so that it can be reused and can glide. A mark has a
role and never a colour: a whole number is a class, cluster or racer, and "accent" means what this
step touched.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal, TypeAlias

import numpy as np

from mlviz.arrays import Floats, Ints

Role: TypeAlias = int | Literal["ink", "muted", "accent"]
Glyph: TypeAlias = Literal["point", "hollow", "dot", "ring", "halo", "cross", "centre", "ball"]
# From a grid's x and y values to an array that ends in (len(ys), len(xs)).
GridFunction: TypeAlias = Callable[[Floats, Floats], Floats]

MOST_HALOS = 150


@dataclass(frozen=True, eq=False)
class Mark:
    key: str
    _: KW_ONLY
    legend: str = ""


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    xy: Floats
    role: Role | Ints = "ink"
    glyph: Glyph = "dot"  # "point", "hollow" and "centre" take their group's shape
    size: float | Floats = 9  # pixels across
    labels: tuple[str, ...] = ()
    glide: bool = False


@dataclass(frozen=True, eq=False)
class Lines(Mark):
    paths: tuple[Floats, ...] | Floats  # each n x 2; one array holds paths of equal length
    role: Role = "ink"
    width: float = 2
    dashed: bool = False
    opacity: float = 1
    glide: bool = False  # a path that has grown glides by its tip


@dataclass(frozen=True, eq=False)
class Arrow(Mark):
    tail: Floats
    tip: Floats
    role: Role = "ink"
    label: str = ""
    both_ends: bool = False
    width: float = 2.4


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    edges: Floats  # rows of left, right, bottom, top; infinite for an open side
    role: Role | Ints = "accent"
    strength: float | Floats = 1  # of the tint, from 0 to 1
    outlined: bool = False


@dataclass(frozen=True, eq=False)
class Regions(Mark):
    """Who wins where. A group's lead is positive where it wins and zero on its boundary."""

    leads: GridFunction  # one layer a group
    groups: tuple[int, ...]
    full_lead: float = 1  # the lead at which the tint is nearly full
    margin: float | None = None  # a dashed line at this lead
    margin_legend: str = ""
    tint_legend: str = ""
    width: float = 2.2
    proposal: bool = False  # no tint, and a dashed boundary in the accent colour


@dataclass(frozen=True, eq=False)
class Landscape(Mark):
    """A contour map, darker where it is lower."""

    heights: GridFunction
    smooth: bool = False  # a coarse grid is enough


def pointwise(function: Callable[[Floats], Floats]) -> GridFunction:
    """Adapts a function of n x 2 points whose result ends in an axis of length n."""

    def on_grid(xs: Floats, ys: Floats) -> Floats:
        xy = np.array([np.tile(xs, len(ys)), np.repeat(ys, len(xs))]).T
        values = function(xy)
        return values.reshape(*values.shape[:-1], len(ys), len(xs))

    return on_grid


def leads_of(scores: Floats) -> Floats:
    """Each layer's score less the best of the others."""
    best = np.full(scores.shape[1:], -np.inf)
    second = best.copy()
    for layer in scores:
        second = np.maximum(second, np.minimum(best, layer))
        best = np.maximum(best, layer)
    return np.asarray(scores - np.where(scores == best, second, best))


def segments(starts: Floats, ends: Floats) -> Floats:
    return np.stack([starts, ends], axis=1)


def curve(x: Floats, y: Floats) -> tuple[Floats]:
    return (np.column_stack([x, y]),)


def halos(key: str, xy: Floats, amounts: Floats, role: Role, legend: str) -> Dots:
    """A glow behind the points with the largest amounts (0 to 1), whose area shows the amount."""
    first = max(len(amounts) - MOST_HALOS, 0)
    largest = np.argpartition(amounts, first)[first:] if first else np.arange(len(amounts))
    largest = largest[amounts[largest] > 0.02]
    sizes = np.sqrt(9**2 + (32**2 - 9**2) * np.minimum(amounts[largest], 1))
    return Dots(key, xy[largest], role, "halo", sizes, legend=legend)
