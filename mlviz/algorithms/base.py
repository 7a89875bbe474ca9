"""What every algorithm provides, and what it is given."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np

from mlviz.algorithms.catalogue import CATALOGUE
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.corpus import Corpus
from mlviz.data.datasets import Real
from mlviz.data.matrix import Matrix, SamplePhoto
from mlviz.data.objective import USUAL_MAP, Objective
from mlviz.data.ratings import Ratings
from mlviz.data.shapes import Shape
from mlviz.scene.scene import Scene

D = TypeVar("D")  # the data: a Sample, Objective, Corpus, Ratings or Matrix
P = TypeVar("P")  # the algorithm's Params
S = TypeVar("S")  # its State, which has a `phase`

# "classes" and "values" are points with a class or a number to predict.
Needs: TypeAlias = Literal[
    "classes", "values", "points", "objective", "texts", "labelled texts", "ratings", "matrix"
]


class Ending(StrEnum):
    CONVERGED = "converged"
    STEP_LIMIT = "step_limit"
    DIVERGED = "diverged"
    UNSUITABLE_DATA = "unsuitable_data"


Steps: TypeAlias = Generator[S, None, Ending]


@dataclass(frozen=True)
class Streams:
    """Separate, so that changing how one is used leaves the other's draws alone."""

    init: np.random.Generator
    batches: np.random.Generator


@dataclass(frozen=True)
class Phase:
    title: str
    detail: bool = False  # passed over by a whole-iteration step
    slow: bool = False  # its movement is the lesson, so it glides for longer


@dataclass(frozen=True, eq=False)
class Moment(Generic[D, P, S]):
    """One step of a run, with what `explain` may know about the rest of it."""

    data: D
    params: P
    state: S
    step: int
    columns: Mapping[str, Floats]  # what `track` recorded, for every step computed so far
    ending: Ending | None = None  # set on a run's last step
    rivals: tuple["Moment[D, P, S]", ...] = ()  # in a race, every racer, this one included
    view: Bounds = USUAL_MAP  # what the canvas shows
    hovered: str = ""  # the key of the tile or unit under the cursor

    def trail(self, name: str) -> Floats:
        return self.columns[name][: self.step + 1]


@dataclass(frozen=True)
class Example:
    """Data and settings that show an algorithm well."""

    data: Shape | Real | Objective | Corpus | Ratings | Matrix | SamplePhoto
    settings: Mapping[str, Any] = field(default_factory=dict)
    speed: float = 4  # steps a second
    inside_first: bool = False
    test_share: float = 0
    standardize: bool | None = None  # None leaves it to the ranges of the data


@dataclass(frozen=True)
class Estimator:
    """A scikit-learn class by name, such as "svm.SVC", with its arguments."""

    path: str
    arguments: Mapping[str, Any] = field(default_factory=dict)  # a value may be an Estimator


def iterations_within(work: float, each: float, most: int = 10**6) -> int:
    """A `max_iter` that ends a compiled solver, which cannot be interrupted, in a few seconds."""
    return int(min(max(work / each, 1), most))


@dataclass(frozen=True)
class Race:
    """The window runs every option of one setting at once, each with a rate of its own."""

    setting: str
    rate: str
    suggest_rates: Callable[[Any], dict[str, float]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Algorithm(Generic[D, P, S]):
    id: str
    tagline: str
    needs: Needs  # unless its `task` setting asks for regression
    params: Callable[..., P]  # the Params class
    phases: Mapping[str, Phase]
    # The last argument is an earlier state to carry on from, or None.
    fit: Callable[[D, P, Streams, S | None], Steps[S]]
    explain: Callable[[Moment[D, P, S]], Scene]
    # Why the run ended, in plain words.
    conclude: Callable[[Moment[D, P, S]], str]
    # A few cheap numbers kept for every step. "curve" is drawn as the timeline.
    track: Callable[[S], Mapping[str, float | Floats]]
    curve_label: str
    curve_is_log: bool = False
    # These two are the public `model` and `metrics`.
    learned: Callable[[Moment[D, P, S]], dict[str, Any]]
    metrics: Callable[[Moment[D, P, S]], dict[str, float]]
    example: Example  # what the window opens it with; never data that has to be loaded
    presets: Mapping[str, Example] = field(default_factory=dict)  # further ones, by title
    # Why this data will not do, if it will not.
    objection: Callable[[D, P], str] = lambda data, params: ""
    # The training rows' predictions, where the state has them without calling `predict`.
    # For data that is not points: every row's, held out or not.
    fitted: Callable[[S], Ints | None] = lambda state: None
    # For rows in the model's units, texts, or (user, item) pairs.
    # None if the method says nothing about new rows.
    predict: Callable[[Moment[D, P, S], Any], Floats] | None = lambda now, X: now.state.predict(X)  # type: ignore[attr-defined]
    # A row of scores for each class, in a classifier whose State has no `probabilities`.
    decision: Callable[[S, Floats], Floats] | None = None
    # The scikit-learn pipeline that does the same on the model's rows; empty if there is none.
    reference: Callable[[D, P], tuple[Estimator, ...]] = lambda data, params: ()
    # Past this many training points it refuses at once, and the window offers a sample.
    most_points: int | None = None
    carries_on: bool = True
    has_test_set: bool = True  # False if held-out points would mean nothing to it
    uses_distance: bool = False
    race: Race | None = None

    @property
    def name(self) -> str:
        return CATALOGUE[self.id][0]

    def needs_with(self, task: str | None) -> Needs:
        return "values" if task == "regression" else self.needs


AnyAlgorithm: TypeAlias = Algorithm[Any, Any, Any]
AnyMoment: TypeAlias = Moment[Any, Any, Any]
