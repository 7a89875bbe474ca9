"""What every ready lesson must do. Each one's claims are checked in a file of its own."""

import re
from pathlib import Path

import pytest
from support import VIEW, trusted

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import settings_of
from mlviz.lessons.decode import decode, read_lesson
from mlviz.lessons.markup import formulas_in
from mlviz.lessons.ready import ready_lessons
from mlviz.training.engine import Engine
from mlviz.training.messages import Request, Restart, Seek
from mlviz.views.typesetting import typeset

READY = ready_lessons()
HERE = Path(__file__).parent


def test_together_they_use_every_algorithm():
    slides = [slide for ready in READY for slide in read_lesson(ready.file).slides]
    used = {spec.algorithm for slide in slides for spec in slide.state.setup.specs}
    assert {each.id for each in used if not each.program} == set(ALGORITHMS)


@pytest.mark.parametrize("ready", READY, ids=lambda ready: ready.file.name)
def test_every_slide_shows_something_and_has_its_claim_checked(ready):
    lesson, claims = (
        trusted(read_lesson(ready.file)),
        "".join(f.read_text("utf-8") for f in HERE.glob("*.py")),
    )
    assert 4 <= sum(not slide.script.exercise for slide in lesson.slides) <= 8
    assert ready.summary
    assert ready.picture.is_file()
    for slide in lesson.slides:
        script, setup = slide.script, slide.state.setup
        settings = settings_of(setup.algorithm.params)
        commands = Restart(slide.state.journals), Seek(slide.state.view.step)
        frame = Engine().serve(Request(setup.specs, VIEW, setup.focus, commands, pin=setup.pin))
        is_to_be_drawn = script.exercise and setup.uses_points and not len(setup.points)
        assert is_to_be_drawn or all(pane.picture for pane in frame.panes), frame.message
        assert script.notes
        assert script.exercise or f'"{script.title}"' in claims  # those have a file too
        assert set(script.controls) <= set(settings)
        assert all(map(typeset, formulas_in(f"{script.question} {script.notes}")))


@pytest.mark.parametrize("ready", READY, ids=lambda ready: ready.file.name)
def test_a_question_keeps_the_data_in_view(ready):
    """The model's panels are empty until the answer is revealed."""
    for slide in read_lesson(ready.file).slides:
        assert not slide.script.question or {"canvas", "data"} & set(slide.state.setup.layout.names)


def test_the_example_in_the_docs_opens():
    page = (HERE.parent.parent / "docs" / "lesson-format.md").read_text("utf-8")
    (slide,) = decode(re.search(r"```json(.*?)```", page, re.DOTALL)[1].encode()).slides
    assert slide.state.setup.spec.params.C == 0.1


def test_the_table_of_chapters_names_every_lesson():
    page = (HERE.parent.parent / "docs" / "teaching.md").read_text("utf-8")
    assert [ready.title for ready in READY if ready.title not in page] == []
