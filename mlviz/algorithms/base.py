"""What an algorithm provides. Only `id` and `fit` are needed to run it and step through it."""

from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeAlias

import numpy as np

from mlviz.algorithms.by_shape import draw_by_shape
from mlviz.algorithms.catalogue import CATALOGUE
from mlviz.algorithms.example import BY_HAND, Example
from mlviz.algorithms.moment import D, Moment, P
from mlviz.algorithms.phase import Phase
from mlviz.algorithms.program import Program
from mlviz.algorithms.row_values import RowValue
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats, Ints
from mlviz.data.kinds import Kind
from mlviz.data.shapes import Shape
from mlviz.immutable import immutable
from mlviz.scene.scene import Scene

# Yields the name of each phase. A `fit` returns an Ending's value; None stands for "converged".
Steps: TypeAlias = Generator[str, None, Any]
BUSY = "busy"  # yielded in the middle of a slow step. It is no phase, only a chance to interrupt


class Unsuitable(ValueError):
    """Raised by a `fit` that finds out on the way why it cannot go on with this data."""


@dataclass(frozen=True)
class Streams:
    """Separate, so that changing how one is used leaves the other's draws alone."""

    init: np.random.Generator
    batches: np.random.Generator


@immutable
class Loss:
    """The one number that the tile, the timeline and the sentences follow."""

    name: str  # as in the middle of a sentence
    value: Callable[[Variables], float]
    objective: str  # a sentence that says what the method is after
    log: bool = False  # the timeline draws its logarithm


@immutable
class Estimator:
    """A scikit-learn class by name, such as "svm.SVC", with its arguments."""

    path: str
    arguments: Mapping[str, Any] = field(default_factory=dict)  # a value may be an Estimator


def iterations_within(work: float, each: float, most: int = 10**6) -> int:
    """A `max_iter` that ends a compiled solver, which cannot be interrupted, in a few seconds."""
    return int(min(max(work / each, 1), most))


@immutable
class Race:
    """The window runs every option of one setting at once, each with a rate of its own."""

    setting: str
    rate: str
    suggest_rates: Callable[[Any], dict[str, float]]


@dataclass(frozen=True)
class NoParams:
    pass


@immutable(eq=False, kw_only=True)
class Algorithm(Generic[D, P]):
    id: str
    # The last argument holds the variables of an earlier step to carry on from, or is None.
    fit: Callable[[D, P, Streams, Variables | None], Steps]
    program: Program | None = None  # the user's own code, which a child process runs in its place
    resamples: "Algorithm[Any, Any] | None" = None  # the model that it fits many times

    # What it takes
    kind: Kind = "points"  # unless its `task` setting asks for regression
    params: Callable[..., P] = NoParams  # type: ignore[assignment]
    objection: Callable[[D, P], str] = lambda data, params: ""  # why this data will not do
    working_bytes: Callable[[D], int] = lambda data: 0  # held beside the recorded steps
    most_points: int | None = None  # past this it refuses, and the window offers a sample
    has_test_set: bool = True
    # Where predicting every row is slow: works at it until told to stop, and says if it is done.
    score_ahead: Callable[[Moment[D, P], Callable[[], bool]], bool] | None = None
    # In place of the example's settings, which are slow and rough so that the steps can be seen.
    for_tables: Mapping[str, Any] = field(default_factory=dict)
    has_baseline_levels: bool = False  # how it takes categories natively, in place of whole
    uses_distance: bool = False

    # How it is recorded
    carries_on: bool = False  # `fit` can start from an earlier step after an edit
    # For `mlviz.train`: a quicker way to the same end, with a variable `skipped_steps`.
    unwatched_fit: Callable[[D, P, Streams, Variables | None], Steps] | None = None
    # Working variables, which may be infinite and are stored only if small. Formulas may read
    # them, but pictures and sentences may not.
    scratch: tuple[str, ...] = ()
    # A few cheap numbers to keep for every step, beside the loss.
    track: Callable[[Variables], Mapping[str, float | Floats]] = lambda state: {}

    # How it is explained
    tagline: str = ""
    loss: Loss | Callable[[P], Loss] = Loss("loss", lambda state: vars(state).get("loss", 0), "")
    phases: tuple[Phase, ...] = ()
    other_phase: Callable[[str], Phase] = lambda name: Phase(name, name.capitalize() or "Step")
    draw: Callable[[Moment[D, P]], Scene] = draw_by_shape
    meanings: Mapping[str, str] = field(default_factory=dict)  # of the variables, by name
    # The key of the mark that a variable stands for, unless that is the variable's own name.
    marks: Mapping[str, str] = field(default_factory=dict)
    conclude: Callable[[Moment[D, P]], str] = lambda now: "Finished."  # why the run ended
    example: Example = field(default_factory=lambda: Example(Shape("blobs")))  # never to be loaded
    presets: Mapping[str, Example] = field(default_factory=dict)  # further ones, by title
    race: Race | None = None

    # What it has learned. The first two are the public `model` and `metrics`.
    learned: Callable[[Moment[D, P]], dict[str, Any]] = lambda now: {}
    metrics: Callable[[Moment[D, P]], dict[str, float]] = lambda now: {}
    has_model: Callable[[Moment[D, P]], bool] = lambda now: True  # or else it cannot predict yet
    # For rows in the model's units, texts, or (user, item) pairs.
    predict: Callable[[Moment[D, P], Any], Floats] | None = None
    # The training rows' predictions, where the variables have them without calling `predict`.
    # For data that is not points: every row's.
    fitted: Callable[[Moment[D, P]], Ints | None] = lambda now: None
    # A classifier of points has one of these two. Each gives a row for each class.
    probabilities: Callable[[Moment[D, P], Floats], Floats] | None = None
    decision: Callable[[Moment[D, P], Floats], Floats] | None = None
    # For the data table, beside the predictions and probabilities. It may read scratch variables.
    row_values: Callable[[Moment[D, P]], Iterable[RowValue]] = lambda now: ()
    # The scikit-learn pipeline that does the same on the model's rows; empty if there is none.
    reference: Callable[[D, P], tuple[Estimator, ...]] = lambda data, params: ()

    @property
    def name(self) -> str:
        return CATALOGUE[self.id][0] if self.id in CATALOGUE else self.id

    @property
    def examples(self) -> tuple[Example, ...]:
        """Those that it may open on, best first. The By hand one is too small for that."""
        return self.example, *(e for title, e in self.presets.items() if BY_HAND not in title)

    def kind_with(self, task: str | None) -> Kind:
        return "values" if task == "regression" else self.kind

    def loss_with(self, params: P) -> Loss:
        return self.loss if isinstance(self.loss, Loss) else self.loss(params)

    def phase(self, name: str) -> Phase:
        return self._phases.get(name) or self.other_phase(name)

    @cached_property
    def _phases(self) -> dict[str, Phase]:
        return {each.name: each for each in self.phases}


AnyAlgorithm: TypeAlias = Algorithm[Any, Any]
