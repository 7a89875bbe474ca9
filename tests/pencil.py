"""Checks a step's formulas against what `fit` computed, and their printed arithmetic."""

import re
from dataclasses import replace
from functools import lru_cache

import numpy as np
from arithmetic import Unreadable, evaluate
from support import example_spec, finished

from mlviz.algorithms.example import BY_HAND
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Choice, Flag, settings_of
from mlviz.data.datasets import Real
from mlviz.data.points import Points
from mlviz.maths import Formula
from mlviz.maths.notation import Row, Sign, latex
from mlviz.maths.working import walk
from mlviz.training.finer import finer_moment, inside_of
from mlviz.training.workings import formulas_of, with_scratch


def cases(name):
    """The examples, each option of each setting, and real data with Standardize on and off."""
    algorithm, opening = ALGORITHMS[name], example_spec(name)
    found = {"example": opening, "defaults": replace(opening, params=algorithm.params())}
    found |= {title: example_spec(f"{name}/{title}") for title in algorithm.presets}
    settings = settings_of(algorithm.params)
    for key, setting in settings.items():
        needed = {other: values[0] for other, values in setting.when.items()}
        flags = (True, False) * isinstance(setting, Flag)
        for value in setting.options if isinstance(setting, Choice) else flags:
            found[f"{key}={value}"] = example_spec(name, **needed | {key: value})
    if isinstance(opening.data, Points):
        real = [("diabetes", {})] if opening.data.regression else [("iris", {}), ("wine", {})]
        real += [("diabetes", {"task": "regression"})] * ("task" in settings)
        for data, task in real:
            for standardize in (False, True):
                found[f"{data}, standardize={standardize}"] = example_spec(
                    name, Real(data), standardize=standardize, test_share=0.2, **task
                )
    return {
        title: spec
        for title, spec in found.items()
        if not (title.partition("=")[0] in settings and spec.params == opening.params)
    }


def moments(spec):
    """Each with its site: the first steps, the first and last of each phase, and finer steps."""
    run = finished(spec)
    entries = run.timeline.spread(10**9)
    phases = [entry.state.phase for entry in entries]
    chosen = set(range(min(len(entries), 8)))
    for phase in set(phases):
        places = [n for n, each in enumerate(phases) if each == phase]
        chosen |= {*places[:2], places[len(places) // 2], places[-1]}
    has_finer = any(phase.numbered is not True for phase in spec.algorithm.phases)
    for n in sorted(chosen):
        now = run.moment(entries[n].step)
        if len(now.rows):
            now = replace(now, row=int(now.rows.ids[n % len(now.rows)]))
        if has_finer:
            inside = inside_of(run, now.step)
            for k, record in enumerate(inside.finer[:8]):
                yield finer_moment(run, now, inside, k), record.site
        yield with_scratch(run, now, lambda: False), entries[n].site


@lru_cache(maxsize=1)
def every_moment(name):
    """As (where, spec, moment, site)."""
    return [
        (f"{title}, step {now.step}, {now.state.phase}", spec, now, site)
        for title, spec in cases(name).items()
        for now, site in moments(spec)
    ]


def by_hand_titles(name):
    return [title for title in ALGORITHMS[name].presets if BY_HAND in title]


def disagrees(formula):
    """Beside the relative tolerance, a result that cancels keeps the rounding of its terms."""
    if formula.computed.shape != formula.value.shape:
        return f"has the shape {formula.value.shape}, and the code {formula.computed.shape}"
    sizes = (np.abs(part.value[np.isfinite(part.value)]).max(initial=0) for part in _steps(formula))
    close = np.isclose(formula.value, formula.computed, formula.tolerance, 0)
    close |= np.abs(formula.value - formula.computed) <= 1e-4 * formula.tolerance * max(sizes)
    if close.all():
        return ""
    return f"gives {formula.value[~close][:3]}, and the code {formula.computed[~close][:3]}"


def _steps(formula):
    for part in walk(formula.expr):
        yield part
        if isinstance(part, Formula):
            yield from _steps(part)


def faults(algorithm, now):
    with np.errstate(all="ignore"):
        formulas = [each for each in formulas_of(algorithm, now) if isinstance(each, Formula)]
        checked = [formula for formula in formulas if formula.computed is not None]
        leading = {id(part) for formula in checked for part in _steps(formula)}
        for formula in formulas:
            if formula.computed is None:
                fault = "" if id(formula) in leading else "is compared with nothing"
            else:
                fault = disagrees(formula) or "is too tolerant" * (formula.tolerance > 1e-3)
            if fault:
                yield f"{formula.meaning} {fault}"


def misprint(line):
    """Why a line's arithmetic does not give its printed result. None if it cannot be read."""
    signs = [n for n, part in enumerate(line.parts) if part in (Sign("="), Sign("≈"))]
    if len(signs) < 2:
        return None
    first, last = signs[-2:]
    arithmetic, result = (
        latex(Row(line.parts[first + 1 : last])),
        latex(Row(line.parts[last + 1 :])),
    )
    try:
        got, shown = np.ravel(evaluate(arithmetic)), np.ravel(evaluate(result))
    except Unreadable:
        return None
    except np.linalg.LinAlgError:
        return None if line.parts[last] == Sign("≈") else f"{arithmetic} cannot be evaluated"
    if line.parts[last] == Sign("≈"):
        return "≈"
    # Half a unit of the third figure, and what a calculator leaves of terms that cancel.
    largest = max(map(float, re.findall(r"\d+(?:\.\d+)?", arithmetic)), default=1)
    unit = 10.0 ** (np.floor(np.log10(np.abs(np.where(np.isfinite(shown), shown, 1)) + 1e-300)) - 2)
    if (
        got.shape == shown.shape
        and np.isclose(got, shown, 0, 0.5001 * unit + 1e-12 * largest).all()
    ):
        return ""
    return f"{arithmetic} is {got}, not {result}"
