"""An exercise that is ready to be answered, and the run that it is about."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

from mlviz.algorithms.moment import AnyMoment
from mlviz.document.exercise import Answer
from mlviz.document.slide import SlideState
from mlviz.immutable import immutable
from mlviz.maths.working import Working
from mlviz.training.run import END, Journal, Run

MOST_SECONDS = 20


class Verdict(NamedTuple):
    right: bool
    words: str  # plain text


@immutable(eq=False)
class Posed:
    task: str  # what to do, in plain text
    check: Callable[[Answer], Verdict]  # raises ValueError if the answer cannot be judged
    solution: str = ""  # in plain text
    step: int = 0  # that is hidden until it is answered
    working: Working | None = None  # with its blank
    reference: str = ""  # the code of a right answer


def run_to(journal: Journal, step: int) -> Run:
    run, deadline = Run.replaying(journal), perf_counter() + MOST_SECONDS
    run.reach(step, lambda: perf_counter() > deadline)
    if run.last < 0:
        raise ValueError(run.message or "The run has no steps.")
    if run.last < step and run.ending is None:
        raise ValueError(f"The run takes more than {MOST_SECONDS} seconds.")
    if run.last < step != END:
        raise ValueError(f"There is no step {step:,}: the run ends at step {run.last:,}.")
    return run


class AtStep:
    """A slide's run in focus, as far as the slide's own step."""

    def __init__(self, state: SlideState) -> None:
        if state.setup.comparing:
            raise ValueError("An exercise is about one run. Close the other panes first.")
        self._row, step = state.view.row, state.view.step
        self.run = run_to(state.journals[state.setup.focus], step)
        self.step = min(step, self.run.last)

    def moment(self, step: int) -> AnyMoment:
        return replace(self.run.moment(step), row=self._row)
