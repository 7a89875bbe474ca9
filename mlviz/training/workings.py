"""What the Maths & code tab shows of a step."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.variables import Unkept, Variables
from mlviz.data.sample import Sample
from mlviz.debugger.source import Listing, as_it_ran, branches_in, listing_of
from mlviz.debugger.values import (
    RETURNED,
    USUAL_MEANINGS,
    Variable,
    one_by_one,
    variables_named,
    variables_of,
)
from mlviz.immutable import immutable
from mlviz.maths import Formula, Index, Symbol
from mlviz.maths.working import Working, uses_rows, work
from mlviz.scene.panels import Panel
from mlviz.training.finer import Finer, inside_of
from mlviz.training.run import Run
from mlviz.training.watch import watch_panel


@immutable(eq=False)
class Workings:
    objective: str
    working: Working | None  # None while it waits for the step's large variables
    complete: bool  # nothing waits for the step to be run again
    listing: Listing
    variables: tuple[Variable, ...]
    in_helper: bool  # the variables are those of the listing's last function alone
    result: str  # of the line that has just run
    watched: Panel | None
    rows: Index  # that can be picked


def formulas_of(algorithm: AnyAlgorithm, now: AnyMoment) -> list[Symbol]:
    """Under Standardize a row's numbers are not those on the axes, so that is worked first."""
    formulas, data = algorithm.phase(now.state.phase).formulas(now), now.data
    scales_itself = algorithm.program or algorithm.resamples
    if scales_itself or not (isinstance(data, Sample) and data.standardized):
        return formulas
    if now.step and not uses_rows(formulas):
        return formulas
    names, i = data.feature_names, now.rows
    raw = Symbol(r"x^{\text{raw}}", "the row as it is in the table", data.features, i, labels=names)
    mean = Symbol(r"\text{mean}", "each feature's mean", data.scaler.shift, labels=names)
    deviation = Symbol(r"\text{sd}", "its standard deviation", data.scaler.scale, labels=names)
    meaning = "standardized features (z-scores), which all that follows uses"
    return [Formula("x", meaning, (raw - mean) / deviation, data.X, labels=names), *formulas]


def with_scratch(run: Run, now: AnyMoment, stop: Callable[[], bool]) -> AnyMoment | None:
    values = (*vars(now.state).values(), *vars(now.state.before).values())
    if run.spec.algorithm.program or not any(isinstance(value, Unkept) for value in values):
        return now
    inside = inside_of(run, now.step, stop)
    return replace(now, state=inside.record.state) if inside else None


def _without_scratch(algorithm: AnyAlgorithm, now: AnyMoment) -> Working | None:
    """Formulas that read none of the large variables need not wait for them."""
    values, earlier = (
        {name: value for name, value in vars(state).items() if not isinstance(value, Unkept)}
        for state in (now.state, now.state.before)
    )
    stored = replace(now, state=Variables(now.state.phase, values, earlier))
    try:
        return work(formulas_of(algorithm, stored))
    except AttributeError:
        return None


def _result(variables: tuple[Variable, ...], condition: bool | None) -> str:
    if condition is not None:
        return str(condition)
    changed = (each for each in one_by_one(variables) if each.changed)
    return ";  ".join(
        f"{'returns' if each.name == RETURNED else f'{each.name} ='} {each.preview}"
        for each in changed
    )


def _listing(
    run: Run, now: AnyMoment, finer: Finer | None, stop: Callable[[], bool]
) -> Listing | None:
    """A branch that was not taken is not highlighted. None if finding that out must wait."""
    if finer:
        return as_it_ran(finer.record.site, finer.ran)
    if not branches_in(site := run.timeline.at_or_before(now.step).site):
        return listing_of(site)
    inside = inside_of(run, now.step, stop)
    return as_it_ran(site, inside.ran[-1]) if inside else None


def program_at(state: Any) -> tuple[Listing, tuple[Variable, ...]]:
    """At a step or a line of the user's code. The variables that are drawn come first."""
    from mlviz.usercode.listing import listing_at

    names = sorted(vars(state), key=lambda name: name not in state.history.roles)
    return listing_at(state), variables_named(names, state, dict.fromkeys(USUAL_MEANINGS, ""))


def workings_of(
    run: Run, now: AnyMoment, finer: Finer | None, watched: str, stop: Callable[[], bool]
) -> Workings:
    spec, line = run.segment(now.step).spec, finer.line if finer else None
    whole = now if finer else with_scratch(run, now, stop)
    site = finer.record.site if finer else run.timeline.at_or_before(now.step).site
    state, site = (line.state, line.site) if line else ((whole or now).state, site)
    in_helper, listing = line is not None and line.in_helper, None
    if spec.algorithm.program:
        listing, variables = program_at(state)
    else:
        listing = listing_of(site, one_statement=True) if line else _listing(run, now, finer, stop)
        meanings = {} if in_helper else spec.algorithm.meanings
        variables = variables_of(state, site[-1:] if in_helper else site, meanings)
    chosen = next((each for each in one_by_one(variables) if each.name == watched), None)
    return Workings(
        spec.loss.objective,
        work(formulas_of(spec.algorithm, whole))
        if whole
        else _without_scratch(spec.algorithm, now),
        whole is not None and listing is not None,
        listing or listing_of(site),
        variables,
        in_helper,
        _result(variables, finer.condition) if finer and line else "",
        watch_panel(chosen, now, () if in_helper else run.timeline.spread(400)) if chosen else None,
        now.rows,
    )
