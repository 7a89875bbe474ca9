"""Makes the student's copy of a lesson, and gives it a student's own data."""

import json
from dataclasses import asdict, replace
from hashlib import sha256

import numpy as np

from mlviz.document import edits
from mlviz.document.document import Document
from mlviz.document.exercise import Goal, Homework, MultipleChoice, WriteFunction
from mlviz.document.setup import PaneSetup
from mlviz.document.slide import Script, Slide, SlideState
from mlviz.exercises.variants import same_id, variant_of
from mlviz.lessons.decode import decode
from mlviz.lessons.encode import encode
from mlviz.lessons.encode_data import data_as_json
from mlviz.usercode.algorithm import algorithm_of
from mlviz.usercode.templates import starter

LONGEST_ID = 60


def exercises_in(document: Document) -> dict[str, tuple[int, Slide]]:
    """By id, each with its slide's number."""
    slides = enumerate(document.slides, start=1)
    return {s.script.exercise.id: (n, s) for n, s in slides if s.script.exercise}


def as_saved(document: Document) -> Document:
    """So that an open lesson gives the same versions and variants as its file."""
    return decode(encode(document).encode())


def version_of(slide: Slide) -> str:
    """It changes with whatever would change the right answer to the student's question."""
    state, exercise = slide.captured, _without_answers(slide.script).exercise
    spec, asked = state.setup.spec, vars(exercise) | {"tolerance": None, "target": None}
    run = spec.algorithm.id, asdict(spec.params), spec.seed, spec.standardize, spec.test_share
    about = asked, run, state.view.step, state.view.row, data_as_json(state.setup.sourced)
    text = json.dumps(about, sort_keys=True, default=lambda array: np.round(array, 6).tolist())
    return sha256(text.encode()).hexdigest()[:12]


def student_copy(document: Document) -> Document:
    if document.homework:
        raise ValueError("This is a student's copy already.")
    if not (exercises := exercises_in(as_saved(document))):
        raise ValueError("This lesson has no exercise yet. Add one from the Lesson menu.")
    versions = {id: version_of(slide) for id, (_, slide) in exercises.items()}
    slides = tuple(map(as_set, document.slides))
    return replace(document, slides=slides, current=0, homework=Homework(versions))


def as_set(slide: Slide) -> Slide:
    """With nothing that the teacher has tried out or written down."""
    setup, view, exercise = slide.captured.setup, slide.captured.view, slide.script.exercise
    panes = tuple(PaneSetup(p.algorithm, p.preset).with_params(p.params) for p in setup.panes)
    setup = replace(setup, panes=panes, other_data={})
    if exercise:
        setup, view = replace(setup, pin=None, ink=()), replace(view, sweep=None)
    if isinstance(exercise, WriteFunction) and (written := setup.algorithm).program:
        setup = edits.with_edited_code(setup, written, algorithm_of(starter(exercise.function)))
    return Slide(SlideState(setup, view), _without_answers(slide.script))


def _without_answers(script: Script) -> Script:
    match exercise := script.exercise:
        case MultipleChoice():
            exercise = replace(exercise, right=None)
        case Goal():
            exercise = replace(exercise, secret=None, whole=None)
    return replace(script, notes="", exercise=exercise)


def for_student(document: Document, student: str) -> Document:
    assert document.homework is not None
    if not 0 < len(same_id(student)) <= LONGEST_ID:
        raise ValueError(f"Type your ID, in at most {LONGEST_ID} characters.")
    slides = (variant_of(s, student)[0] if s.script.exercise else s for s in document.slides)
    homework = replace(document.homework, student=" ".join(student.split()))
    return replace(document, slides=tuple(slides), homework=homework)
