"""What is drawn of one step."""

from collections.abc import Callable, Mapping
from dataclasses import field
from typing import Any

from mlviz.arrays import Bools, Floats, Ints
from mlviz.immutable import immutable
from mlviz.scene.marks import Mark
from mlviz.scene.panels import Panel, Tip


@immutable(eq=False)
class Handles:
    """Positions that can be dragged, which changes a setting."""

    setting: str
    xy: Floats
    # Show the start while dragging. Otherwise a finished run follows the mouse.
    rewinds: bool = False
    # A click anywhere brings the nearest handle there.
    follows_clicks: bool = False
    # False for a query or the like, which is dragged without leaving the current step.
    is_start: bool = True
    # The setting's value for the dragged positions, where it is not just those.
    value: Callable[[Floats], Any] | None = None


@immutable(eq=False)
class Grouping:
    """Colours the points by something other than their class."""

    ids: Ints
    groups: Ints  # -1 for none
    names: tuple[str, ...]
    ungrouped: str = "in no cluster yet"
    shares: Floats | None = None  # points x groups, to blend the colours


@immutable(eq=False)
class Sizing:
    """Draws training points larger, smaller or hollow."""

    ids: Ints
    areas: Floats  # 1 is the usual size
    legend: str
    hollow: Bools | None = None
    hollow_legend: str = ""


@immutable(eq=False)
class Scene:
    marks: tuple[Mark, ...] = ()
    # A function, so that hidden panels cost nothing.
    panels: Callable[[], tuple[Panel, ...]] = tuple
    figures: tuple[tuple[str, str], ...] = ()  # tiles beside the loss's, as (label, text)
    probe: Callable[[Floats], str] = lambda xy: ""  # what the model says about one place
    grouping: Grouping | None = None
    handles: Handles | None = None
    sizing: Sizing | None = None
    # Columns of large panels: beside the canvas, or in its place if the data is not points.
    columns: tuple[tuple[Panel, ...], ...] = ()
    # Makers of panels, by key, that are in no tab and are shown only if they are put on the stage.
    on_request: Mapping[str, Callable[[], Panel]] = field(default_factory=dict)
    describe: Callable[[int], Tip | None] | None = None  # the hovered id, which may be stale
