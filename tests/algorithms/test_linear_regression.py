import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures
from support import example_spec, finished, numerical_gradient, shape

import mlviz
from mlviz.algorithms.linear.regression.picture import coefficient_path, predict
from mlviz.algorithms.linear.regression.squared_loss import SquaredLoss

THEIRS = {"none": LinearRegression(), "l1": Lasso(5, tol=1e-13, max_iter=10**6), "l2": Ridge(5)}


def train(X, y, **settings):
    return mlviz.train("linear-regression", X, y, **settings)


@pytest.mark.parametrize("penalty", THEIRS)
@pytest.mark.parametrize("solver", ["exact", "batch"])
def test_it_matches_scikit_learn_on_unscaled_data(penalty, solver):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    theirs = THEIRS[penalty].fit(X, y)
    ours = train(X, y, penalty=penalty, alpha=5, solver=solver, tol=1e-9, max_iter=20_000)
    assert ours.ending == "converged"
    assert ours.model["coef"] == pytest.approx(theirs.coef_, rel=1e-5)
    assert ours.model["intercept"] == pytest.approx(theirs.intercept_, rel=1e-5)
    assert np.array_equal(ours.model["coef"] == 0, theirs.coef_ == 0)


@pytest.mark.parametrize("standardize", [False, True])
def test_a_polynomial_is_reported_in_the_users_units(standardize):
    X, y = shape("sine")
    theirs = LinearRegression().fit(PolynomialFeatures(4, include_bias=False).fit_transform(X), y)
    ours = train(X, y, degree=4, standardize=standardize)
    assert ours.model["coef"] == pytest.approx(theirs.coef_)
    assert ours.model["intercept"] == pytest.approx(theirs.intercept_)


@pytest.mark.parametrize("degree", [1, 3])
def test_it_is_exact_on_timestamps(degree):
    t = np.arange(9.0)
    run = train(1.7e9 + t[:, None], 3 + 2 * t**degree, degree=degree)
    assert run.predictions == pytest.approx(3 + 2 * t**degree, abs=1e-9)


@pytest.mark.parametrize("penalty", THEIRS)
def test_the_gradient_matches_finite_differences(penalty):
    loss = SquaredLoss.of(example_spec("linear-regression").prepared(), 3, penalty, 0.3, True)
    w = np.random.default_rng(0).normal(size=loss.X.shape[1])
    assert loss.gradient(w) == pytest.approx(numerical_gradient(loss, w), abs=1e-7)


@pytest.mark.parametrize(("penalty", "model"), [("l1", Lasso), ("l2", Ridge)])
def test_the_coefficient_path_matches_scikit_learn(penalty, model):
    data = example_spec("linear-regression/Lasso selects features").prepared()
    powers, weights, scale = coefficient_path(data, 1, penalty)
    for power, ours in zip(powers[::10], weights[::10], strict=True):
        theirs = model(10**power, tol=1e-12, max_iter=10**5).fit(data.X, data.y)
        assert ours / scale == pytest.approx(theirs.coef_, abs=1e-5)


def test_the_presets_show_overfitting_and_its_cure():
    def error_on_test_set(title):
        run = finished(example_spec(f"linear-regression/{title}"))
        now = run.moment(run.last)
        truth = now.data.points.truth[now.data.is_test]
        return np.mean((predict(now, now.data.X_test) - truth) ** 2)

    assert error_on_test_set("Overfitting") > 3 * error_on_test_set("Ridge regression")


def test_a_far_too_large_learning_rate_is_named():
    run = train(*shape("line"), solver="batch", learning_rate=3)
    assert run.ending == "diverged"
    assert "learning rate" in run.message


def test_too_many_terms_are_refused():
    assert train(*load_diabetes(return_X_y=True), degree=6).ending == "unsuitable_data"


def test_without_rescaling_a_step_is_the_one_that_a_pencil_gives():
    settings = {"solver": "batch", "learning_rate": 0.1, "max_iter": 1, "rescale": False}
    model = train([[1], [2], [3], [4]], [2, 3, 5, 4], **settings).model
    assert [model["intercept"], *model["coef"]] == pytest.approx([0.1 * 14 / 4, 0.1 * 39 / 4])


@pytest.mark.parametrize("penalty", THEIRS)
@pytest.mark.parametrize("degree", [1, 2])
def test_rescaling_changes_the_way_but_not_the_minimum(penalty, degree):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    on, off = (
        train(X[:, 2:6], y, penalty=penalty, degree=degree, rescale=r) for r in (True, False)
    )
    assert off.ending == "converged"
    assert off.predictions == pytest.approx(on.predictions)


def test_the_scaling_preset_is_far_slower_until_it_is_rescaled():
    title = "linear-regression/Why scaling matters"
    given, rescaled = (
        finished(example_spec(title, **more))
        for more in ({}, {"rescale": True, "learning_rate": 0.5})
    )
    assert (given.ending, rescaled.ending) == ("step_limit", "converged")
    assert given.last > 3 * rescaled.last
    assert finished(example_spec(title, learning_rate=0.5)).ending == "diverged"
