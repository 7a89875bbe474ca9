"""Each student's own variant of an exercise's data, which their ID alone decides."""

import unicodedata
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

import numpy as np
from numpy.random import Generator

from mlviz.data.drawing import Drawing
from mlviz.data.kinds import SourcedData
from mlviz.data.matrix import Matrix
from mlviz.data.objective import Objective
from mlviz.data.shapes import Shape
from mlviz.data.sheets import SHEETS
from mlviz.document.exercise import Goal, MultipleChoice, WorkItOut
from mlviz.document.slide import Slide, SlideState
from mlviz.exercises.goals import is_from_shape, refuse_if_met
from mlviz.exercises.posed import Posed
from mlviz.exercises.posing import pose

MOST_TRIES = 20
FEW_ROWS = 30  # are moved. Of more, some are left out
LEFT_OUT = 0.1


def same_id(student: str) -> str:
    """Case and spacing make no other student."""
    return "".join(unicodedata.normalize("NFKC", student).casefold().split())


def variant_of(slide: Slide, student: str) -> tuple[Slide, Posed]:
    """The first in which the exercise can be asked, or else the slide as it is."""
    exercise, (setup, view) = slide.script.exercise, (slide.captured.setup, slide.captured.view)
    assert exercise is not None
    # A typed answer would not follow the data, and held-back rows are those that the slide lacks.
    is_fixed = isinstance(exercise, MultipleChoice) or (
        isinstance(exercise, Goal) and not isinstance(setup.drawing.source, Shape)
    )
    digest = sha256(f"{exercise.id} {same_id(student)}".encode(errors="replace")).digest()
    rng = np.random.default_rng(list(digest))
    usual = pose(slide)
    for _ in range(0 if is_fixed else MOST_TRIES):
        other = replace(setup, sourced=_varied(setup.sourced, view.row, rng), own_data=True)
        state = SlideState(other, replace(view, viewport=None, journals=()))
        with suppress(ValueError):
            variant = Slide(state, slide.script)
            if isinstance(exercise, Goal):  # with a seed that a student's copy has too
                refuse_if_met(variant, replace(exercise, secret=0))
            posed = pose(variant)
            # The teacher's question may name the row or the cluster.
            if posed.task == usual.task or not isinstance(exercise, WorkItOut):
                return variant, posed
    return slide, usual


def _varied(data: SourcedData, row: int | None, rng: Generator) -> SourcedData:
    if isinstance(data, Objective):
        x, y = (data.start + 0.05 * data.bounds.size * rng.uniform(-1, 1, 2)).round(1).tolist()
        return replace(data, start=(x, y))
    if isinstance(data, Matrix) and not data.photo:
        return replace(data, values=_nudged(data.values, rng))
    if isinstance(data, Matrix):
        return replace(data, values=data.values[rng.integers(len(data) // 4 + 1) :])
    if not isinstance(data, Drawing):
        others: SourcedData = SHEETS[type(data)](data).without(_some(len(data), row or 0, rng))
        return others
    points = data.points
    if isinstance(data.source, Shape) and is_from_shape(data):
        source = replace(data.source, seed=int(rng.integers(100, 2**31)))
        fresh = source.points()
        return replace(data, source=source, points=fresh.without(~np.isin(fresh.ids, points.ids)))
    if len(points) <= FEW_ROWS and not (points.categories or points.gaps):
        return replace(data, points=points.edited(_nudged(points.X, rng)))
    worked = int(np.argmax(points.ids == row))
    return replace(data, points=points.without(_some(len(points), worked, rng)))


def _nudged(values: np.ndarray, rng: Generator) -> np.ndarray:
    """Whole numbers stay whole, so that they can still be worked by hand."""
    whole = (values == values.round()).all(axis=0)
    unit = 10.0 ** np.floor(np.log10(np.maximum(np.ptp(values, axis=0), 1e-9) / 4))
    return np.asarray(values + np.where(whole, 1, unit) * rng.integers(-1, 2, values.shape))


def _some(rows: int, kept: int, rng: Generator) -> np.ndarray:
    luck = np.where(np.arange(rows) == kept, np.inf, rng.random(rows))
    return np.isin(np.arange(rows), np.argsort(luck)[: int(np.ceil(LEFT_OUT * rows))])
