import numpy as np
import pytest
from sklearn.svm import SVC
from support import example_spec, finished, shape

import mlviz
from mlviz.training.run import END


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


@pytest.mark.parametrize("preset", ["Kernel trick on a line", "Kernel trick on circles"])
def test_the_kernel_trick_is_a_linear_machine_on_the_lifted_points(preset):
    spec = example_spec(f"svm/{preset}", tol=1e-6)
    X, y = spec.data.X, spec.data.y
    lifted = np.column_stack([X - X.mean(axis=0), ((X - X.mean(axis=0)) ** 2).sum(axis=1)])
    theirs = SVC(kernel="linear", C=10, tol=1e-6).fit(lifted, y)
    (machine,) = finished(spec).moment(END).state.machines
    assert machine.decide(X) == pytest.approx(theirs.decision_function(lifted), abs=1e-3)
    assert theirs.score(lifted, y) == 1 > 0.8 > SVC(kernel="linear").fit(X, y).score(X, y)
