"""Lesson format 2. Once it is released, its fixture is never to be changed or made again."""

import json
from pathlib import Path

from pydantic import BaseModel
from support import trusted
from test_lesson_file import holds, shown

from mlviz.exercises.posing import pose
from mlviz.lessons import schema
from mlviz.lessons.decode import read_lesson
from mlviz.lessons.encode import encode

FILE = Path(__file__).parent / "fixtures" / "version-2.mlviz"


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
