"""A lesson as the window holds it."""

from dataclasses import dataclass, field

from mlviz.data.kinds import SourcedData
from mlviz.training.messages import Pin, Scoring
from mlviz.training.run import Journal
from mlviz.training.sampling import Viewport
from mlviz.training.spec import RunSpec

FORMAT = "mlviz-lesson"
VERSION = 2


@dataclass(frozen=True)
class View:
    viewport: Viewport | None = None  # None fits the data
    tab: str = "inside"
    speed: float | None = None  # steps a second; None is the algorithm's usual speed
    mistakes: bool = False
    scoring: Scoring = field(default_factory=Scoring)
    row: int | None = None  # the id of the row that formulas are worked for


@dataclass(frozen=True)
class Script:
    """What the teacher adds to a slide."""

    title: str = ""
    notes: str = ""  # Markdown, with formulas between dollar signs
    question: str = ""  # asked while the result is hidden
    controls: tuple[str, ...] = ()  # the settings that are shown beside it


@dataclass(frozen=True, eq=False)
class Slide:
    data: SourcedData
    journals: tuple[Journal, ...]  # one for each pane or racer
    focus: int = 0
    step: int = 0  # END for a finished run
    pin: Pin | None = None
    view: View = field(default_factory=View)
    script: Script = field(default_factory=Script)
    draft: "Slide | None" = None  # how it has been changed since it was captured

    @property
    def specs(self) -> tuple[RunSpec, ...]:
        return tuple(journal[-1].spec for journal in self.journals)


@dataclass(frozen=True, eq=False)
class Lesson:
    slides: tuple[Slide, ...]
    title: str = ""
    summary: str = ""
    current: int = 0
    other_data: tuple[SourcedData, ...] = ()  # the user's data of kinds that no slide shows
