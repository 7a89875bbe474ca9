"""Short ways to set runs up."""

import numpy as np

from mlviz.algorithms.registry import find
from mlviz.arrays import Bounds
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.loading import extract_of, sample_photo
from mlviz.data.matrix import SamplePhoto
from mlviz.data.shapes import Shape
from mlviz.training.run import END, Run
from mlviz.training.sampling import Viewport
from mlviz.training.spec import checked_spec

VIEW = Viewport(Bounds(-4, 4, -3, 3), 160, 120)


def example_spec(name, data=None, seed=0, standardize=None, test_share=None, **settings):
    """What the window opens an algorithm or "algorithm/preset" with, short of what is given."""
    name, _, preset = name.partition("/")
    algorithm = find(name)
    example = algorithm.presets[preset] if preset else algorithm.example
    values = {**example.settings, **settings}
    if data is None:
        data = example.data
        if "task" in settings and data.regression != (values["task"] == "regression"):
            data = Shape("moons" if data.regression else "sine", 60)
    if isinstance(data, Shape | Real):
        drawing = Drawing.of(
            extract_of(data) if isinstance(data, Real) else data, example.standardize
        )
        data, standardize = (
            drawing.points,
            drawing.standardize if standardize is None else standardize,
        )
    if isinstance(data, SamplePhoto):
        data = sample_photo()
    test_share = example.test_share if test_share is None else test_share
    return checked_spec(
        algorithm, data, values, seed, bool(standardize), test_share * algorithm.has_test_set
    )


def finished(spec):
    run = Run(spec)
    run.reach(END)
    return run


def states(run):
    return [run.moment(step).state for step in range(run.last + 1)]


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
