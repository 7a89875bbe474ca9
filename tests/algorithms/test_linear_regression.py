import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures
from support import example_spec, finished, numerical_gradient, shape

import mlviz
from mlviz.algorithms.linear.regression.panels import coefficient_path
from mlviz.algorithms.linear.squared_loss import SquaredLoss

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
    loss = SquaredLoss.of(example_spec("linear-regression").prepared(), 3, penalty, 0.3)
    w = np.random.default_rng(0).normal(size=loss.l2.shape)
    assert loss.gradient(w) == pytest.approx(numerical_gradient(loss, w), abs=1e-7)


@pytest.mark.parametrize(("penalty", "model"), [("l1", Lasso), ("l2", Ridge)])
def test_the_coefficient_path_matches_scikit_learn(penalty, model):
    data = example_spec("linear-regression/Lasso picks features").prepared()
    powers, weights, scale = coefficient_path(data, 1, penalty)
    for power, ours in zip(powers[::10], weights[::10], strict=True):
        theirs = model(10**power, tol=1e-12, max_iter=10**5).fit(data.X, data.y)
        assert ours / scale == pytest.approx(theirs.coef_, abs=1e-5)


def test_the_presets_show_overfitting_and_its_cure():
    def held_out_error(title):
        run = finished(example_spec(f"linear-regression/{title}"))
        now = run.moment(run.last)
        truth = now.data.points.truth[now.data.is_test]
        return np.mean((now.state.predict(now.data.X_test) - truth) ** 2)

    assert held_out_error("Overfitting") > 3 * held_out_error("Ridge tames it")


def test_a_far_too_large_learning_rate_is_named():
    run = train(*shape("line"), solver="batch", learning_rate=3)
    assert run.ending == "diverged"
    assert "learning rate" in run.message


def test_too_many_terms_are_refused():
    assert train(*load_diabetes(return_X_y=True), degree=6).ending == "unsuitable_data"
