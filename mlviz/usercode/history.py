"""What is known of one run of a program as a whole. Each of its steps refers to it."""

import re
from array import array
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mlviz.algorithms.by_shape import Reading, groups_in, read
from mlviz.algorithms.program import Program
from mlviz.algorithms.roles import Option, assign, options_of
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.usercode import consent
from mlviz.usercode.orders import order_for
from mlviz.usercode.plan import Place, plan_of
from mlviz.usercode.processes import Job
from mlviz.usercode.state import Step
from mlviz.usercode.wire import RETURNED

MOST_CURVES = 24
MOST_MOVES = 2000  # of the centroids, that are kept for their trails
_runs = count()


class Finding(NamedTuple):
    """A likely bug."""

    step: int
    place: Place | None
    text: str


class Series(NamedTuple):
    steps: "array[int]"
    values: "array[float]"


def corrections(text: str) -> dict[str, str]:
    """The setting `drawn_as` has a line such as "mu=centroids" for each."""
    return {name: role for name, _, role in (line.rpartition("=") for line in text.splitlines())}


class History:
    def __init__(self, program: Program, params: Any, data: Sample, seed: int) -> None:
        self.program, self.plan, self.params, self.data = program, plan_of(program), params, data
        self.groups = groups_in(data, hasattr(params, "task"))
        self.chosen = corrections(params.drawn_as)
        self.numbers: dict[str, Series] = {}
        self.moves: list[tuple[int, Floats]] = []  # each step at which the centroids moved
        self.roles: dict[str, str] = {}  # of every variable that has been drawn
        self.findings: dict[object, Finding] = {}  # the first of each kind
        self.loss_name = self.conclusion = self.predict_failure = ""
        self.failed_at: Place | None = None
        self.built_in: dict[int, Floats] = {}  # the compared method's model, by step
        self.verdict = ""  # of that comparison
        self.replayed: tuple[int, Any] | None = None  # the lines of one step
        self.predictor: tuple[Step, Any] | None = None  # of one step
        self._order = order_for(program, params, data, seed) | {"run": next(_runs)}
        code = self.plan.code
        self._bias_last = bool(re.search(r"\[:-1\]|\+ \[1(\.0)?\]", code)) and "[1:]" not in code

    def job(self, **changes: Any) -> Job:
        """The only way that code comes to run."""
        if consent.is_lacking(self.program):
            raise ValueError(consent.LACKING)
        return Job(self._order | changes)

    def options(self, values: Mapping[str, Any]) -> list[Option]:
        return options_of(values, self.data.X, self.data.y, self.groups)

    def read(self, values: Mapping[str, Any]) -> Reading:
        preferred = self.plan.results.union(name for name in values if name[:5] == "self.")
        roles = assign(self.options(values), self.groups, self.chosen, preferred)
        return read(values, self.data, roles, self._bias_last)

    def add_numbers(self, step: Step, values: Mapping[str, Any]) -> None:
        for name, value in self.numbers_in(values):
            if name in self.numbers or len(self.numbers) < MOST_CURVES:
                series = self.numbers.setdefault(name, Series(array("q"), array("d")))
                series.steps.append(step.number)
                series.values.append(value)

    def add_reading(self, step: Step) -> None:
        reading, moves = step.reading, self.moves
        self.roles |= {option.name: role for role, option in reading.roles.items()}
        self.roles |= dict.fromkeys(reading.weights.names if reading.weights else (), "boundary")
        if (centroids := reading.centroids) is None or len(moves) >= MOST_MOVES:
            return
        if not moves or moves[-1][1].tobytes() != centroids.tobytes():
            moves.append((step.number, centroids))

    def numbers_in(self, values: Mapping[str, Any]) -> Iterator[tuple[str, float]]:
        for name, value in values.items():
            if type(value) is np.ndarray and value.size == 1:
                value = value.item()
            if type(value) in (int, float) and name not in self.plan.counters and name != RETURNED:
                yield name, value if type(value) is float or abs(value) < 1e300 else np.inf

    def changing_numbers(self) -> list[str]:
        """But for those that only count, repeat another, or are of the model or of inner work."""
        found = []
        for name, series in self.numbers.items():
            values = np.array(series.values)
            changes = np.diff(values[np.isfinite(values)])
            passed_over = name in self.roles or name in self.plan.inner_variables
            passed_over |= self.plan.stepping == "call"
            passed_over |= bool(re.search("prev|old|last|before", name))
            if changes.any() and not (np.isin(changes, (0, 1)).all() or passed_over):
                found.append(name)
        return sorted(found, key=lambda name: name != self.loss_name)

    @property
    def drawn(self) -> dict[str, str]:
        curves = (name for name in self.changing_numbers() if name not in self.chosen)
        public = ("centroids", "colours", "boundary")
        found = {name: role for name, role in self.roles.items() if role in public}
        return found | dict.fromkeys(curves, "curve")

    @property
    def marked_lines(self) -> tuple[int, ...]:
        """Of the main file."""
        places = self.failed_at, *(finding.place for finding in self.findings.values())
        return tuple(place[1] for place in places if place and not place[0])

    def said(self, finding: Finding) -> str:
        where = self.plan.where(finding.place).capitalize() if finding.place else ""
        return f"{where}: {finding.text}" if where else finding.text
