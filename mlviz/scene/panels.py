"""The closed set of panels that show an algorithm's insides."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY
from typing import Any, Literal, NamedTuple

from mlviz.arrays import Bools, Bounds, Floats, Ints
from mlviz.immutable import immutable
from mlviz.scene.marks import Glyph, Mark, Role

Changes = Mapping[str, Any]  # new values for settings
GO_TO = "go to step"  # among them, the step to show afterwards


@immutable(eq=False)
class Bitmap:
    """A picture, top row first.

    "ink" runs from 0 (paper) to 1, "signed" from -1 to 1, and "photo" from 0 (black) to 1, with
    or without a last axis of red, green and blue. "groups" holds a group for each pixel.
    """

    values: Floats
    kind: Literal["ink", "signed", "photo", "groups"] = "ink"
    smooth: bool = False


@immutable(eq=False)
class Tip:
    """Shown beside the cursor."""

    text: str
    image: Bitmap | None = None


@immutable(eq=False)
class Panel:
    key: str  # short and stable, since users type it to export the panel
    title: str
    _: KW_ONLY
    hint: str = ""  # invites an action, so it is shown on screen and left out of exports


@immutable(eq=False)
class Plot(Panel):
    """A plane or a set of curves: marks between two labelled axes."""

    marks: tuple[Mark, ...]
    bounds: Bounds
    x_label: str = ""
    y_label: str = ""
    equal_axes: bool = False
    height: int = 180
    ticks: bool = True  # False where the coordinates mean nothing
    x_ticks: bool = True  # False where only the heights mean something
    y_ticks: bool = True
    log_x: bool = False  # the x coordinates are logarithms, and their ticks show 10 to that power
    log_y: bool = False
    x_names: tuple[str, ...] = ()  # of a category's values, which are at 0, 1, 2 and so on
    y_names: tuple[str, ...] = ()
    # Both are given a place, and run on the GUI thread, so they must be quick.
    drag: Callable[[Floats], Changes] | None = None
    probe: Callable[[Floats], Tip] | None = None


@immutable
class Bar:
    label: str
    value: float
    text: str
    role: Role = "muted"
    id: int | None = None


@immutable(eq=False)
class Bars(Panel):
    bars: tuple[Bar, ...]


@immutable(eq=False)
class Table(Panel):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    roles: tuple[Role, ...] = ()  # a marker before each row
    glyph: Glyph = "point"
    ids: tuple[int, ...] = ()
    chosen: int | None = None  # a highlighted row
    click: Callable[[int], Changes] | None = None
    note: str = ""  # under the rows
    optional: int | None = None  # a column that follows from the others, for the stage only


class Paragraph(NamedTuple):
    text: str
    style: Literal["plain", "warning", "output", "earlier output"] = "plain"
    click: Changes | None = None


@immutable(eq=False)
class Text(Panel):
    paragraphs: tuple[Paragraph, ...]


class Option(NamedTuple):
    label: str
    chosen: bool
    click: Changes


@immutable(eq=False)
class Choices(Panel):
    """Rows of options, each under a name, of which one click picks one."""

    rows: tuple[tuple[str, tuple[Option, ...]], ...]


@immutable(eq=False)
class Grid(Panel):
    """A matrix of tinted cells. Text and names are shown as far as there is room."""

    tints: Floats  # from -1 to 1
    text: Callable[[int, int], str]  # of the cell in a row and column
    row_names: tuple[str, ...] = ()
    column_names: tuple[str, ...] = ()
    role: Role | Ints = "positive"  # of tints above 0, for all cells or for each
    faint: Bools | None = None  # cells whose text is a guess, not a fact
    touched: Bools | None = None  # outlined in the accent colour
    row_ids: tuple[int, ...] = ()
    column_ids: tuple[int, ...] = ()
    members: Callable[[int, int], Ints] | None = None  # the ids that a click on a cell lights
    click_row: Callable[[int], Changes] | None = None  # for a click on a row's name
    # The data with this text typed into a cell. Raises ValueError to refuse it.
    edit: Callable[[int, int, str], Any] | None = None


@immutable(eq=False)
class Tile:
    image: Bitmap | None
    caption: str = ""
    role: Role | None = None  # of its frame
    line: Floats | None = None  # a path in the unit square, drawn over the image
    id: int | None = None
    key: str = ""  # the moment's `hovered` while the cursor is on it


@immutable(eq=False)
class Gallery(Panel):
    tiles: tuple[Tile, ...]
    columns: int = 8


class Word(NamedTuple):
    text: str
    role: Role = "muted"
    strength: float = 0  # of the tint behind it
    touched: bool = False


@immutable(eq=False)
class Passage:
    words: tuple[Word, ...]
    role: Role | None = None  # a marker before it
    id: int | None = None


@immutable(eq=False)
class Passages(Panel):
    """Documents whose words are tinted one by one."""

    passages: tuple[Passage, ...]


@immutable(eq=False)
class Node:
    x: float  # from 0 to 1, left to right
    level: int
    # Most important first. Each line comes in full, then in narrower forms.
    # The first is the node's name, which may be broken into several lines but is never cut short.
    lines: tuple[tuple[str, ...], ...]
    shares: tuple[tuple[int, float], ...]  # a strip of (group, share)
    detail: str
    touched: bool = False
    lights: tuple[Mark, ...] = ()  # drawn on the canvas while the node is hovered
    branch: str = ""  # written on the link that leads to it


@immutable(eq=False)
class Diagram(Panel):
    nodes: tuple[Node, ...]
    links: tuple[tuple[int, int, str], ...]  # from, to, label


@immutable(eq=False)
class Deferred(Panel):
    """A panel too slow for every frame. It is made once things rest."""

    make: Callable[[], Panel]
