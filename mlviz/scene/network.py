"""A panel of units in layers, each joined to every unit of the next layer."""

from collections.abc import Callable
from typing import Literal

from mlviz.arrays import Floats
from mlviz.immutable import immutable
from mlviz.scene.marks import Role
from mlviz.scene.panels import Bitmap, Changes, Panel


@immutable(eq=False)
class Unit:
    key: str  # the moment's `hovered` while the cursor is on it
    detail: str  # shown beside the cursor
    image: Bitmap | None = None
    line: Floats | None = None  # a path in the unit square
    label: str = ""  # beside a unit of the first or last layer
    badge: str = ""  # a number written over it
    role: Role | None = None  # of its frame
    off: bool = False


@immutable(eq=False)
class Layer:
    title: str
    units: tuple[Unit, ...]
    left_out: int = 0  # units that are not drawn
    fewer: Changes | None = None  # what its − and + buttons do
    more: Changes | None = None


@immutable(eq=False)
class Network(Panel):
    layers: tuple[Layer, ...]
    # Between each layer and the next, to x from. From -1 to 1; the size is drawn as the width.
    edges: tuple[Floats, ...]
    edge_legend: str
    edge_text: Callable[[int, int, int], str]  # of the gap, the unit it goes to and the one from
    flow: Literal["forwards", "backwards"] | None = None  # arrowheads on the edges
    height: int = 360  # at most
