"""A run as a worked solution: what the window shows at each of some steps."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.data.sample import Sample
from mlviz.debugger.source import listing_of
from mlviz.debugger.values import Variable, variables_of
from mlviz.immutable import immutable
from mlviz.maths.notation import latex
from mlviz.maths.working import Worked, Working, work
from mlviz.training.finer import finer_moment, inside_of
from mlviz.training.result import model_of
from mlviz.training.run import END, Journal, Run
from mlviz.training.workings import formulas_of, program_at, with_scratch

MOST_PARTS = 12  # finer steps that are written out for one step


@immutable(eq=False)
class Part:
    title: str
    sentence: str
    working: Working


@immutable(eq=False)
class SolvedStep:
    now: AnyMoment
    own: Part
    finer: tuple[Part, ...]
    left_out: int  # finer steps after those
    code: str
    variables: tuple[Variable, ...]
    model: dict[str, Any]
    conclusion: str  # on the run's last step


def solve(
    journals: tuple[Journal, ...],
    focus: int,
    first: int,
    last: int,
    row: int | None = None,
    labels: Any = None,
    stop: Callable[[], bool] = lambda: False,
) -> Iterator[SolvedStep]:
    """Both ends are included. `row` is an id, and `labels` are the classes as the user gave them.

    Raises ValueError if there is no such step.
    """
    is_race = journals[focus][-1].spec.algorithm.race is not None
    runs = [Run.replaying(journal) for journal in (journals if is_race else [journals[focus]])]
    run = runs[focus * is_race]
    run.reach(END if run.spec.algorithm.program else first, stop)  # for all of its warnings
    if run.last < 0:
        raise ValueError(f"There is nothing to explain. {run.message}")
    if first != END and run.last < first:
        raise ValueError(f"There is no step {first:,}: the run ends at step {run.last:,}.")
    step = min(first, run.last)
    while step <= min(last, run.last) and not stop():
        for each in runs:
            each.reach(step + 1, stop)
        rivals = tuple(each.moment(step) for each in runs if is_race and each.last >= 0)
        with np.errstate(all="ignore"):
            solved = _solved(run, replace(run.moment(step), row=row, rivals=rivals), labels)
        yield solved
        step += 1


def _solved(run: Run, now: AnyMoment, labels: Any) -> SolvedStep:
    algorithm, site = run.spec.algorithm, run.timeline.at_or_before(now.step).site

    def part(moment: AnyMoment) -> Part:
        phase = algorithm.phase(moment.state.phase)
        return Part(phase.title, phase.sentence(moment), work(formulas_of(algorithm, moment)))

    finer, left_out = tuple[Part, ...](), 0
    if any(phase.numbered is not True for phase in algorithm.phases):
        inside = inside_of(run, now.step)
        assert inside is not None
        shown = range(min(len(inside.finer), MOST_PARTS))
        finer = tuple(part(finer_moment(run, now, inside, n)) for n in shown)
        left_out = len(inside.finer) + inside.left_out - len(finer)
    whole = with_scratch(run, now, lambda: False) or now
    if algorithm.program:
        listing, variables = program_at(now.state)
    else:
        listing, variables = listing_of(site), variables_of(whole.state, site, algorithm.meanings)
    return SolvedStep(
        now,
        _without_repeats(part(whole), finer),
        finer,
        left_out,
        listing.block,
        variables,
        model_of(run.spec, now, _class_names(now.data) if labels is None else labels),
        run.message if now.ending else "",
    )


def _without_repeats(whole: Part, finer: tuple[Part, ...]) -> Part:
    def text(formula: Worked) -> tuple[str, ...]:
        return tuple(map(latex, formula.shown))

    said = {text(formula) for part in finer for formula in part.working.formulas}
    rest = tuple(formula for formula in whole.working.formulas if text(formula) not in said)
    return replace(whole, working=replace(whole.working, formulas=rest) if rest else Working())


def _class_names(data: Any) -> Any:
    names = (
        data.points.class_names if isinstance(data, Sample) else getattr(data, "class_names", ())
    )
    return np.array(names, dtype=object)
