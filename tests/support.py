"""Short ways to set runs up."""

import numpy as np

from mlviz.algorithms.registry import find
from mlviz.arrays import Bounds
from mlviz.data.shapes import Shape
from mlviz.training.run import END, Run
from mlviz.training.sampling import Viewport
from mlviz.training.spec import checked_spec

VIEW = Viewport(Bounds(-4, 4, -3, 3), 160, 120)


def example_spec(name, data=None, seed=0, standardize=False, test_share=0.0, **settings):
    """What the window opens the algorithm with, short of what is given here."""
    algorithm = find(name)
    data = algorithm.example.data if data is None else data
    data = data.points() if isinstance(data, Shape) else data
    values = {**algorithm.example.settings, **settings}
    return checked_spec(algorithm, data, values, seed, standardize, test_share)


def finished(spec):
    run = Run(spec)
    run.reach(END)
    return run


def states(run):
    return [run.moment(step).state for step in range(run.last + 1)]


def shape(name, size=150, noise=0.3, seed=0):
    points = Shape(name, size, noise, seed).points()
    return points.X, points.y


def numerical_gradient(function, w, h=1e-6):
    gradient = np.zeros(w.shape)
    for index in np.ndindex(w.shape):
        nudge = np.zeros(w.shape)
        nudge[index] = h
        gradient[index] = (function(w + nudge) - function(w - nudge)) / (2 * h)
    return gradient
