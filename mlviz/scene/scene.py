"""All that is shown about one step."""

from collections.abc import Callable
from dataclasses import dataclass

from mlviz.arrays import Floats, Ints
from mlviz.scene.marks import Mark
from mlviz.scene.panels import Panel


@dataclass(frozen=True)
class Formula:
    """LaTeX. It never holds a user's text."""

    symbols: str = ""
    numbers: str = ""


@dataclass(frozen=True, eq=False)
class Handles:
    """Positions that can be dragged, which sets them as the run's start."""

    setting: str
    xy: Floats
    # Show the start while dragging. Otherwise a finished run follows the mouse.
    rewinds: bool = False
    # A click anywhere brings the nearest handle there.
    follows_clicks: bool = False


@dataclass(frozen=True, eq=False)
class Grouping:
    """Colours the points by something other than their class."""

    ids: Ints
    groups: Ints  # -1 for none
    names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Scene:
    sentence: str
    formula: Formula
    marks: tuple[Mark, ...]
    # A function, so that hidden panels cost nothing.
    panels: Callable[[], tuple[Panel, ...]]
    figures: tuple[tuple[str, str], ...]  # headline numbers, as (label, text)
    probe: Callable[[Floats], str]  # what the model says about one place
    grouping: Grouping | None = None
    handles: Handles | None = None
