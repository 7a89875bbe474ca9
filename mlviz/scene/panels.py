"""The closed set of panels that show an algorithm's insides."""

from collections.abc import Callable
from dataclasses import dataclass

from mlviz.arrays import Bounds
from mlviz.scene.marks import Glyph, Mark, Role


@dataclass(frozen=True, eq=False)
class Panel:
    key: str
    title: str


@dataclass(frozen=True, eq=False)
class Plot(Panel):
    """A plane or a set of curves: marks between two labelled axes."""

    marks: tuple[Mark, ...]
    bounds: Bounds
    x_label: str = ""
    y_label: str = ""
    equal_axes: bool = False
    height: int = 180


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str
    role: Role = "muted"


@dataclass(frozen=True, eq=False)
class Bars(Panel):
    bars: tuple[Bar, ...]


@dataclass(frozen=True, eq=False)
class Table(Panel):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    roles: tuple[Role, ...] = ()  # a marker before each row
    glyph: Glyph = "point"


@dataclass(frozen=True, eq=False)
class Node:
    x: float  # from 0 to 1, left to right
    level: int
    # Most important first. Each line comes in full, then in shorter forms for when it does not fit.
    lines: tuple[tuple[str, ...], ...]
    shares: tuple[tuple[int, float], ...]  # a strip of (group, share)
    detail: str
    touched: bool = False
    lights: tuple[Mark, ...] = ()  # drawn on the canvas while the node is hovered


@dataclass(frozen=True, eq=False)
class Diagram(Panel):
    nodes: tuple[Node, ...]
    links: tuple[tuple[int, int, str], ...]  # from, to, label


@dataclass(frozen=True, eq=False)
class Deferred(Panel):
    """A panel too slow for every frame. It is made once things rest."""

    make: Callable[[], Panel]
