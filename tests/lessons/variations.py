"""What a student sees after changing a slide's settings."""

from dataclasses import replace

from mlviz.training.run import END, Edit


def having(shown, **settings):
    """The end of a slide's run, with other settings."""
    spec = shown.run.journal[-1].spec
    changed = replace(spec, params=replace(spec.params, **settings))
    return type(shown)((Edit(-1, changed),), END)
