"""Awkward data for every algorithm, and awkward files for the lesson reader.

Each case is made from a seed alone, so a failure names all that is needed to see it again.
"""

import json
from dataclasses import replace
from functools import cache, reduce
from itertools import count
from operator import getitem
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import pairwise_kernels
from support import VIEW, example_spec
from test_every_algorithm import assert_fit_to_show, frame_at

import mlviz
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Choice, Flag, Number, public_settings
from mlviz.api import _read
from mlviz.commands.slides import slide_of_run
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.loading import extract_of
from mlviz.data.objective import SURFACES, objective
from mlviz.data.points import Points
from mlviz.document.document import Document
from mlviz.document.layout import Layout
from mlviz.document.setup import Stroke, setup_of
from mlviz.document.slide import Script, Slide, SlideState, View
from mlviz.lessons.decode import decode
from mlviz.lessons.encode import encode
from mlviz.resampling.sweep import Sweep
from mlviz.training.engine import Engine
from mlviz.training.messages import Pin, Scoring
from mlviz.training.reference import fit_reference
from mlviz.training.run import END, Edit
from mlviz.training.spec import checked_spec

CASES = 8  # for each algorithm
SHORT_RUNS = {"max_iter": 40, "n_estimators": 4}
ABSURD_SIZES = (1e-300, 1e-150, 1e-40, 1e40, 1e80, 1e200)
TEXTS = (
    "",
    " ",
    "a",
    "the the",
    "cat",
    "cat dog",
    "dog " * 50,
    "?!",
    "12 3",
    "猫 犬",
    "$x^{ <b>\\",
)
FORMULAS = (
    "0*x",
    "x",
    "1/x",
    "log(x)",
    "sqrt(x*y)",
    "-x^2",
    "abs(x)",
    "exp(x^4)",
    "1e9*x^2",
    "x^y",
)


def awkward_rows(random, rows, columns):
    rng = np.random.default_rng(random.getrandbits(32))
    X = rng.normal(size=(rows, columns))
    X = random.choice(
        [
            X,
            X.round(),  # ties
            X[:1].repeat(rows, axis=0),  # one place
            X[np.arange(rows) % 2],  # two places
            X[:, :1] * np.arange(1, columns + 1),  # collinear
            X * (np.arange(columns) > 0),  # a constant column
            X * np.where(np.arange(rows) == 0, 1e9, 1)[:, None],  # a far stray
            X * np.geomspace(1e9, 1e-9, columns),  # mixed units
            0 * X,
        ]
    )
    return random.choice([X, X, X * 1e9, X * 1e-9, X + 1e9, X * random.choice(ABSURD_SIZES)])


def awkward_input(random, kind):
    rows = random.choice([1, 2, 3, 4, 7, 20, 20])
    labels = [random.randrange(2) if n > 2 else n % random.choice([2, 3]) for n in range(rows)]
    X = awkward_rows(random, rows, random.choice([1, 2, 2, 2, 5]))
    if kind == "objective":
        return random.choice(FORMULAS), None
    if kind in ("texts", "labelled texts"):
        return random.choices(random.sample(TEXTS, random.randint(1, 6)), k=rows), labels
    if kind == "ratings":
        users, items = random.choice([1, 2, 5]), random.choice([1, 2, 5])
        tags = random.sample(["", "a", "a, b", "c"], 2)
        return [
            (random.randrange(users), f"item {random.randrange(items)}", value, random.choice(tags))
            for value in X[:, 0]
        ], None
    return X, awkward_rows(random, rows, 1)[:, 0] if kind == "values" else labels


def awkward_settings(random, algorithm):
    chosen = {}
    for name, setting in public_settings(algorithm.params).items():
        if name in SHORT_RUNS:
            chosen[name] = SHORT_RUNS[name]
        elif isinstance(setting, Choice | Flag):
            chosen[name] = random.choice(list(getattr(setting, "options", (True, False))))
        elif isinstance(setting, Number) and random.random() < 0.3:
            typed = (1e-12 if setting.least is None else setting.least, setting.most)
            quick = setting.slider if setting.whole and setting.most > 100 else typed
            chosen[name] = random.choice([*setting.slider, *quick])
    return chosen


def check_k_means(X, y, params, run):
    centres, reach = run.model["cluster_centers"], 1e-12 * np.abs(X).max()
    gaps = np.linalg.norm(X[:, None] - centres, axis=2)
    assert (gaps[np.arange(len(X)), run.predictions] <= gaps.min(axis=1) + reach).all()
    for k in np.unique(run.predictions):
        assert centres[k] == pytest.approx(X[run.predictions == k].mean(axis=0), abs=reach)


