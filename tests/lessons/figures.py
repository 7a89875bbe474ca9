"""A slide's numbers as its notes give them, and as a student could change them."""

import re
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


def best(shown, setting):
    """The value that the slide's sweep picks, and the first figure that it gives for it."""
    sweep = Sweep(shown.setup.model, setting, plan=shown.setup.plan.for_sweep)
    while not sweep.complete:
        sweep = sweep.advanced(lambda: False)
    value, figure = re.search(r"= ([\d.]+): \D*([\d.]*\d)", sweep.summary()).groups()
    return sweep.setting.tidy(float(value)), float(figure)
