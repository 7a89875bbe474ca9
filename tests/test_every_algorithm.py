"""What every registered algorithm must do."""

import copy
import json
import re
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from support import VIEW, example_spec, finished, leaves

from mlviz.algorithms.example import BY_HAND
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Choice, Number, settings_of
from mlviz.data.drawing import Extract
from mlviz.data.points import Points
from mlviz.scene.marks import Regions
from mlviz.training.engine import Engine
from mlviz.training.messages import Move, Request, Seek
from mlviz.training.result import Result
from mlviz.training.run import END, Run
from mlviz.training.scores import predict
from mlviz.training.timeline import STATES_SHARE

PRESETS = [f"{name}/{title}" for name in ALGORITHMS for title in ALGORITHMS[name].presets]
ON_POINTS = [name for name in ALGORITHMS if isinstance(example_spec(name).data, Points)]
TASKS = [(name, {}) for name in ON_POINTS] + [
    (name, {"task": "regression"})
    for name in ON_POINTS
    if "task" in settings_of(ALGORITHMS[name].params)
]

every = pytest.mark.parametrize("name", ALGORITHMS)
every_example = pytest.mark.parametrize("name", [*ALGORITHMS, *PRESETS])
on_points = pytest.mark.parametrize(
    ("name", "task"), TASKS, ids=["-".join([name, *task.values()]) for name, task in TASKS]
)
LINE = np.linspace(-2, 2, 12)
ALTERNATING = np.arange(12) % 2
POOR_DATA = {
    "no points": (np.zeros((0, 2)), []),
    "one point": ([[1, 2]], [0]),
    "two points": ([[1, 2], [0, 0]], [0, 1]),
    "one class": (np.column_stack([LINE, LINE**2]), [0] * 12),
    "one place": ([[1, 2]] * 12, ALTERNATING),
    "contradictions": ([[0, 0], [0, 0], [1, 1], [1, 1]] * 3, ALTERNATING),
    "collinear": (np.column_stack([LINE, 2 * LINE]), LINE > 0),
    "constant column": (np.column_stack([LINE, 0 * LINE]), LINE > 0),
    "huge": (1e9 + np.column_stack([LINE, LINE**2]), LINE > 0),
    "tiny": (1e-9 * np.column_stack([LINE, LINE**2]), LINE > 0),
}


def same(first, second):
    return all(map(np.array_equal, leaves(first), leaves(second)))


def frame_at(engine, spec, step):
    frame = engine.serve(Request((spec,), VIEW, commands=(Seek(step),)))
    assert "went wrong" not in frame.message
    return frame


def assert_fit_to_show(frame):
    picture = frame.picture
    assert picture.sentence.endswith(".")
    assert len(picture.sentence) < 260
    with np.errstate(all="ignore"):
        probed = picture.scene.probe(np.array([0.3, 0.2]))
    shown = picture.marks, picture.columns, picture.panels, picture.score_panels, picture.figures
    for leaf in leaves((*shown, picture.sentence, probed, picture.workings.working)):
        if isinstance(leaf, str):
            assert not re.search(r"\b(nan|inf|undefined)\b", leaf), leaf
        elif isinstance(leaf, float):
            assert not np.isnan(leaf)
    for mark in picture.scene.marks:
        assert not any(np.isnan(leaf).any() for leaf in leaves(mark) if not isinstance(leaf, str))


@every
def test_the_same_seed_gives_the_same_run(name):
    first, second = Run(example_spec(name, seed=3)), Run(example_spec(name, seed=3))
    for run in (first, second):
        run.reach(300)
    assert first.last == second.last > 0
    assert same(first.moment(300).state, second.moment(300).state)


@every
def test_past_states_never_change(name):
    run, copies = Run(example_spec(name)), []
    while run.ending is None and run.last < 40:
        run.reach(run.last + 1)
        copies.append((run.last, copy.deepcopy(list(leaves(run.moment(run.last).state)))))
    run.reach(400)
    assert all(same(run.moment(step).state, then) for step, then in copies)


@every_example
def test_steps_are_explained_and_drawn(name):
    """The first forty one by one, and then a spread up to the last."""
    spec, engine = example_spec(name, test_share=0.2 * (BY_HAND not in name)), Engine()
    last = frame_at(engine, spec, END).step
    for step in sorted({*range(min(last, 40)), *np.linspace(0, last, 12).astype(int).tolist()}):
        frame = frame_at(engine, spec, step)
        assert_fit_to_show(frame)
        picture = frame.picture
        assert picture.marks or picture.columns or picture.scene.grouping or picture.scene.sizing
        assert len({(type(mark), mark.key) for mark in picture.marks}) == len(picture.marks)
    assert frame.at_end
    assert frame.message.endswith(".")
    assert_fit_to_show(engine.polish(frame.request))