def check_svm(X, y, params, run):
    """No pair of points breaks the KKT conditions by more than the tolerance."""
    if len(set(y)) > 2:
        return
    gamma = 1 / (X.shape[1] * (X.var() or 1)) if params.gamma == "scale" else params.gamma
    shape = {"gamma": gamma, "degree": params.degree, "coef0": params.coef0}
    rows = X if params.kernel == "poly" else X - X.mean(axis=0)
    K = pairwise_kernels(rows, metric=params.kernel, filter_params=True, **shape)
    sign, a = np.where(y == y.max(), 1, -1), np.zeros(len(X))
    a[run.model["support"]] = run.model["dual_coef"][0]
    error = K @ a - sign
    rising, falling = a < params.C * (sign > 0), a > -params.C * (sign < 0)
    assert error[falling].max() - error[rising].min() < params.tol + 0.05


def check_linear_regression(X, y, params, run):
    """No line fits clearly better."""
    if params.degree == 1 and params.penalty == "none":
        A = (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), np.inf)
        best = A @ np.linalg.lstsq(A, y - y.mean(), rcond=1e-4)[0] + y.mean()
        slack = max(1e-3, 100 * params.tol) * (y.std() or 1) + 1e-12 * np.abs(y).max()
        assert run.metrics["rmse"] <= np.sqrt(np.mean((best - y) ** 2)) + slack


def check_logistic_regression(X, y, params, run):
    """Where the intercept's gradient is zero, each class's probabilities add up to its size."""
    if params.degree == 1:
        z = run.model["coef"] @ X.T + run.model["intercept"][:, None]
        z = np.vstack([0 * z, z]) if len(z) == 1 else z
        p = np.exp(z - np.logaddexp.reduce(z, axis=0))
        shares = np.unique(y, return_counts=True)[1] / len(y)
        assert p.mean(axis=1) == pytest.approx(shares, abs=2 * params.tol + 1e-3)


def check_singular_values(found, A):
    true = np.linalg.svd(A, compute_uv=False)
    both = min(len(found), len(true))
    assert found[:both] == pytest.approx(true[:both], abs=1e-6 * true[0])


def check_pca(X, y, params, run):
    found = np.sqrt(run.model["explained_variance"] * (len(X) - 1))
    check_singular_values(found, X - X.mean(axis=0))


def check_optimizer(formula, y, params, run):
    assert np.hypot(*objective(formula).at(run.model["position"])[1]) < params.tol


CONVERGENCE_CHECKS = {
    "k-means": check_k_means,
    "svm": check_svm,
    "linear-regression": check_linear_regression,
    "logistic-regression": check_logistic_regression,
    "pca": check_pca,
    "svd": lambda A, y, params, run: check_singular_values(run.model["singular_values"], A),
    "optimizers": check_optimizer,
}


def awkward_case(name, seed):
    random, algorithm = Random(f"{name} {seed}"), ALGORITHMS[name]
    values, standardize = awkward_settings(random, algorithm), random.random() < 0.3
    X, y = awkward_input(random, algorithm.kind_with(values.get("task")))
    run = mlviz.train(name, X, y, standardize=standardize, **values)
    assert run.message.endswith(".")
    json.dumps(
        [run.metrics, run.model, run.predictions], allow_nan=False, default=np.ndarray.tolist
    )
    if run.ending == "converged" and name in CONVERGENCE_CHECKS and not standardize:
        CONVERGENCE_CHECKS[name](X, np.array(y), algorithm.params(**values), run)

    data, _ = _read(algorithm, X, y, values.get("task"))
    held_out = random.choice([0, 0, 0.4]) * algorithm.has_test_set
    spec, engine = checked_spec(algorithm, data, values, seed, standardize, held_out), Engine()
    for step in (0, random.randint(1, 4), random.randint(5, 30), END):
        if (frame := frame_at(engine, spec, step)).picture:
            assert_fit_to_show(frame)
    assert frame.message.endswith(".")
    if frame.picture:
        scoring = Scoring("threshold", None, random.choice([None, 0.9]))
        for request in (frame.request, replace(frame.request, scoring=scoring)):
            polished = engine.polish(request)
            assert polished.picture, polished.message
            assert_fit_to_show(polished)


@pytest.mark.parametrize("seed", range(CASES))
@pytest.mark.parametrize("name", ALGORITHMS)
def test_awkward_data_ends_in_finite_numbers_or_a_reason(name, seed):
    awkward_case(name, seed)


def test_a_gap_that_rounding_closed_is_not_called_convergence():
    X = 1e9 + np.random.default_rng(0).normal(size=(20, 2))
    run = mlviz.train("svm", X, np.arange(20) % 2, kernel="poly", gamma=1)
    assert (run.ending, "Standardize" in run.message) == ("diverged", True)


def test_values_whose_squares_overflow_are_refused():
    for name, X in (("k-means", 1e200 * np.eye(4)), ("matrix-factorization", [(1, 2, -1e200)])):
        assert "too large" in mlviz.train(name, X).message


