"""What every algorithm provides, and what it is given."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np

from mlviz.arrays import Floats, Ints
from mlviz.data.objective import Objective
from mlviz.data.shapes import Shape
from mlviz.scene.scene import Scene

D = TypeVar("D")  # the data: a Sample or an Objective
P = TypeVar("P")  # the algorithm's Params
S = TypeVar("S")  # its State, which has a `phase`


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

    def trail(self, name: str) -> Floats:
        return self.columns[name][: self.step + 1]


@dataclass(frozen=True)
class Example:
    """What the window opens an algorithm with."""

    data: Shape | Objective
    settings: Mapping[str, Any] = field(default_factory=dict)
    speed: float = 4  # steps a second
    inside_first: bool = False


@dataclass(frozen=True)
class Race:
    """The window runs every option of one setting at once, each with a rate of its own."""

    setting: str
    rate: str
    suggest_rates: Callable[[Any], dict[str, float]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Algorithm(Generic[D, P, S]):
    id: str
    name: str
    tagline: str
    needs: Literal["classes", "points", "objective"]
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
    example: Example
    # Why this data will not do, if it will not.
    objection: Callable[[D, P], str] = lambda data, params: ""
    # The training rows' predictions, where the state has them without calling `predict`.
    fitted: Callable[[S], Ints | None] = lambda state: None
    carries_on: bool = True
    uses_distance: bool = False
    race: Race | None = None


AnyAlgorithm: TypeAlias = Algorithm[Any, Any, Any]
AnyMoment: TypeAlias = Moment[Any, Any, Any]
