import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import VIEW, example_spec

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.atomic import replacing, write_text
from mlviz.data.drawing import Drawing
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.document.document import Document
from mlviz.document.setup import setup_of
from mlviz.document.slide import Script, Slide, SlideState, View
from mlviz.lessons.decode import decode, read_lesson
from mlviz.lessons.encode import encode
from mlviz.training.engine import Engine
from mlviz.training.messages import Play, Request, Restart, Seek
from mlviz.training.run import END, Edit

VERSION_1 = Path(__file__).parent / "fixtures" / "released" / "version-1.mlviz"


def slide_of(journal, step=0, script=None):
    data = journal[-1].spec.data
    if isinstance(data, Points):
        data = Drawing(Shape("sine" if data.regression else "moons"), data, False)
    state = SlideState(setup_of((journal[-1].spec,), data), View(step, (journal,)))
    return Slide(state, script or Script())


def reopened(slide):
    text = encode(Document((slide,), has_slides=True))
    lesson = decode(text.encode())
    assert json.loads(encode(lesson)) == json.loads(text)
    return lesson.slides[0]


def shown(slide):
    state = slide.captured
    commands = Restart(state.journals), Seek(state.view.step)
    return Engine().serve(Request(state.setup.specs, VIEW, state.setup.focus, commands))


@pytest.mark.parametrize("name", [name for name, a in ALGORITHMS.items() if not a.race])
def test_every_algorithm_reopens_on_the_same_step(name):
    slide = slide_of((Edit(-1, example_spec(name, seed=2)),), step=5)
    assert shown(reopened(slide)).picture.sentence == shown(slide).picture.sentence


EDITS = {
    "add": lambda s: replace(s, data=s.data.added(np.array([[0.1, 1 / 3]]), 1)),
    "erase": lambda s: replace(s, data=s.data.without(s.data.ids % 17 == len(s.data) % 17)),
    "move": lambda s: replace(s, data=s.data.moved(s.data.ids < 3, np.array([0.3, -0.1]))),
    "setting": lambda s: replace(s, params=replace(s.params, max_iter=s.params.max_iter + 1)),
    "choose a set": lambda s: replace(s, data=s.data.assigned(s.data.ids % 7 == 0, to_test=True)),
    "hold out": lambda s: replace(s, test_share=0.4 - s.test_share),
}


@settings(max_examples=30)
@given(
    st.sampled_from(["svm", "neural-network", "k-means", "logistic-regression"]),
    st.lists(st.tuples(st.integers(0, 3), st.sampled_from(list(EDITS))), min_size=1, max_size=5),
)
def test_edits_made_while_playing_are_made_again(name, edits):
    spec, engine = example_spec(name), Engine()
    engine.serve(Request((spec,), VIEW, commands=(Play(2),), playing=True))
    for steps, edit in edits:
        spec = EDITS[edit](spec)
        frame = engine.serve(
            Request((spec,), VIEW, commands=(Play(steps),) * bool(steps), playing=True)
        )
    again = shown(reopened(slide_of(frame.journals[0], step=frame.step)))
    upto = slice(frame.step + 1)
    assert again.picture.sentence == frame.picture.sentence
    assert np.array_equal(again.progress.curves[0][upto], frame.progress.curves[0][upto])


@given(st.lists(st.tuples(*[st.floats(-1e300, 1e300)] * 2), max_size=6), st.text(), st.text())
def test_any_points_and_words_come_back_exactly(rows, name, notes):
    X = np.reshape(rows, (-1, 2))
    points = Points.of(X, np.arange(len(X)) % 2, (name, "b"), (name,))
    slide = reopened(slide_of((Edit(-1, example_spec("svm", points)),), script=Script(name, notes)))
    assert slide.state.setup.points.X.tobytes() == X.tobytes()
    assert (slide.state.setup.points.class_names[0], slide.script.notes) == (name, notes)


def holds(now, then):
    """A later release may add fields and settings, but must lose none."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def unturned(fields):
    """The SVM's Turn setting has become a camera, and has a test of its own."""
    return {name: value for name, value in fields.items() if name != "turn"}


def test_the_first_format_opens_whole():
    """This file is never to be changed or made again."""
    lesson, saved = read_lesson(VERSION_1), json.loads(VERSION_1.read_bytes(), object_hook=unturned)
    assert holds(json.loads(encode(lesson)), saved | {"version": 2})
    edited, *others = map(shown, lesson.slides)
    assert (edited.step, len(edited.progress.edits)) == (12, 2)
    assert all(frame.picture for frame in others)


def test_the_first_formats_turn_becomes_the_camera_of_the_feature_space():
    saved = json.loads(VERSION_1.read_bytes())
    n, slide = next((n, s) for n, s in enumerate(saved["slides"]) if len(s["runs"]) == 2)
    slide["runs"][1]["settings"].update(lift=True, turn=135)
    slide["controls"] = ["C", "turn"]
    opened = reopened(decode(json.dumps(saved).encode()).slides[n])
    assert opened.state.view.cameras["lifted"].azimuth == 135
    assert opened.script.controls == ("C",)


def damaged(change):
    document = json.loads(encode(Document((slide_of((Edit(-1, example_spec("svm")),), step=END),))))
    change(document, document["slides"][0])
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b"[" * 100_000, "damaged"),
        (damaged(lambda file, slide: None)[:-40], "damaged"),
        (damaged(lambda file, slide: file.update(version=3, novel=1)), "newer mlviz"),
        (damaged(lambda file, slide: slide["runs"][0].update(algorithm="x")), "no algorithm 'x'"),
        (damaged(lambda file, slide: slide["runs"][0]["settings"].update(C=-1)), "C must be"),
        (damaged(lambda file, slide: slide["data"]["points"]["rows"][3].pop()), "2 numbers"),
        (damaged(lambda file, slide: slide["data"]["points"]["ids"].reverse()), "ids must rise"),
        (
            damaged(lambda file, slide: slide.update(data={"kind": "sample", "name": "bowl"})),
            "kind",
        ),
    ],
    ids=range(9),
)
def test_a_damaged_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        decode(content)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_text(path := tmp_path / "a.mlviz", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ValueError, match="No space left"):
        write_text(path, "new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_being_killed_in_the_middle_of_a_write_leaves_the_old_file(tmp_path):
    with replacing(path := tmp_path / "a.mlviz") as draft:
        draft.write_text("old")
    code = (
        "import os, sys, pathlib, mlviz.atomic as a\n"
        "with a.replacing(pathlib.Path(sys.argv[1])) as draft:\n"
        "    draft.write_text('ne'); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", code, path]).returncode == -signal.SIGKILL
    assert path.read_text() == "old"
