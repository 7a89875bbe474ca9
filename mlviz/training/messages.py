"""What the window asks of the engine, and what it gets back. All of it is immutable."""

from dataclasses import field
from typing import TypeAlias

from mlviz.algorithms.moment import Ending
from mlviz.arrays import Floats
from mlviz.immutable import immutable
from mlviz.scene.marks import Mark
from mlviz.scene.panels import Panel
from mlviz.scene.scene import Scene
from mlviz.training.reference import Reference
from mlviz.training.row_table import RowTable
from mlviz.training.run import Journal
from mlviz.training.sampling import Viewport
from mlviz.training.spec import RunSpec
from mlviz.training.workings import Workings

MOST_PANES = 4
MODEL = "model"  # on the stage, whichever panel the Inside tab has first


@immutable
class Seek:
    """Go to a step, over as many requests as it takes."""

    step: int


@immutable
class Move:
    steps: int  # negative to go back
    whole: bool = False  # pass over details


@immutable
class Play:
    """Go forward this many steps, or as far as the time allows."""

    steps: int


@immutable
class Restart:
    """Go to the start, forgetting edits made on the way, or taking on those of saved runs."""

    journals: tuple[Journal, ...] = ()


@immutable
class Into:
    """Go a level finer: to the parts of this step, their lines, or the helpers of a line."""


@immutable
class Out:
    pass


Command: TypeAlias = Seek | Move | Play | Restart | Into | Out


@immutable
class Pointed:
    """A variable or a symbol under the cursor."""

    name: str = ""  # in the code
    row: int | None = None  # the id of the one row that it is about
    part: tuple[int, int] | None = None  # which one of how many, as with one centroid


@immutable
class Pin:
    """A step of a run whose boundary and curve stay in view."""

    journal: Journal
    step: int


@immutable
class Scoring:
    """How the model is scored. None of it changes the training."""

    page: str = "errors"  # or "threshold", "sweep", or "all" for the panels of the first two
    positive: int | None = None  # the class to detect
    threshold: float | None = None


@immutable
class Request:
    specs: tuple[RunSpec, ...]
    view: Viewport
    focus: int = 0  # the run that the sentence, formula and code are about
    commands: tuple[Command, ...] = ()
    playing: bool = False
    seconds: float = 60  # for training
    panels: bool = True
    scores: bool = True
    workings: bool = True
    workings_staged: bool = False  # so they are made even in a hurry
    table: bool = False  # each row's own values
    table_staged: bool = False
    row: int | None = None  # the id of the row that formulas are worked for
    pointed: Pointed = field(default_factory=Pointed)
    watched: str = ""  # the variable that is shown large
    staged: tuple[str, ...] = ()  # keys of the Inside and score panels that are on the stage
    listing: bool = False  # every such panel is made, to be chosen from
    hurried: bool = False  # the canvas alone; the side follows in a later frame
    hovered: str = ""  # the key of the tile or unit under the cursor
    scoring: Scoring = field(default_factory=Scoring)
    reference: Reference | None = None  # overlaid while it matches the run
    pin: Pin | None = None

    @property
    def comparing(self) -> bool:
        """Several runs have a pane each, unless they race in one."""
        return len(self.specs) > 1 and self.specs[0].algorithm.race is None


@immutable(eq=False)
class Progress:
    curves: tuple[Floats, ...]  # one for each run, as far as it has been computed
    edits: tuple[int, ...]  # the steps at which a playing run was edited
    complete: bool  # every run has been computed to its end
    may_look_ahead: bool
    quantities: tuple[str, ...] = ()  # what each curve shows
    pinned: Floats | None = None

    @property
    def last(self) -> int:
        return max(0, *(len(curve) - 1 for curve in self.curves))


@immutable(eq=False)
class Picture:
    """One step, ready to draw."""

    title: str
    sentence: str
    scene: Scene
    marks: tuple[Mark, ...]
    columns: tuple[tuple[Panel, ...], ...]
    panels: tuple[Panel, ...]
    score_panels: tuple[Panel, ...]
    staged: tuple[Panel, ...]  # those that were asked for, but for the score panels
    figures: tuple[tuple[str, str], ...]
    mistakes: Floats
    workings: Workings | None
    fine: bool
    slow: bool  # its movement is the lesson, so it glides for longer
    agreement: str  # with scikit-learn
    metrics: dict[str, float]
    table: RowTable | None = None


@immutable(eq=False)
class Pane:
    """What one canvas shows."""

    picture: Picture | None = None
    ending: Ending | None = None  # set once the run's last step is shown
    message: str = ""  # why it ended, or what went wrong
    remark: str = ""
    step: int = 0
    journal: Journal = ()
    heading: str = "Nothing to train"  # in place of a picture's title
    marked_lines: tuple[int, ...] = ()  # of the user's code, that have a warning or an error


@immutable(eq=False)
class Frame:
    request: Request
    step: int  # in a comparison, the iteration
    arrived: bool  # False while a Seek needs more time
    at_end: bool
    progress: Progress
    panes: tuple[Pane, ...]
    next_title: str = ""
    journals: tuple[Journal, ...] = ()  # of every run
    finer: str = ""  # where inside the step it is, such as "line 2 of 4"
    opens: bool = False  # Step into leads somewhere

    @property
    def focused(self) -> Pane:
        return self.panes[self.request.focus if self.request.comparing else 0]

    @property
    def picture(self) -> Picture | None:
        return self.focused.picture

    @property
    def ending(self) -> Ending | None:
        return self.focused.ending

    @property
    def message(self) -> str:
        return self.focused.message