def test_a_learned_value_that_overflows_is_left_out():
    X = 1e-60 * np.random.default_rng(0).normal(size=(20, 2))
    run = mlviz.train("logistic-regression", X, np.arange(20) % 2, degree=8, standardize=True)
    assert ("coef" in run.model, "n_iter" in run.model) == (False, True)


def test_a_check_against_scikit_learn_that_would_not_end_is_cut_short():
    X = 1e4 * np.random.default_rng(0).normal(size=(40, 2))
    points, asked = Points.of(X, np.arange(40) % 2), count()
    slow = example_spec("random-forest", points, n_estimators=2000)
    assert "too long" in fit_reference(slow, lambda: next(asked) > 5000)
    assert "not converged" in fit_reference(example_spec("svm", points, kernel="linear")).name


ODD_NUMBERS = (0, 1, -1, 2, 7, 0.5, 1e-300, 1e9, -1e9, 1e300, -1.7e308, 2**53 - 1)
ODD_VALUES = (None, True, "", "end", "$x^{ <b>\\", "\0", [], {}, [[]], [0], [[1.5]], [[1, 2, 3]])


@cache
def valid_files():
    """One for each algorithm, and some that use the rest of the format."""
    slides = []
    for name, algorithm in ALGORITHMS.items():
        short = {k: v for k, v in SHORT_RUNS.items() if k in public_settings(algorithm.params)}
        spec = example_spec(name, **short)
        if hasattr(spec.data, "plane"):
            spec = replace(spec, data=spec.data.without(spec.data.ids % 4 > 0))
        slides.append(Slide(replace(slide_of_run(spec), view=View(3, (), VIEW, "inside", 4))))
    iris = Drawing.of(extract_of(Real("iris", 30)))
    first = example_spec("k-means", iris.points.without(iris.points.ids % 5 == 0))
    edited = Edit(-1, first), Edit(2, replace(first, data=iris.points))
    other = (Edit(-1, example_spec("logistic-regression", iris.points)),)
    setup = replace(
        setup_of((edited[-1].spec, other[0].spec), iris, focus=1),
        pin=Pin(other, 2),
        layout=Layout((("canvas",), ("roc", "code")), {"columns": (0.6, 0.4)}),
        ink=(Stroke("canvas", ((5, 3), (6, 3.5))),),
        other_data={"objective": SURFACES["bowl"]},
    )
    sweep = Sweep(setup.spec, "C", (np.array([[0.9, 0.8], [1, 0.7]]),))
    view = View(END, (edited, other), VIEW, "scores", 4, True, Scoring("threshold", 1, 0.4))
    rich = Slide(SlideState(setup, replace(view, sweep=sweep)), Script("Title", "$x$", "", ("C",)))
    return [encode(Document((slide,))) for slide in (*slides, *[rich] * 12)]


def places_in(value, random, path=()):
    """The path to every field, and to one entry of every list."""
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else [random.randrange(len(value))]:
            yield (*path, key)
            yield from places_in(value[key], random, (*path, key))


def mutated(seed):
    """A valid file with one value changed, dropped or repeated, and where that was."""
    random = Random(seed)
    document = json.loads(random.choice(valid_files()))
    path = list(random.choice(list(places_in(document, random))))
    holder, key = reduce(getitem, path[:-1], document), path[-1]
    if (chance := random.random()) < 0.1:
        del holder[key]
    elif chance < 0.2 and isinstance(holder, list):
        holder.append(holder[key])
    else:
        numeric = isinstance(holder[key], int | float) and chance < 0.9
        holder[key] = random.choice(ODD_NUMBERS if numeric else ODD_VALUES)
        path.append(holder[key])
    return json.dumps(document).encode(), path


def show_if_accepted(app, content):
    try:
        lesson = decode(content)
    except ValueError:
        return False
    app.workspace.open(lesson)
    commands = app.window.commands
    for command in (commands.tabs[2], commands.fit, commands.forward, commands.tabs[3]):
        app.wait(lambda: (app.frame and app.player.answered) or app.errors)
        app.window.grab()
        assert not app.errors
        assert not [pane.message for pane in app.frame.panes if "went wrong" in pane.message]
        command.trigger()
    decode(encode(app.workspace.document).encode())
    return True


def test_a_changed_file_is_refused_or_can_be_shown_and_saved(app):
    accepted = 0
    for seed in range(50):
        content, change = mutated(seed)
        print(seed, change)
        accepted += show_if_accepted(app, content)
    assert 5 < accepted < 45


@given(st.binary() | st.text().map(str.encode), st.integers(0, 2000), st.integers(0, 3000))
def test_any_bytes_in_a_file_are_read_or_refused_in_plain_words(noise, start, length):
    valid = valid_files()[-1].encode()
    try:
        lesson = decode(valid[:start] + noise + valid[start + length :])
    except ValueError as error:
        reason = str(error)
    else:
        reason = "" if lesson.slides else "no slides"
    assert not reason or (reason.endswith(".") and len(reason) < 1000)
