"""Things to draw on a plane, in the user's units.

A mark's key is the same from step to step, so that it can be reused and can glide. A mark has a
role and never a colour: a whole number is a class, cluster or racer, and "accent" means what this
step touched. "positive" and "negative" are the signs of a number.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from mlviz.arrays import Floats, Ints
from mlviz.immutable import immutable
from mlviz.scene.subsets import some_rows


class Mix(NamedTuple):
    """A colour between two groups'."""

    first: int
    second: int
    share: float  # of the second


Role: TypeAlias = int | Mix | Literal["ink", "muted", "accent", "positive", "negative"]
Glyph: TypeAlias = Literal[
    "point",
    "hollow",
    "dot",
    "ring",
    "halo",
    "cross",
    "centre",
    "ball",
    "spotlight",
    "frame",
    "faint ring",
]
# From a grid's x and y values to an array that ends in (len(ys), len(xs)).
GridFunction: TypeAlias = Callable[[Floats, Floats], Floats]

MOST_HALOS = 150


@immutable(eq=False)
class Mark:
    key: str
    _: KW_ONLY
    legend: str = ""
    hint: str = ""  # invites an action: after the legend on screen, and left out of exports
    out_of: int = 0  # how many there are, if only some may be drawn; the legend then says so


@immutable(eq=False)
class Dots(Mark):
    xy: Floats
    role: Role | Ints = "ink"
    glyph: Glyph = "dot"  # "point", "hollow" and "centre" take their group's shape
    size: float | Floats = 9  # pixels across
    labels: tuple[str, ...] = ()
    glide: bool = False
    ids: Ints | None = None  # hovering a dot lights whatever has its id, in every panel
    shares: Floats | None = None  # dots x groups: blends the colours, in place of the role


@immutable(eq=False)
class Labels(Mark):
    """Words beside places. Where two would overlap, the earlier one is shown."""

    xy: Floats
    texts: tuple[str, ...]
    role: Role | Ints = "ink"
    size: int = 13
    centred: bool = False  # on the place itself
    glide: bool = False
    is_hint: bool = False  # they invite an action, so exports leave them out
    gap: int = 5  # pixels from the place


@immutable(eq=False)
class Caption(Mark):
    """Words about the whole canvas, which go in a corner that the points and lines leave free."""

    text: str


@immutable(eq=False)
class Lines(Mark):
    paths: tuple[Floats, ...] | Floats  # each n x 2; one array holds paths of equal length
    role: Role = "ink"
    width: float = 2
    dashed: bool = False
    opacity: float = 1
    glide: bool = False  # a path that has grown glides by its tip
    fill: float = 0  # the opacity of each path's inside


@immutable(eq=False)
class Arrow(Mark):
    tail: Floats
    tip: Floats
    role: Role = "ink"
    label: str = ""
    both_ends: bool = False
    width: float = 2.4


@immutable(eq=False)
class Boxes(Mark):
    edges: Floats  # rows of left, right, bottom, top; infinite for an open side
    role: Role | Ints = "accent"
    strength: float | Floats = 1  # of the tint, from 0 to 1
    outlined: bool = False


@immutable(eq=False)
class Regions(Mark):
    """Who wins where. A group's lead is positive where it wins and zero on its boundary."""

    leads: GridFunction  # one layer a group
    groups: tuple[int, ...]
    full_lead: float = 1  # the lead at which the tint is nearly full
    margin: float | None = None  # a dashed line at this lead
    margin_legend: str = ""
    tint_legend: str = ""
    width: float = 2.2
    proposal: bool = False  # no tint, and a dashed boundary
    proposal_role: Role = "accent"


@immutable(eq=False)
class Landscape(Mark):
    """A contour map, coloured by height."""

    heights: GridFunction


@immutable(eq=False)
class Heat(Mark):
    """A number everywhere, tinted from none at 0 to full at 1, and in another role down to -1."""

    values: GridFunction
    role: Role = "positive"
    below: Role = "negative"
    level: float | None = None  # a line where the value is this
    level_legend: str = ""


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


def ellipse(centre: Floats, covariance: Floats, radius: float = 1) -> Floats:
    """The path that is `radius` standard deviations from the centre."""
    variances, axes = np.linalg.eigh(covariance)
    # The symmetric root has no sign to flip, so an ellipse glides without twisting.
    root = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
    angles = np.linspace(0, 2 * np.pi, 65)
    return np.asarray(centre + radius * np.column_stack([np.cos(angles), np.sin(angles)]) @ root)


def halos(key: str, xy: Floats, amounts: Floats, role: Role, legend: str) -> Dots:
    """A glow behind the points with the largest amounts (0 to 1), whose area shows the amount."""
    first = max(len(amounts) - MOST_HALOS, 0)
    largest = np.argpartition(amounts, first)[first:] if first else np.arange(len(amounts))
    largest = largest[amounts[largest] > 0.02]
    sizes = np.sqrt(9**2 + (32**2 - 9**2) * np.minimum(amounts[largest], 1))
    if first and len(largest) == MOST_HALOS:
        legend = f"{legend} (largest {MOST_HALOS})"
    return Dots(key, xy[largest], role, "halo", sizes, legend=legend)


def some_dots(mark: Dots, most: int) -> Dots:
    """For dots of one role, with no labels."""
    if len(mark.xy) <= most:
        return mark
    rows = some_rows(len(mark.xy), most)
    size = mark.size[rows] if isinstance(mark.size, np.ndarray) else mark.size
    ids = None if mark.ids is None else mark.ids[rows]
    return replace(mark, xy=mark.xy[rows], size=size, ids=ids, out_of=len(mark.xy))
