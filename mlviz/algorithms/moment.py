"""One step of a run, as its picture, sentence and formulas see it."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar, cast

import numpy as np

from mlviz.algorithms.variables import Variables
from mlviz.arrays import Bounds, Floats
from mlviz.data.objective import USUAL_MAP
from mlviz.data.prepared import Prepared
from mlviz.immutable import immutable
from mlviz.maths import Index
from mlviz.maths.code import Code
from mlviz.scene.words import change

D = TypeVar("D")  # the Prepared data: a Sample, Objective, Corpus, Ratings or Matrix
P = TypeVar("P")  # the algorithm's Params


class Ending(StrEnum):
    CONVERGED = "converged"
    STEP_LIMIT = "step_limit"
    DIVERGED = "diverged"
    UNSUITABLE_DATA = "unsuitable_data"
    ERROR = "error"  # in the user's own code


@immutable(eq=False)
class Moment(Generic[D, P]):
    data: D
    params: P
    state: Variables
    step: int  # for a finer step, the numbered one that it is inside
    columns: Mapping[str, Floats]  # "loss" and what `track` recorded, for every step so far
    loss_name: str = "loss"
    ending: Ending | None = None  # set on a run's last step
    rivals: tuple["Moment[D, P]", ...] = ()  # in a race, every racer, this one included
    view: Bounds = USUAL_MAP  # what the canvas shows
    hovered: str = ""  # the key of the tile or unit under the cursor
    row: int | None = None  # the id of the point, document, user or matrix row that was picked

    def trail(self, name: str) -> Floats:
        return self.columns[name][: self.step + 1]

    @property
    def loss(self) -> float:
        return float(self.columns["loss"][self.step])

    def loss_change(self, since: int | None = None) -> str:
        """Such as "The inertia falls from 2 to 1.5", since the step before or an earlier one."""
        before = self.columns["loss"][max(self.step - 1, 0) if since is None else since]
        return f"The {self.loss_name} {change(before, self.loss)}"

    @property
    def code(self) -> Code:
        """The variables for a formula, as in `now.code.w` or `now.code.before.w`."""
        return Code(self.state)

    @cached_property
    def rows(self) -> Index:
        """Over the training points, or all documents, users or rows of a matrix."""
        data = cast(Prepared, self.data)
        ids, numbers = data.worked()
        # Comparing with None would make a Python object of every id.
        chosen = int(np.argmax(ids == self.row)) if len(ids) and self.row is not None else 0
        return Index("i", data.worked_noun, numbers, chosen, ids=ids)


AnyMoment: TypeAlias = Moment[Any, Any]
