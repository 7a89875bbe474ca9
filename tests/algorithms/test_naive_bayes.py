import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.naive_bayes import GaussianNB
from support import example_spec, finished
from worked import worked

import mlviz
from mlviz.data.datasets import Real
from mlviz.data.points import Points
from mlviz.maths.working import work
from mlviz.scene.words import number, percent


@pytest.mark.parametrize("smoothing", [1e-9, 0.01])
def test_it_matches_scikit_learn(smoothing):
    X, y = load_wine(return_X_y=True)
    theirs = GaussianNB(var_smoothing=smoothing).fit(X, y)
    ours = mlviz.train("naive-bayes", X, y, var_smoothing=smoothing)
    for name in ("theta", "var", "class_prior"):
        assert ours.model[name] == pytest.approx(getattr(theirs, f"{name}_"))
    assert np.array_equal(ours.predictions, theirs.predict(X))


def test_standardizing_leaves_the_model_in_the_users_units():
    X, y = load_wine(return_X_y=True)
    theirs = GaussianNB(var_smoothing=0).fit(X, y)
    ours = mlviz.train("naive-bayes", X, y, standardize=True)
    assert ours.model["theta"] == pytest.approx(theirs.theta_)
    assert ours.model["var"] == pytest.approx(theirs.var_)


def test_the_probe_works_out_scikit_learns_posterior():
    run = finished(example_spec("naive-bayes/Priors matter"))
    now, xy = run.moment(run.last), np.array([1.0, 0.5])
    theirs = GaussianNB().fit(now.data.X, now.data.y)
    ours = run.spec.algorithm.probabilities(now, now.data.X)
    assert pytest.approx(theirs.predict_proba(now.data.X)) == ours.T
    text = run.spec.algorithm.draw(now).probe(xy)
    assert "0.9 × " in text
    assert all(percent(p) in text for p in theirs.predict_proba([xy])[0])


def test_by_hand_the_prior_overturns_the_likelihood():
    run = finished(example_spec("naive-bayes/By hand"))
    assert worked(run, 1)["each feature's mean"] == pytest.approx([5, 4])
    assert worked(run, 3)["each feature's variance"] == pytest.approx([4, 1])
    # Row 1 is (3, 3). A has variances (2, 1), and B has the mean (2, 2).
    a, b = np.exp(-1 - 1 / 2) / (2 * np.pi * 2**0.5), np.exp(-1 / 8 - 1 / 2) / (2 * np.pi * 2)
    compared, last = worked(run, 5), worked(run, 6)
    assert compared["likelihood"] == pytest.approx([a, b])
    assert last["evidence"] == pytest.approx((2 * a + b) / 3)
    assert last["posterior"] == pytest.approx(np.array([2 * a, b]) / (2 * a + b))
    assert (compared["training error rate"], last["training error rate"]) == (1 / 6, 0)


def test_a_standardized_likelihood_is_the_same_in_the_sentence_the_table_and_the_formula():
    run = finished(example_spec("naive-bayes", Real("iris"), standardize=True))
    now, algorithm = run.moment(run.last - 1), run.spec.algorithm
    largest = number(worked(run, now.step)["likelihood"].max())
    assert f"likelihood {largest} " in algorithm.phase("compare").sentence(now)
    assert largest in algorithm.draw(now).panels()[0].rows[0]


def test_likelihoods_that_underflow_are_worked_in_logs():
    X, y = np.random.default_rng(0).normal(size=(30, 900)), np.arange(30) % 2
    last = worked(finished(example_spec("naive-bayes", Points.of(X, y), standardize=False)), 6)
    theirs = GaussianNB().fit(X, y)
    assert last["log of prior × likelihood"] == pytest.approx(theirs.predict_joint_log_proba(X)[0])
    assert last["posterior"] == pytest.approx(theirs.predict_proba(X)[0])


def test_the_error_rate_is_worked_for_the_same_row_as_the_posterior():
    run = finished(example_spec("naive-bayes"))
    formulas = run.spec.algorithm.phase("posterior").formulas(run.moment(run.last))
    assert len(work(formulas).rows) == 1
