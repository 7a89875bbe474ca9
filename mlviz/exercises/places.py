"""Predict: where something will move to in a step, or which point the step will pick."""

from collections.abc import Iterator

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.arrays import Bounds, Floats
from mlviz.data.objective import Objective
from mlviz.document.exercise import Answer, Predict
from mlviz.document.slide import SlideState
from mlviz.exercises.posed import AtStep, Posed, Verdict
from mlviz.immutable import immutable
from mlviz.scene.marks import Dots
from mlviz.scene.words import place

MOST_DOTS = 10  # in a mark whose dots can be told apart
LEAST_MOVE = 0.06  # of the data's extent. No hand could click a shorter one


@immutable(eq=False)
class Target:
    mark: str
    which: int
    name: str
    xy: Floats
    start: Floats | None  # where it moves from; None if it picks one of the data's points
    others: Floats  # the points that are picked with it, which are as right


def _dots(at: AtStep, step: int) -> dict[str, Dots]:
    with np.errstate(all="ignore"):
        marks = at.run.spec.algorithm.draw(at.moment(step)).marks
    return {m.key: m for m in marks if isinstance(m, Dots) and 0 < len(m.xy) <= MOST_DOTS}


def _extent(at: AtStep, now: AnyMoment) -> Floats:
    """Along each axis, as the canvas scales them."""
    is_map = isinstance(now.data, Objective)
    size = (now.data.bounds if is_map else Bounds.around(now.data.points.xy)).size
    return np.full(2, size.max()) if is_map or at.run.spec.algorithm.uses_distance else size


def targets(at: AtStep) -> Iterator[Target]:
    now = at.moment(at.step)
    if not at.step or not (hasattr(now.data, "points") or isinstance(now.data, Objective)):
        return
    before, extent = _dots(at, at.step - 1), _extent(at, now)
    rows = now.data.points.xy if hasattr(now.data, "points") else np.zeros((0, 2))
    for key, dots in _dots(at, at.step).items():
        earlier = before[key].xy if key in before else np.zeros((0, 2))
        name = dots.legend * (not any(map(str.isdigit, dots.legend)))  # "row 3" would tell
        fresh = np.array([xy for xy in dots.xy if not _is_among(xy, earlier)])
        moves = len(earlier) == len(dots.xy) and dots.glyph in ("centre", "ball")
        if len(fresh) and not moves and all(_is_among(xy, rows) for xy in dots.xy):
            yield Target(key, 0, name, fresh[0], None, fresh)
            continue
        for n, (start, xy) in enumerate(zip(earlier, dots.xy, strict=False)):
            if np.linalg.norm((xy - start) / extent) >= LEAST_MOVE:
                yield Target(key, n, name, xy, start, xy[None])


def _is_among(xy: Floats, others: Floats) -> bool:
    return bool(np.isclose(others, xy, rtol=1e-9, atol=1e-12).all(axis=1).any())


def task_of(target: Target) -> str:
    if target.start is None:
        does = f"marks as “{target.name}”" if target.name else "picks"
        return f"Click the point that the next step {does}."
    what = f"the {target.name}" if target.name.isalpha() else "the mark"
    return f"Click where the next step moves {what} at {place(target.start)}."


def pose_place(exercise: Predict, state: SlideState) -> Posed:
    at, wanted = AtStep(state), (exercise.mark, exercise.which)
    target = next((each for each in targets(at) if (each.mark, each.which) == wanted), None)
    if target is None:
        raise ValueError("In this step, what is asked about neither moves nor picks a point.")
    now = at.moment(at.step)
    extent = _extent(at, now)

    def check(answer: Answer) -> Verdict:
        if answer.place is None:
            raise ValueError("No place was given.")
        if target.start is None:
            rows = now.data.points.xy
            nearest = rows[np.hypot(*((rows - answer.place) / extent).T).argmin()]
            right = _is_among(nearest, target.others)
            return Verdict(right, f"{'Right: it is' if right else 'It is not'} {place(nearest)}.")
        miss, move = (np.hypot(*((target.xy - xy) / extent)) for xy in (answer.place, target.start))
        if miss <= exercise.tolerance * move:
            return Verdict(True, f"Right: it goes to {place(target.xy)}.")
        advice = "That is the right way, but" if miss < move else "That is the wrong way:"
        return Verdict(False, f"{advice} it does not go to {place(answer.place)}.")

    solution = f"It is {' or '.join(map(place, target.others))}."
    return Posed(task_of(target), check, solution, at.step)
