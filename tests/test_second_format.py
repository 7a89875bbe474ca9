"""Lesson format 2. Once it is released, its fixture is never to be changed or made again."""

import json
from pathlib import Path

import numpy as np
import pytest
from pencil import by_hand_titles
from pydantic import BaseModel
from support import example_spec, trusted
from test_lesson_file import holds, shown

from mlviz.exercises.posing import pose
from mlviz.lessons import schema
from mlviz.lessons.decode import read_lesson
from mlviz.lessons.encode import encode
from mlviz.maths.blanks import quantities
from mlviz.training.run import Run
from mlviz.training.workings import formulas_of, with_scratch

FILE = Path(__file__).parent / "fixtures" / "version-2.mlviz"
SYMBOLS = json.loads(FILE.with_name("version-2-symbols.json").read_text())


def used_fields(value):
    """Those that have something other than their default."""
    if isinstance(value, BaseModel):
        for name, field in type(value).model_fields.items():
            if getattr(value, name) != field.default:
                owner = next(c for c in type(value).__mro__ if name in c.__annotations__)
                yield owner.__name__, name
            yield from used_fields(getattr(value, name))
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from used_fields(part)


def test_the_fixture_uses_every_field():
    models = (
        c for c in vars(schema).values() if isinstance(c, type) and issubclass(c, schema.Model)
    )
    every = {
        (c.__name__, n)
        for c in models
        for n in c.model_fields
        if n in vars(c).get("__annotations__", ())
    }
    assert every - set(used_fields(schema.Lesson.model_validate_json(FILE.read_bytes()))) == set()


def test_it_opens_whole_and_every_slide_runs():
    lesson, saved = trusted(read_lesson(FILE)), json.loads(FILE.read_bytes())
    for slide in saved["slides"]:
        if slide["data"]["kind"] in ("shape", "dataset", "sample"):
            del slide["data"]  # which is saved in full
    assert holds(json.loads(encode(lesson)), saved)
    for slide in lesson.slides:
        assert shown(slide).picture
        assert slide.script.exercise is None or pose(slide).check


def symbols_to_ask_for(name):
    """In the first steps of the By hand examples, each after its phase."""
    found = set()
    for title in by_hand_titles(name):
        run = Run(example_spec(f"{name}/{title}"))
        run.reach(8)
        for step in range(run.last + 1):
            now = with_scratch(run, run.moment(step), lambda: False)
            with np.errstate(all="ignore"):
                named = quantities(formulas_of(run.spec.algorithm, now))
            found |= {f"{now.state.phase}: {each.blank.symbol}" for each in named}
    return found


@pytest.mark.parametrize("name", SYMBOLS)
def test_a_symbol_that_a_saved_exercise_may_name_is_still_there(name):
    assert set(SYMBOLS[name]) <= symbols_to_ask_for(name)
