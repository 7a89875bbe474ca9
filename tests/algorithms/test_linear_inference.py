"""Standard errors, baseline levels, and the numbers that floating point makes awkward."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import VIEW, example_spec

import mlviz
from mlviz.algorithms.linear.distributions import critical_value, p_value
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.data.inputs import as_points
from mlviz.document import edits
from mlviz.training.engine import Engine
from mlviz.training.messages import Request, Seek
from mlviz.training.run import END

RNG = np.random.default_rng(0)
X = RNG.normal([50, 0, -3], [10, 1, 0.1], (80, 3))
Y = 3 + X @ [0.2, 0, 4] + RNG.normal(size=80)
CLASSES = (RNG.random(80) < 1 / (1 + np.exp(5 - 0.1 * X[:, 0] - X[:, 1]))).astype(int)
COLOURS = np.array(["red", "blue", "green"])[np.arange(80) % 3]


def picture(name, X, y, **settings):
    points = as_points(X, y, name == "linear-regression")[0]
    request = Request((example_spec(name, points, **settings),), VIEW, commands=(Seek(END),))
    frame = Engine().serve(request)
    assert frame.picture, frame.message
    return frame.picture


def panel(key, *run, **settings):
    return next(each for each in picture(*run, **settings).panels if each.key == key)


@pytest.mark.parametrize("degrees", [None, 1, 2, 7, 196, 200_000])
def test_the_tails_are_scipys(degrees):
    theirs = stats.norm() if degrees is None else stats.t(degrees)
    for statistic in (0, 0.01, -0.18, 1, 2.5, 30):
        assert p_value(statistic, degrees) == pytest.approx(2 * theirs.sf(abs(statistic)), rel=1e-7)
    assert critical_value(0.05, degrees) == pytest.approx(theirs.isf(0.025))


@pytest.mark.parametrize("options", [{}, {"standardize": True}, {"rescale": False}, {"degree": 2}])
def test_least_squares_has_the_textbooks_standard_errors(options):
    x = X[:, :2]
    terms = np.c_[x, x[:, :1] * x, x[:, 1] ** 2] if "degree" in options else x
    A = np.c_[np.ones(80), terms]
    beta, (squares,), *_ = np.linalg.lstsq(A, Y)
    se = np.sqrt(squares / (80 - len(beta)) * np.linalg.inv(A.T @ A).diagonal())
    model = mlviz.train("linear-regression", x, Y, **options).model
    assert [model["intercept_se"], *model["coef_se"]] == pytest.approx(se)
    assert model["coef_p"] == pytest.approx(2 * stats.t(80 - len(beta)).sf(abs(beta / se))[1:])


def test_logistic_regression_has_walds():
    model = mlviz.train("logistic-regression", X, CLASSES, penalty="none").model
    A, w = np.c_[np.ones(80), X], np.append(model["intercept"], model["coef"])
    p = 1 / (1 + np.exp(-A @ w))
    se = np.sqrt(np.linalg.inv(A.T * p * (1 - p) @ A).diagonal())
    assert np.append(model["intercept_se"], model["coef_se"]) == pytest.approx(se)
    assert model["coef_p"] == pytest.approx(2 * stats.norm.sf(abs(w / se))[None, 1:])


SOLVED = {"linear-regression": {"solver": "exact"}, "logistic-regression": {"solver": "newton"}}
ALL_ILL = np.c_[X, CLASSES * (np.arange(80) < 20)]  # wherever it is 1, so is the class


@pytest.mark.parametrize(
    ("name", "X", "y", "penalty", "reason"),
    [
        ("linear-regression", X, Y, "l2", "penalty"),
        ("linear-regression", np.c_[X, X[:, 0] + 2000], Y, "none", "collinear"),
        ("linear-regression", X, X @ [1, 2, 3], "none", "exact"),
        ("logistic-regression", X, X[:, 1] > 0, "none", "separates"),
        ("logistic-regression", ALL_ILL, CLASSES, "none", "separates"),
        ("logistic-regression", X, COLOURS, "none", "two classes"),
    ],
)
def test_the_table_says_why_there_are_none(name, X, y, penalty, reason):
    assert "coef_se" not in mlviz.train(name, X, y, penalty=penalty).model
    table = panel("coefficients", name, X, y, penalty=penalty, **SOLVED[name])
    assert (reason in table.note, table.rows[0][0], "p" in table.header) == (
        True,
        "intercept",
        False,
    )


def test_a_categorys_first_value_is_its_baseline():
    table, y = pd.DataFrame({"colour": COLOURS, "x": X[:, 1]}), Y + 5 * (COLOURS == "red")
    native = mlviz.train("linear-regression", table, y, categorical="native", standardize=True)
    dummies = np.c_[COLOURS == "green", COLOURS == "red", X[:, 1]]
    plain = mlviz.train("linear-regression", dummies, y)
    for name in ("coef", "intercept", "coef_se"):
        assert native.model[name] == pytest.approx(plain.model[name])
    assert "collinear" in mlviz.train("linear-regression", table, y).message
    shown = panel("coefficients", "linear-regression", table, y, solver="exact", degree=2)
    assert [row[0] for row in shown.rows][1:] == [
        *("colour is green", "colour is red", "x", "colour is green·x", "colour is red·x", "x²")
    ]
    assert shown.note == "Baseline levels: colour is blue."


def test_odds_ratios_are_per_unit_or_per_standard_deviation():
    run = "logistic-regression", X, CLASSES
    unit, deviation = (
        panel("odds", *run, solver="newton", odds_per=per) for per in ("unit", "deviation")
    )
    ratios = [b.value / a.value for a, b in zip(unit.bars, deviation.bars, strict=True)]
    assert ratios == pytest.approx(X.std(axis=0))


def test_with_one_feature_the_probability_is_drawn():
    marks = {
        m.key: m for m in picture("logistic-regression", X[:, 1:2], CLASSES, solver="newton").marks
    }
    model = mlviz.train("logistic-regression", X[:, 1:2], CLASSES).model
    (x, height), (zero, _, one) = marks["curve 1"].paths[0].T, marks["level names"].xy[:, 1]
    p = 1 / (1 + np.exp(-model["intercept"] - model["coef"][0] * x))
    assert (height - zero) / (one - zero) == pytest.approx(p, abs=0.01)


def test_powers_of_years_reach_the_optimum_and_say_that_their_coefficients_cancel():
    y, years = [int(c) for c in "00101110100010011101"], np.arange(2000.0, 2020)[:, None]
    far, near = (
        mlviz.train("logistic-regression", x, y, degree=4, penalty="none")
        for x in (years, years - 2010)
    )
    assert far.metrics["log_loss"] == pytest.approx(near.metrics["log_loss"])
    assert ("cannot reproduce" in far.message, "cannot" in near.message) == (True, False)


def test_a_shifted_copy_of_a_column_shares_its_weight():
    c, y = np.array([0.1, 0.2, 0.4, 0.7, 0.8]), [1, 2, 2, 5, 4]
    run = mlviz.train("linear-regression", np.c_[c, c + 2000], y)
    assert run.model["coef"] == pytest.approx([np.polyfit(c, y, 1)[0] / 2] * 2)
    assert "collinear" in run.message


@pytest.mark.parametrize(
    "name", ["linear-regression", "logistic-regression", "discriminant-analysis"]
)
def test_standardize_does_not_blow_rounding_up(name):
    X = [[1, 0.1 + 0.2], [2, 0.3], [3, 0.1 + 0.2], [4, 0.3], [5, 0.3]]
    run = mlviz.train(name, X, [0, 1, 0, 1, 1], standardize=True)
    assert np.ravel(run.model["coef"])[1] == pytest.approx(0, abs=1e-9)


def test_a_singular_covariance_is_named():
    X, y = [[0, 1, 2], [1, 0, 4], [3, 3, 1], [4, 5, 0]], [0, 0, 1, 1]
    assert "shrinkage" in mlviz.train("discriminant-analysis", X, y).message
    assert "singular" not in mlviz.train("discriminant-analysis", X, y, shrinkage=0.1).message


def test_a_descent_that_stops_short_gets_no_standard_errors():
    near = np.c_[X, X[:, 0] + RNG.normal(size=80)]
    rough, fine = (
        mlviz.train("linear-regression", near, Y, solver="batch", tol=tol, max_iter=10**5)
        for tol in (5e-3, 1e-7)
    )
    assert (rough.ending, "coef_se" in rough.model, "coef_se" in fine.model) == (
        "converged",
        False,
        True,
    )


def test_a_table_opens_on_the_exact_solver():
    setup = edits.opening(ALGORITHMS["linear-regression"], as_points(X, Y, True)[0])
    assert (setup.values["solver"], setup.example.settings["solver"]) == ("exact", "batch")