@every
def test_the_example_ends_well_and_reports_plain_json(name):
    result = Result(example_spec(name), None)
    assert result.ending in ("converged", "step_limit")
    assert result.metrics
    assert json.dumps([result.metrics, result.model], allow_nan=False, default=lambda a: a.tolist())


@every
def test_every_setting_works_at_the_ends_of_its_control(name):
    for key, setting in settings_of(ALGORITHMS[name].params).items():
        needed = {other: values[0] for other, values in setting.when.items()}
        values = setting.slider if isinstance(setting, Number) else ()
        for value in setting.options if isinstance(setting, Choice) else values:
            spec, engine = example_spec(name, **needed | {key: value}), Engine()
            for step in (0, 1, 2, 3, 25):
                frame = frame_at(engine, spec, step)
                if frame.picture:
                    assert_fit_to_show(frame)
                else:
                    assert frame.ending is Ending.UNSUITABLE_DATA, (key, value)


@on_points
@pytest.mark.parametrize("case", POOR_DATA)
def test_poor_data_gets_a_plain_sentence(name, task, case):
    X, y = np.array(POOR_DATA[case][0], dtype=float), np.array(POOR_DATA[case][1], dtype=int)
    regression = example_spec(name, **task).data.regression
    points = Points.with_targets(X[:, :1], X[:, 1]) if regression else Points.of(X, y)
    spec = example_spec(name, points, **task)
    engine = Engine()
    for step in (0, 1, 2, 5, END):
        frame = frame_at(engine, spec, step)
        if frame.picture:
            assert_fit_to_show(frame)
    assert frame.ending is not None
    assert frame.message.endswith(".")
    if case == "no points":
        assert frame.ending is Ending.UNSUITABLE_DATA


@on_points
@pytest.mark.parametrize("standardize", [False, True])
def test_the_regions_drawn_are_the_predictions_made(name, task, standardize):
    spec = example_spec(name, standardize=standardize, **task)
    run = finished(spec)
    now = run.moment(run.last)
    xs, ys = np.linspace(-2, 2, 9), np.linspace(-1.5, 1.5, 7)
    grid = np.array([(x, y) for y in ys for x in xs])
    for mark in spec.algorithm.draw(now).marks:
        if isinstance(mark, Regions) and not mark.proposal:
            leads = mark.leads(xs, ys).reshape(len(mark.groups), -1)
            drawn, clear = np.array(mark.groups)[leads.argmax(axis=0)], leads.max(axis=0) > 1e-5
            made = predict(spec.algorithm, now, now.data.from_canvas(grid))
            assert clear.mean() > 0.8
            assert np.array_equal(drawn[clear], made[clear])
        elif mark.key == "prediction":
            (path,) = mark.paths
            made = predict(spec.algorithm, now, now.data.from_canvas(path))
            assert path[np.abs(made) < 50, 1] == pytest.approx(made[np.abs(made) < 50])


@on_points
@pytest.mark.parametrize(("features", "axes"), [(1, (0, None)), (5, (3, 1)), (5, None)])
def test_it_works_on_any_number_of_features(name, task, features, axes):
    y = np.arange(45) % 3
    X = np.random.default_rng(0).normal(size=(45, features)) + 2 * y[:, None]
    whole = Points.of(X, y)
    if example_spec(name, **task).data.regression:
        whole, axes = Points.with_targets(X, X.sum(axis=1)), axes and (axes[0], features)
    points = Extract("", whole, axes).points()
    spec, engine = example_spec(name, points, standardize=True, test_share=0.2, **task), Engine()
    for step in (0, 1, 2, 3, 4, 5, 6, 30, END):
        frame = frame_at(engine, spec, step)
        assert frame.picture or features == 1
        if frame.picture:
            assert_fit_to_show(frame)
    if frame.picture:
        assert_fit_to_show(engine.polish(frame.request))
    assert frame.message.endswith(".")


@on_points
def test_a_playing_run_survives_points_coming_and_going(name, task):
    spec, engine = example_spec(name, **task), Engine()
    engine.serve(Request((spec,), VIEW, commands=(Move(4),)))
    for edit in (
        lambda points: points.added(np.array([[0.1, 0.2]]), 1),
        lambda points: points.without(points.ids % 3 == 0),
        lambda points: points.moved(points.ids < 9, np.array([0.5, -0.5])),
    ):
        spec = replace(spec, data=edit(spec.data))
        for commands in ((), (Move(1),), (Move(1),)):
            frame = engine.serve(Request((spec,), VIEW, commands=commands, playing=True))
            assert_fit_to_show(frame)
    for step in range(frame.step):
        assert_fit_to_show(frame_at(engine, spec, step))


@every
def test_the_timeline_counts_the_memory_that_its_steps_keep(name):
    run = Run(example_spec(name))
    run.reach(10)  # by now its caches have been made
    before = run.timeline.size
    tracemalloc.start()
    try:
        run.reach(50)
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < (run.timeline.size - before) / STATES_SHARE + 100_000
