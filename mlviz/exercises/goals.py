"""Reach a goal: the student's settings and points are judged on data that they have not seen."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlviz.algorithms.settings import settings_of
from mlviz.arrays import Floats
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.gaps import filled
from mlviz.data.points import Points
from mlviz.data.sample import rows_for_testing
from mlviz.data.shapes import Shape
from mlviz.document import edits
from mlviz.document.exercise import Answer, Goal
from mlviz.document.setup import Setup
from mlviz.document.slide import Slide
from mlviz.exercises.posed import Posed, Verdict, run_to
from mlviz.scene.words import count, number, percent
from mlviz.training.run import END, Edit
from mlviz.training.scores import predict, predict_every_row

FRESH_POINTS = 2000
HELD_BACK = 1 / 3
FEWEST_ROWS = 30  # from which some can be held back
REPEATS = 3  # of a clustering that cannot predict, and so is run on fresh samples


class Metric(NamedTuple):
    name: str
    kind: str  # of the task
    function: str  # in sklearn.metrics
    words: Callable[[float], str] = number


METRICS = {
    "accuracy": Metric("accuracy", "classes", "accuracy_score", percent),
    "balanced_accuracy": Metric("balanced accuracy", "classes", "balanced_accuracy_score", percent),
    "r2": Metric("R²", "values", "r2_score"),
    "rmse": Metric("RMSE", "values", "root_mean_squared_error"),
    "ari": Metric("adjusted Rand index", "points", "adjusted_rand_score"),
}


def metrics_for(setup: Setup) -> list[str]:
    """A clustering is compared with the classes of the points."""
    return [key for key, each in METRICS.items() if each.kind == setup.kind]


def is_from_shape(drawing: Drawing) -> bool:
    """Some or all of its points may have been erased."""
    if not isinstance(drawing.source, Shape):
        return False
    made, points = drawing.source.points(), drawing.points
    if points.next_id != made.next_id:
        return False
    return np.allclose(points.X, made.X[points.ids]) and (points.y == made.y[points.ids]).all()


def holding_back(goal: Goal, setup: Setup) -> tuple[Goal, Setup]:
    """Gives the goal what it will be judged on."""
    drawing, secret = setup.drawing, goal.secret or secrets.randbelow(2**31) + 100
    if is_from_shape(drawing):
        return replace(goal, secret=secret, whole=None), setup
    if len(points := drawing.points) < FEWEST_ROWS:
        raise ValueError(
            f"A goal is judged on unseen data, so it needs a ready shape or {FEWEST_ROWS} rows."
        )
    hidden = rows_for_testing(points.ids, HELD_BACK, secret)
    kept, source = points.without(hidden), drawing.source
    name = source.name if isinstance(source, Extract) else ""
    shown = replace(drawing, source=Extract(name, kept, kept.plane.axes), points=kept)
    return replace(goal, secret=secret, whole=drawing), edits.with_data(setup, shown)


def answer_on(slide: Slide) -> Answer:
    """What has been changed on the slide. Raises ValueError if that is against its rules."""
    start, now, allowed = slide.captured.setup, slide.state.setup, slide.script.controls
    old, new, reset = (
        start.drawing.points,
        now.drawing.points,
        "Undo that (Ctrl+Z), or press Reset.",
    )
    if now.comparing or now.algorithm is not start.algorithm or now.kind != start.kind:
        raise ValueError(f"The goal is for {start.algorithm.name} alone. {reset}")
    if replace(now.model, params=start.model.params, data=start.model.data) != start.model:
        raise ValueError(f"The seed, the test set and Standardize must stay. {reset}")
    kept = new.X[: len(old)], new.y[: len(old)], new.test_ids
    if not all(map(np.array_equal, kept, (old.X, old.y, old.test_ids))):
        raise ValueError(f"The given points must stay as they are. {reset}")
    changed = {name: value for name, value in now.values.items() if value != start.values[name]}
    if other := next((name for name in changed if name not in allowed), None):
        label = " ".join(settings_of(start.algorithm.params)[other].label.split())
        raise ValueError(f"{label or other} is not a setting that may be changed. {reset}")
    drawn = zip(map(tuple, new.X[len(old) :].tolist()), new.y[len(old) :].tolist(), strict=True)
    answer = Answer(settings=changed, points=tuple(drawn))
    try:
        _applied(slide, answer)
    except ValueError as error:
        raise ValueError(f"{error} {reset}") from None
    return answer


def _applied(slide: Slide, answer: Answer) -> Setup:
    setup, goal = slide.captured.setup, slide.script.exercise
    assert isinstance(goal, Goal)
    if len(answer.points) > goal.most_points:
        most = f"At most {count(goal.most_points, 'point')}" if goal.most_points else "No point"
        raise ValueError(f"{most} may be drawn, and the answer has {len(answer.points):,}.")
    if other := answer.settings.keys() - (setup.values.keys() & set(slide.script.controls)):
        raise ValueError(f"{min(other)[:40]} is not a setting that may be changed.")
    points = setup.drawing.points
    for values, label in answer.points:
        if len(values) != points.X.shape[1] or label >= len(points.class_names):
            raise ValueError("A drawn point does not fit the data.")
        points = points.with_rows(np.array([values]), label)
    changed = edits.with_values(edits.with_points(setup, points), answer.settings)
    if changed.kind != setup.kind:
        raise ValueError("The task may not be changed.")
    return changed


def _unseen(goal: Goal, setup: Setup, size: int, repeat: int = 0) -> Points:
    if goal.whole is not None:
        whole = goal.whole.points
        held = whole.without(np.isin(whole.ids, setup.drawing.points.ids))
        return filled(held, np.zeros(len(held), dtype=bool)) if held.gaps else held
    if goal.secret is None or not isinstance(source := setup.drawing.source, Shape):
        raise ValueError("The data that this goal is judged on is not in this file.")
    return replace(source, size=size, seed=goal.secret + repeat).points()


def _scored(goal: Goal, truth: Floats, predictions: Any) -> float:
    from sklearn import metrics

    if np.shape(predictions) != truth.shape or (goal.metric == "ari" and not np.ptp(truth)):
        raise ValueError("A goal needs predictions, and classes or values to compare them with.")
    if not np.isfinite(predictions).all():
        raise ValueError("The model's predictions are too large to score.")
    return float(getattr(metrics, METRICS[goal.metric].function)(truth, predictions))


def judged_value(slide: Slide, answer: Answer) -> float:
    goal, start, spec = slide.script.exercise, slide.captured.setup, _applied(slide, answer).model
    assert isinstance(goal, Goal)
    if goal.metric not in metrics_for(start):
        raise ValueError(f"{start.algorithm.name} has no {METRICS[goal.metric].name}.")
    if spec.algorithm.predict is not None:
        run, unseen = run_to((Edit(-1, spec),), END), _unseen(goal, start, FRESH_POINTS)
        now = run.moment(run.last)
        with np.errstate(all="ignore"):
            found = predict(spec.algorithm, now, now.data.scaler.to_model(unseen.features))
        return _scored(goal, unseen.truth, found)
    values = []
    for repeat in range(1 if goal.whole else REPEATS):
        points = unseen = _unseen(goal, start, max(len(start.points), 2), repeat)
        for row, label in answer.points:
            points = points.with_rows(np.array([row]), label)
        run = run_to((Edit(-1, replace(spec, data=points)),), END)
        found = predict_every_row(spec.algorithm, run.moment(run.last))[: len(unseen)]
        values.append(_scored(goal, unseen.truth, found))
    return float(np.mean(values))


def is_met(goal: Goal, value: float) -> bool:
    return value >= goal.target if goal.at_least else value <= goal.target


def refuse_if_met(slide: Slide, goal: Goal) -> None:
    if len(slide.captured.setup.points):
        value = judged_value(replace(slide, script=replace(slide.script, exercise=goal)), Answer())
        if is_met(goal, value):
            metric = METRICS[goal.metric]
            raise ValueError(
                f"The slide meets that goal already: its {metric.name} on unseen data is "
                f"{metric.words(value)}."
            )


def task_of(slide: Slide) -> str:
    goal, setup = slide.script.exercise, slide.captured.setup
    assert isinstance(goal, Goal)
    metric, settings = METRICS[goal.metric], settings_of(setup.algorithm.params)
    names = [" ".join(settings[n].label.split()) for n in slide.script.controls if n in settings]
    ways = [f"changing only {', '.join(names)}"] * bool(names)
    ways += [f"drawing at most {count(goal.most_points, 'point')}"] * bool(goal.most_points)
    source = setup.drawing.source
    data = "rows that are held back"
    if isinstance(source, Shape):
        data = "fresh points of the same shape"
    bound = f"{'at least' if goal.at_least else 'at most'} {metric.words(goal.target)}"
    return f"Get the {metric.name} to {bound}, by {' and '.join(ways)}. It is judged on {data}."


def pose_goal(goal: Goal, slide: Slide) -> Posed:
    def check(answer: Answer) -> Verdict:
        start = slide.captured.setup
        if not answer.points and _applied(slide, answer).values == start.values:
            return Verdict(False, "Nothing has been changed yet.")
        value, metric = judged_value(slide, answer), METRICS[goal.metric]
        met = is_met(goal, value)
        found = f"the {metric.name} on unseen data is {metric.words(value)}"
        return Verdict(met, f"{'Right' if met else 'Not yet'}: {found}.")

    return Posed(task_of(slide), check)
