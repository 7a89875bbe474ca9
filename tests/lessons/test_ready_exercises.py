"""Each ready lesson's exercises can be solved, and doing nothing scores nothing."""

from contextlib import suppress
from dataclasses import replace

import pytest
from answers import GOALS, right_answer, written
from support import finished

from mlviz.document import edits
from mlviz.document.exercise import KINDS, Answer
from mlviz.exercises.posing import pose
from mlviz.exercises.variants import variant_of
from mlviz.lessons.decode import read_lesson
from mlviz.lessons.ready import ready_lessons
from mlviz.training.scores import own_metrics, predict_every_row, score
from mlviz.usercode.algorithm import algorithm_of
from mlviz.usercode.templates import starter

LESSONS = [read_lesson(ready.file) for ready in ready_lessons()]
SLIDES = {s.script.exercise.id: s for each in LESSONS for s in each.slides if s.script.exercise}


def of_kind(kind):
    return [id for id, slide in SLIDES.items() if slide.script.exercise.kind == kind]


def test_every_lesson_ends_with_two_or_three_and_every_kind_occurs():
    for lesson in LESSONS:
        has = [slide.script.exercise is not None for slide in lesson.slides]
        assert has == sorted(has)
        assert sum(has) in (2, 3)
    assert all(map(of_kind, KINDS))


@pytest.mark.parametrize("id", SLIDES)
def test_it_can_be_solved_and_so_can_a_students_variant(id):
    for slide in (SLIDES[id], variant_of(SLIDES[id], "s1")[0], variant_of(SLIDES[id], "s2")[0]):
        check = pose(slide).check
        assert check(right_answer(slide)).right
        scored = False
        with suppress(ValueError):
            scored = check(Answer()).right
        assert not scored


@pytest.mark.parametrize("id", of_kind("goal"))
def test_a_goals_solution_names_the_settings_that_meet_it(id):
    script = SLIDES[id].script
    for value in GOALS[script.title].settings.values():
        assert str(value) in script.notes


@pytest.mark.parametrize("id", of_kind("function"))
def test_the_students_function_drives_the_picture(id):
    setup, name = SLIDES[id].captured.setup, SLIDES[id].script.exercise.function
    assert setup.algorithm.program == starter(name)
    solved = algorithm_of(replace(starter(name), source=written(name)))

    def merit(spec):
        run = finished(spec)
        now, algorithm = run.moment(run.last), spec.algorithm
        assert run.ending == "converged"
        if not algorithm.has_test_set:
            return -own_metrics(algorithm, now)["inertia"]
        metrics = score(now.data, predict_every_row(algorithm, now)).metrics
        return metrics.get("accuracy", metrics.get("r2"))

    assert merit(edits.with_edited_code(setup, setup.algorithm, solved).spec) > merit(setup.spec)
