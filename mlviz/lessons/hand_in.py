"""Reads a student's ID and answers from a lesson file, and nothing else in it."""

from pathlib import Path

from pydantic import BaseModel

from mlviz.document.exercise import Answer, Homework
from mlviz.lessons import schema
from mlviz.lessons.decode import validated

MOST_BYTES = 200 * 2**20


class _Exercise(BaseModel):
    id: str


class _Slide(BaseModel):
    exercise: _Exercise | None = None
    answer: schema.Answer | None = None


class _HandIn(BaseModel):
    homework: schema.Homework | None = None
    slides: list[_Slide]


def read_hand_in(path: Path) -> tuple[Homework, dict[str, Answer]]:
    """The answers go by their exercises' ids. Raises ValueError with the cause."""
    try:
        if not path.is_file() or path.stat().st_size > MOST_BYTES:
            raise ValueError(f"It is not a file of at most {MOST_BYTES // 2**20} MB.")
        read = validated(path.read_bytes(), _HandIn)
    except OSError as error:
        raise ValueError(f"It cannot be read: {error.strerror or error}.") from None
    if read.homework is None:
        raise ValueError("It is a lesson, but not a student's copy of one.")
    answered = ((s.exercise.id, s.answer) for s in read.slides if s.exercise and s.answer)
    return Homework(**dict(read.homework)), {id: Answer(**dict(each)) for id, each in answered}
