"""What a slide can ask of a student, and what the student gives. `mlviz/exercises` judges it."""

from collections.abc import Mapping
from dataclasses import field
from os import urandom
from typing import Any, ClassVar

from mlviz.data.drawing import Drawing
from mlviz.immutable import immutable
from mlviz.maths.blanks import Blank


def new_id() -> str:
    return urandom(6).hex()


@immutable(kw_only=True)
class Exercise:
    kind: ClassVar[str]
    title: ClassVar[str]
    hides_step: ClassVar[bool] = True  # until it is answered
    id: str = field(default_factory=new_id)  # by which a hand-in's answer finds it


@immutable(kw_only=True)
class WorkItOut(Exercise):
    kind, title = "number", "Work it out"
    blank: Blank
    tolerance: float = 0.01  # a share of the right answer
    with_numbers: bool = True  # or else only the symbols and the key are given


@immutable(kw_only=True)
class MultipleChoice(Exercise):
    kind, title = "choice", "Multiple choice"
    choices: tuple[str, ...]
    right: int | None = None  # None in a student's copy


@immutable(kw_only=True)
class Predict(Exercise):
    kind, title = "place", "Predict"
    mark: str  # its key in the step's scene
    which: int = 0
    tolerance: float = 0.3  # a share of how far it moves


@immutable(kw_only=True)
class Goal(Exercise):
    """The settings that may be changed are those that the slide shows."""

    kind, title, hides_step = "goal", "Reach a goal", False
    metric: str
    target: float
    at_least: bool = True
    most_points: int = 0  # that may be drawn
    # Neither is in a student's copy. The first seeds the fresh points of a ready shape.
    secret: int | None = None
    whole: Drawing | None = None  # any other data, with the rows that the slide holds back


@immutable(kw_only=True)
class WriteFunction(Exercise):
    kind, title, hides_step = "function", "Write the function", False
    function: str


KINDS = {each.kind: each for each in (WorkItOut, MultipleChoice, Predict, Goal, WriteFunction)}


@immutable
class Answer:
    """Each kind of exercise reads its own fields."""

    number: float | None = None
    choice: int | None = None
    place: tuple[float, float] | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    points: tuple[tuple[tuple[float, ...], int], ...] = ()  # each drawn one's row and class
    source: str = ""


@immutable
class Homework:
    """Marks a document as a student's copy."""

    versions: Mapping[str, str]  # a digest of each exercise as it was set, by its id
    student: str = ""
