from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from support import VIEW, example_spec, finished
from worked import worked

import mlviz
from mlviz.algorithms.bayes.naive.model import scores
from mlviz.data.datasets import Real
from mlviz.data.frames import encoded
from mlviz.data.inputs import as_points
from mlviz.data.points import Points
from mlviz.data.tennis import tennis
from mlviz.maths.working import work
from mlviz.scene.words import number, percent
from mlviz.training.engine import Engine
from mlviz.training.messages import Request, Seek
from mlviz.training.run import END, Run
from mlviz.training.workings import formulas_of, with_scratch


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


def days(numbers):
    rng = np.random.default_rng(0)
    y = rng.integers(0, 3, 90)
    codes = np.c_[(y + rng.integers(0, 2, 90)) % 4, rng.integers(0, 2, 90) | (y == 1)]
    X = rng.normal(y[:, None], 1, (90, numbers))
    table = pd.DataFrame(X).assign(
        sky=np.array([*"abcd"])[codes[:, 0]], wind=np.array([*"no"])[codes[:, 1]]
    )
    return table, codes, X, y


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("alpha", [0.3, 1])
@pytest.mark.parametrize("numbers", [0, 2])
def test_categories_are_counted_beside_gaussians_for_numbers(numbers, alpha, standardize):
    table, codes, X, y = days(numbers)
    joint = CategoricalNB(alpha=alpha).fit(codes, y).predict_joint_log_proba(codes)
    if numbers:
        joint += GaussianNB(priors=[1 / 3] * 3).fit(X, y).predict_joint_log_proba(X)
    run = mlviz.train(
        "naive-bayes", table, y, categorical="native", alpha=alpha, standardize=standardize
    )
    assert run.predictions.tolist() == run.predict(table).tolist() == joint.argmax(axis=1).tolist()
    assert run.model["theta"].shape == (3, numbers)


def test_the_textbooks_new_day_is_no_day_for_tennis():
    """Mitchell (1997), section 6.9.1: 0.0206 against 0.0053."""
    run = Run(example_spec("naive-bayes", tennis().points, categorical="native", alpha=0))
    run.reach(END)
    now = run.moment(run.last)
    day = encoded([["Sunny", "Cool", "High", "Strong"]], now.data.given_features)
    assert np.exp(scores(now, day)).ravel() == pytest.approx([0.0206, 0.0053], abs=5e-5)


@pytest.mark.parametrize("standardize", [False, True])
def test_the_formulas_hold_with_categories_and_numbers_together(standardize):
    table, _, _, y = days(2)
    spec = example_spec("naive-bayes", as_points(table, y)[0], categorical="native")
    run = Run(replace(spec, standardize=standardize))
    run.reach(END)
    for step in range(run.last + 1):
        frame = Engine().serve(Request((run.spec,), VIEW, commands=(Seek(step),)))
        assert frame.picture.panels[0].title.startswith("P(value | class)"), frame.message
        formulas = [
            f
            for f in formulas_of(
                run.spec.algorithm, with_scratch(run, run.moment(step), lambda: False)
            )
            if f.computed is not None
        ]
        assert formulas
        for formula in formulas:
            assert np.ravel(formula.value) == pytest.approx(np.ravel(formula.computed)), (
                formula.meaning
            )
