"""One slide: what it says, how it was captured, and how it has been changed since."""

from collections.abc import Mapping
from dataclasses import field, replace

from mlviz.data.drawing import Drawing
from mlviz.document.exercise import Answer, Exercise
from mlviz.document.setup import Setup
from mlviz.immutable import immutable
from mlviz.resampling.sweep import Sweep
from mlviz.scene.space import Camera
from mlviz.training.messages import Scoring
from mlviz.training.run import Edit, Journal
from mlviz.training.sampling import Viewport


@immutable
class View:
    """How a setup is being looked at. Changing it is not an edit, and is not undone."""

    step: int = 0  # END for a finished run
    journals: tuple[Journal, ...] = ()  # only where a run was edited while it played
    viewport: Viewport | None = None  # None fits the data
    tab: str = ""  # of the inspector; with none, the one that shows the example best
    speed: float | None = None  # steps a second; None is the example's
    mistakes: bool = False
    scoring: Scoring = field(default_factory=Scoring)
    row: int | None = None  # the id of the row that formulas are worked for
    variables: bool = False  # in place of the formulas
    check: bool = False  # against scikit-learn
    grid: bool = False
    labels: bool = False  # of the points
    sweep: Sweep | None = field(default=None, compare=False)
    cameras: Mapping[str, Camera] = field(default_factory=dict)  # of the 3D panels that were turned


@immutable
class SlideState:
    setup: Setup
    view: View = field(default_factory=View)

    @property
    def journals(self) -> tuple[Journal, ...]:
        """One for each pane or racer."""
        specs, journals = self.setup.specs, self.view.journals
        if tuple(journal[-1].spec for journal in journals) == specs:
            return journals
        return tuple((Edit(-1, spec),) for spec in specs)

    @property
    def sweep(self) -> Sweep | None:
        """Unless something other than the swept setting has changed since."""
        sweep = self.view.sweep
        return sweep if sweep and sweep.describes(self.setup.model, self.setup.plan) else None

    def restarted(self, setup: Setup) -> "SlideState":
        """At the first step. Where the same data is seen the same way, the canvas stays put."""
        viewport = self.view.viewport if _outlook(setup) == _outlook(self.setup) else None
        has_pages = setup.kind == "classes" and not setup.is_resampled
        scoring = Scoring(self.view.scoring.page if has_pages else "errors")
        view = replace(self.view, step=0, journals=(), speed=None, row=None, sweep=None)
        return SlideState(setup, replace(view, viewport=viewport, scoring=scoring, cameras={}))


def _outlook(setup: Setup) -> object:
    data = setup.sourced
    return data.source if isinstance(data, Drawing) else data, setup.uses_distance


@immutable
class Script:
    """What the teacher adds to a slide."""

    title: str = ""
    notes: str = ""  # Markdown, with formulas
    question: str = ""  # asked while the result is hidden
    controls: tuple[str, ...] = ()  # the settings that are shown beside it
    exercise: Exercise | None = None  # it asks the question, and the notes are its solution


@immutable
class Slide:
    captured: SlideState
    script: Script = field(default_factory=Script)
    draft: SlideState | None = None
    answer: Answer | None = None  # only in homework

    @property
    def state(self) -> SlideState:
        return self.draft or self.captured

    @property
    def changed(self) -> bool:
        return self.state.setup != self.captured.setup

    @property
    def retrained(self) -> bool:
        """Its data or settings are no longer those that were captured."""
        return self.state.setup.specs != self.captured.setup.specs

    def at_rest(self) -> "Slide":
        """A slide that was only stepped through or looked at opens again as it was captured."""
        return self if self.changed else replace(self, draft=None)
