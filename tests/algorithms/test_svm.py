import numpy as np
import pytest
from sklearn.svm import SVC
from support import example_spec, finished, shape

import mlviz


@pytest.mark.parametrize("data", ["moons", "blobs"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_it_matches_libsvm(kernel, data):
    X, y = shape(data, noise=0.5)
    settings = {"kernel": kernel, "C": 2.0, "gamma": 0.4, "coef0": 1.0, "tol": 1e-7}
    ours, theirs = mlviz.train("svm", X, y, **settings), SVC(**settings).fit(X, y)
    assert ours.ending == "converged"
    assert np.array_equal(ours.model["support"], theirs.support_)
    assert ours.model["dual_coef"] == pytest.approx(theirs.dual_coef_, abs=5e-3)
    assert ours.model["intercept"] == pytest.approx(theirs.intercept_, abs=1e-3)
    elsewhere = np.random.default_rng(0).uniform(-3, 3, (300, 2))
    assert np.array_equal(ours.predict(elsewhere), theirs.predict(elsewhere))


def test_a_standardized_line_is_reported_in_the_users_units():
    X, y = shape("overlapping")
    X = X * [100, 0.01] + [5000, -3]
    run = mlviz.train("svm", X, y, kernel="linear", standardize=True)
    assert np.array_equal(X @ run.model["coef"][0] + run.model["intercept"] > 0, run.predictions)


def test_every_move_raises_the_dual_objective():
    curve = finished(example_spec("svm")).timeline.columns()["curve"]
    assert (np.diff(curve) >= -1e-12).all()


def test_it_admits_to_stopping_early():
    assert mlviz.train("svm", *shape("moons"), max_iter=3).ending == "step_limit"
