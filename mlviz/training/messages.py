"""What the window asks of the engine, and what it gets back. All of it is immutable."""

from dataclasses import dataclass, field
from typing import TypeAlias

from mlviz.algorithms.base import Ending
from mlviz.arrays import Floats
from mlviz.scene.marks import Mark
from mlviz.scene.panels import Panel
from mlviz.scene.scene import Scene
from mlviz.training.reference import Reference
from mlviz.training.sampling import Viewport
from mlviz.training.source import Site
from mlviz.training.spec import RunSpec


@dataclass(frozen=True)
class Seek:
    """Go to a step, over as many requests as it takes."""

    step: int


@dataclass(frozen=True)
class Move:
    steps: int  # negative to go back
    whole: bool = False  # pass over details


@dataclass(frozen=True)
class Play:
    """Go forward this many steps, or as far as the time allows."""

    steps: int


@dataclass(frozen=True)
class Restart:
    """Go to the start, forgetting edits made on the way."""


Command: TypeAlias = Seek | Move | Play | Restart


@dataclass(frozen=True)
class Lens:
    """How the model is scored. None of it changes the training."""

    page: str = "errors"  # or "threshold", or "sweep"
    positive: int | None = None  # the class to detect
    threshold: float | None = None


@dataclass(frozen=True)
class Request:
    specs: tuple[RunSpec, ...]
    view: Viewport
    focus: int = 0  # the run that the sentence, formula and code are about
    commands: tuple[Command, ...] = ()
    playing: bool = False
    seconds: float = 60  # for training
    panels: bool = True
    scores: bool = True
    hurried: bool = False  # the canvas alone; the side follows in a later frame
    hovered: str = ""  # the key of the tile or unit under the cursor
    lens: Lens = field(default_factory=Lens)
    reference: Reference | None = None  # overlaid while it matches the run


@dataclass(frozen=True, eq=False)
class Progress:
    curves: tuple[Floats, ...]  # one for each run, as far as it has been computed
    edits: tuple[int, ...]  # the steps at which a playing run was edited
    complete: bool  # every run has been computed to its end
    may_look_ahead: bool

    @property
    def last(self) -> int:
        return max(0, *(len(curve) - 1 for curve in self.curves))


@dataclass(frozen=True, eq=False)
class Picture:
    """One step, ready to draw."""

    title: str
    scene: Scene
    marks: tuple[Mark, ...]
    stage: tuple[tuple[Panel, ...], ...]
    panels: tuple[Panel, ...]
    score_panels: tuple[Panel, ...]
    figures: tuple[tuple[str, str], ...]
    mistakes: Floats
    site: Site
    fine: bool
    slow: bool  # its movement is the lesson, so it glides for longer
    agreement: str  # with scikit-learn


@dataclass(frozen=True, eq=False)
class Frame:
    request: Request
    step: int
    arrived: bool  # False while a Seek needs more time
    at_end: bool
    progress: Progress
    picture: Picture | None = None
    next_title: str = ""
    ending: Ending | None = None  # the focused run's, once its last step is shown
    message: str = ""  # why it ended, or what went wrong
    remark: str = ""
