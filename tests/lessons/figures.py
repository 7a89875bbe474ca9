"""A slide's numbers as its notes give them, and as a student could change them."""

from dataclasses import replace

from mlviz.resampling.sweep import Sweep
from mlviz.training.run import END, Edit


def accuracy(shown):
    return 100 * shown.metrics["accuracy"]


def tested(shown):
    return 100 * shown.metrics["test_accuracy"]


def changed(shown, **settings):
    """The same run with other settings, at its end."""
    spec = replace(shown.run.spec, params=replace(shown.run.spec.params, **settings))
    return type(shown)((Edit(-1, spec),), END)


def swept(shown, setting):
    """What the Sweep page concludes."""
    sweep = Sweep(shown.run.journal[-1].spec, setting)
    while not sweep.complete:
        sweep = sweep.advanced(lambda: False)
    return sweep.summary()
