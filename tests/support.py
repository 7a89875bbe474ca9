"""Short ways to set runs up."""

from dataclasses import fields, is_dataclass, replace

import numpy as np

from mlviz.algorithms.registry import find
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Bounds
from mlviz.data.kinds import kind_of
from mlviz.data.shapes import Shape
from mlviz.training.examples import data_of
from mlviz.training.run import END, Run
from mlviz.training.sampling import Viewport
from mlviz.training.spec import checked_spec
from mlviz.training.workings import formulas_of
from mlviz.usercode import consent

VIEW = Viewport(Bounds(-4, 4, -3, 3), 160, 120)


def example_spec(name, data=None, seed=0, standardize=None, test_share=None, **settings):
    """What the window opens an algorithm or "algorithm/preset" with, short of what is given."""
    name, _, preset = name.partition("/")
    algorithm = find(name)
    example = algorithm.presets[preset] if preset else algorithm.example
    values = {**example.settings, **settings}
    if data is None:
        data = example.data
        if "task" in settings and (kind_of(data) == "values") != (values["task"] == "regression"):
            data = Shape("moons" if kind_of(data) == "values" else "sine", 60)
    data, standardized = data_of(replace(example, data=data))
    standardize = standardized if standardize is None else standardize
    test_share = example.test_share if test_share is None else test_share
    return checked_spec(
        algorithm, data, values, seed, bool(standardize), test_share * algorithm.has_test_set
    )


def trusted(lesson):
    for program in lesson.programs:
        consent.give(program)
    return lesson


def finished(spec):
    run = Run(spec)
    run.reach(END)
    return run


def states(run):
    return [run.moment(step).state for step in range(run.last + 1)]


def leaves(value):
    """Every array, number and string inside a state or a picture."""
    if isinstance(value, Variables):
        yield from leaves(list(vars(value).values()))
    elif is_dataclass(value) and not isinstance(value, type):
        for field in fields(value):
            yield from leaves(getattr(value, field.name))
    elif isinstance(value, tuple | list):
        for part in value:
            yield from leaves(part)
    elif isinstance(value, np.ndarray | float | int | str):
        yield value


def worked(example, step, row=None, **settings):
    """The value of each of a step's formulas, by its meaning, for the row with that id."""
    run = Run(example_spec(example, **settings))
    run.reach(step)
    formulas = formulas_of(run.spec.algorithm, replace(run.moment(step), row=row))
    return {each.meaning: each.value[tuple(i.chosen for i in each.over)] for each in formulas}


def shape(name, size=150, noise=0.3, seed=0):
    points = Shape(name, size, noise, seed).points()
    return points.features, points.truth


def numerical_gradient(function, w, h=1e-6):
    gradient = np.zeros(w.shape)
    for index in np.ndindex(w.shape):
        nudge = np.zeros(w.shape)
        nudge[index] = h
        gradient[index] = (function(w + nudge) - function(w - nudge)) / (2 * h)
    return gradient
