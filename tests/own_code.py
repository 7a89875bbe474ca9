"""Short ways to run a user's code."""

import tomllib
from pathlib import Path

from support import VIEW, finished

from mlviz.training.engine import Engine
from mlviz.training.examples import data_of
from mlviz.training.messages import Request
from mlviz.training.spec import checked_spec
from mlviz.usercode.lookup import algorithm_named

STYLES = tomllib.loads((Path(__file__).parent / "fixtures/own-code.toml").read_text("utf-8"))


def changed(style, old, new):
    """One of the implementations with a bug planted in it, and the line of that bug."""
    source = STYLES[style]["source"]
    assert source.count(old) == 1
    return source.replace(old, new), source[: source.index(old)].count("\n") + 1


def saved(folder, source, name="mine.py"):
    (folder / name).write_text(source, encoding="utf-8")
    return folder / name


def spec_of(path, data=None, seed=0, **settings):
    algorithm = algorithm_named(path)
    return checked_spec(algorithm, data or data_of(algorithm.example)[0], settings, seed, False, 0)


def run_of(folder, source, **settings):
    return finished(spec_of(saved(folder, source), **settings))


def frame_of(spec, *commands, **more):
    return Engine().serve(Request((spec,), VIEW, commands=commands, **more))


def variables(run, step):
    return vars(run.moment(step).state)
