from functools import cache

import pytest

from mlviz.lessons.decode import read_lesson
from mlviz.lessons.ready import ready_lessons
from mlviz.training.run import END, Run
from mlviz.training.scores import is_supervised, own_metrics, predict_every_row, score


@cache
def lesson_named(name):
    (ready,) = (each for each in ready_lessons() if each.file.name.endswith(f"-{name}.mlviz"))
    return read_lesson(ready.file)


class Shown:
    """One run of a slide, at a step."""

    def __init__(self, journal, step):
        self.run, algorithm = Run.replaying(journal), journal[-1].spec.algorithm
        self.run.reach(step)
        self.now = self.run.moment(step)
        self.predictions = predict_every_row(algorithm, self.now)
        scores = score(self.now.data, self.predictions).metrics if is_supervised(algorithm) else {}
        self.metrics = scores | own_metrics(algorithm, self.now)
        self.model, self.scene = algorithm.learned(self.now), algorithm.explain(self.now)


@pytest.fixture
def slide():
    """The runs of a ready lesson's slide, at their end; the pinned one comes last."""

    def runs(lesson, title, step=END):
        (found,) = (each for each in lesson_named(lesson).slides if each.script.title == title)
        pinned = [Shown(found.pin.journal, found.pin.step)] if found.pin else []
        return [Shown(journal, step) for journal in found.journals] + pinned

    return runs
