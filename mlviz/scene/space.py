"""A panel of three dimensions, its marks, and the camera that looks at it.

Places are rows of x, y and z in the user's units. A row of only x and y lies on the panel's
surface, or on its floor if it has none.
"""

from dataclasses import field
from typing import NamedTuple

from mlviz.arrays import Bounds, Floats, Ints
from mlviz.immutable import immutable
from mlviz.scene.marks import Glyph, GridFunction, Mark, Role
from mlviz.scene.panels import Panel

RAISED = "surface"  # the key of a panel whose view from above is the canvas
HINT = "drag to turn; C from above"
LEAST_ZOOM, MOST_ZOOM = 0.5, 6


class Camera(NamedTuple):
    azimuth: float = 30  # degrees; at 0, x runs to the right and y away
    elevation: float = 30  # degrees above the floor, up to 90
    zoom: float = 1
    from_above: bool = False  # the flat map; the rest is kept for coming back


USUAL_CAMERA = Camera()


@immutable(eq=False)
class Surface(Mark):
    """A height over every place on the floor. It has a gap where there is no height."""

    heights: GridFunction  # sampled again only if this or the bounds are no longer equal
    # The colours of its lowest and highest parts. None is the theme's ramp of heights.
    roles: tuple[Role, Role] | None = None
    translucent: bool = False  # it dims what is behind it, and does not hide it
    basin: bool = False  # colours and contours are spaced by area, to show a loss's lowest parts
    level: float | None = None  # a bold line at this height
    level_legend: str = ""
    smooth: bool = False  # a coarse grid is enough
    # Stands in for slow heights until things rest, under a legend that says what it is.
    estimate: GridFunction | None = None
    estimate_legend: str = ""


@immutable(eq=False)
class Plane3D(Mark):
    """A convex piece of a plane, which dims what is behind it."""

    corners: Floats  # in order round it
    role: Role = "ink"


@immutable(eq=False)
class Dots3D(Mark):
    xyz: Floats
    role: Role | Ints = "ink"
    glyph: Glyph = "dot"
    size: float = 9  # pixels across
    ids: Ints | None = None


@immutable(eq=False)
class Lines3D(Mark):
    """Paths, or sticks, which are paths of two places."""

    paths: Floats  # paths x places x coordinates
    role: Role = "ink"
    width: float = 2
    dashed: bool = False
    opacity: float = 1
    fill: float = 0  # the opacity of each path's inside, in the view from above


@immutable(eq=False)
class Arrow3D(Mark):
    tail: Floats
    tip: Floats
    role: Role = "ink"
    label: str = ""
    width: float = 3


@immutable(eq=False)
class Space(Panel):
    """Marks in a box with three labelled axes. All of them glide from step to step."""

    marks: tuple[Mark, ...]  # with one surface at most
    bounds: Bounds  # of the floor
    labels: tuple[str, str, str]
    z_range: tuple[float, float] | None = None  # None fits the surface
    equal_axes: int = 0  # how many of x, y and z share a scale: 0, 2 or 3
    tallness: float = 0.55  # of the box, in its longer sides, unless z shares their scale
    camera: Camera = USUAL_CAMERA  # until the user turns it
    height: int = 235
    hint: str = field(default=HINT, kw_only=True)
