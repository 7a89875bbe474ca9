import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures
from support import example_spec, numerical_gradient, shape

import mlviz
from mlviz.algorithms.base import Estimator
from mlviz.algorithms.descent.settings import NAMES
from mlviz.algorithms.linear.logistic.fit import newton
from mlviz.algorithms.linear.logistic.log_loss import LogLoss
from mlviz.data.shapes import Shape
from mlviz.training.reference import build
from mlviz.training.spelling import as_installed


def reference(**arguments):
    return build(as_installed(Estimator("linear_model.LogisticRegression", arguments)), 0)


def train(X, y, **settings):
    return mlviz.train("logistic-regression", X, y, **settings)


@pytest.mark.parametrize("data", ["moons", "blobs"])
@pytest.mark.parametrize("degree", [1, 3])
def test_l2_matches_scikit_learn(data, degree):
    X, y = shape(data, noise=0.6)
    terms = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    theirs = reference(C=0.5, solver="newton-cg", tol=1e-10).fit(terms, y)
    ours = train(X, y, C=0.5, degree=degree, tol=1e-9)
    assert ours.model["coef"] == pytest.approx(theirs.coef_, abs=1e-5)
    assert ours.model["intercept"] == pytest.approx(theirs.intercept_, abs=1e-5)


@pytest.mark.parametrize("solver", ["newton", "batch"])
def test_l1_matches_scikit_learn_and_reaches_exactly_zero(solver):
    X, y = shape("overlapping")
    X = np.column_stack([X, np.random.default_rng(0).normal(size=(len(X), 2))])
    theirs = reference(C=0.1, l1_ratio=1, solver="saga", tol=1e-10, max_iter=10**5)
    ours = train(X, y, C=0.1, penalty="l1", solver=solver)
    assert ours.model["coef"] == pytest.approx(theirs.fit(X, y).coef_, abs=1e-4)
    assert (ours.model["coef"][0, 2:] == 0).all()


@pytest.mark.parametrize("rescale", [True, False])
def test_newtons_method_reaches_the_optimum_on_unscaled_data(rescale):
    X, y = load_breast_cancer(return_X_y=True)
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(X, y)
    ours = train(X, y, rescale=rescale)
    assert ours.ending == "converged"
    assert ours.model["coef"] == pytest.approx(theirs.coef_, abs=1e-3)


@pytest.mark.parametrize("solver", ["batch", "mini-batch", "stochastic"])
@pytest.mark.parametrize("optimizer", NAMES)
def test_descent_comes_near_newtons_loss(solver, optimizer):
    X, y = shape("overlapping")
    rate = {"sgd": 0.1, "adagrad": 0.4}.get(optimizer, 0.015)
    run = train(X, y, solver=solver, optimizer=optimizer, learning_rate=rate)
    assert run.metrics["loss"] == pytest.approx(train(X, y).metrics["loss"], abs=0.02)


def test_a_far_too_large_learning_rate_is_named():
    run = train(*shape("overlapping"), solver="batch", learning_rate=1e5)
    assert run.ending == "diverged"
    assert "learning rate" in run.message


@pytest.mark.parametrize("data", ["moons", "blobs"])
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
def test_gradient_and_hessian_match_finite_differences(data, penalty):
    loss = LogLoss.of(example_spec("svm", Shape(data)).prepared(), 2, penalty, 0.3, True)
    w = np.random.default_rng(0).normal(size=(loss.y.T @ loss.X).shape)
    assert loss.gradient(w) == pytest.approx(numerical_gradient(loss, w), abs=1e-7)
    row = numerical_gradient(lambda w: loss.gradient(w).flat[1], w)
    steps = newton(loss.X, loss.y, w, loss, tol=0, max_iter=1, iteration=0)
    assert [next(steps), next(steps)] == ["gradient", "hessian"]
    assert steps.gi_frame.f_locals["H"][1] == pytest.approx(row.ravel(), abs=1e-7)
