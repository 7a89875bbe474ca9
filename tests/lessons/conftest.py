import json
from functools import cache

import pytest
from quotes import Words
from support import trusted

from mlviz.lessons.decode import decode, read_lesson
from mlviz.lessons.ready import ready_lessons
from mlviz.training.run import END, Run
from mlviz.training.scores import is_supervised, own_metrics, predict_every_row, score


def file_named(name):
    (ready,) = (each for each in ready_lessons() if each.file.name.endswith(f"-{name}.mlviz"))
    return ready.file


@cache
def lesson_named(name):
    return trusted(read_lesson(file_named(name)))


class Shown:
    """One run of a slide, at a step."""

    def __init__(self, journal, step, setup=None):
        self.setup = setup
        self.run, algorithm = Run.replaying(journal), journal[-1].spec.algorithm
        self.run.reach(step)
        self.now = self.run.moment(step)
        self.predictions = predict_every_row(algorithm, self.now)
        scores = score(self.now.data, self.predictions).metrics if is_supervised(algorithm) else {}
        self.metrics = scores | own_metrics(algorithm, self.now)
        self.model, self.scene = algorithm.learned(self.now), algorithm.draw(self.now)
        self.sentence = algorithm.phase(self.now.state.phase).sentence(self.now)


def shown(slide, step):
    pin = slide.state.setup.pin
    pinned = [Shown(pin.journal, pin.step)] if pin else []
    return [Shown(journal, step, slide.state.setup) for journal in slide.state.journals] + pinned


@pytest.fixture
def opened():
    """The words of each slide that a test opens. Every figure in them must get checked."""
    words = {}
    yield words
    assert not {title: left for title, each in words.items() if (left := each.unchecked())}


@pytest.fixture
def slide(opened):
    """The runs of a ready lesson's slide, at their end; the pinned one comes last."""

    def runs(lesson, title, step=END):
        (found,) = (each for each in lesson_named(lesson).slides if each.script.title == title)
        opened[title] = opened.pop(title, None) or Words(found)
        return shown(found, step)

    return runs


@pytest.fixture
def says(opened):
    """Of the slide opened last, as in `says("an inertia of {}", run.metrics["inertia"])`."""
    return lambda *claim: [*opened.values()][-1].says(*claim)


@pytest.fixture
def quoted(opened):
    return lambda phrase: [*opened.values()][-1].quoted(phrase)


@pytest.fixture
def reseeded():
    """A slide's runs with another seed: the "data" one of the slider, or the "run" one of R."""

    def runs(lesson, title, which, seed):
        written = json.loads(file_named(lesson).read_bytes())
        (found,) = (each for each in written["slides"] if each["title"] == title)
        seeded = [found["data"]] if which == "data" else [*found["runs"], found.get("pinned", {})]
        for part in seeded:
            part["seed"] = seed
        return shown(decode(json.dumps(written | {"slides": [found]}).encode()).slides[0], END)

    return runs
