import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from support import example_spec, finished, shape
from worked import worked

import mlviz
from mlviz.training.run import END

QDA = "quadratic-discriminant"


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
@pytest.mark.parametrize(("reg_param", "standardize"), [(0, False), (0, True), (0.3, False)])
def test_it_matches_scikit_learn(load, reg_param, standardize):
    X, y = load(return_X_y=True)
    theirs = QuadraticDiscriminantAnalysis(reg_param=reg_param, store_covariance=True, tol=0)
    ours = mlviz.train(QDA, X, y, reg_param=reg_param, standardize=standardize)
    assert np.array_equal(ours.predictions, theirs.fit(X, y).predict(X))
    for name in ("means", "priors", "covariance", "scalings"):
        assert ours.model[name] == pytest.approx(np.array(getattr(theirs, f"{name}_")), 1e-5, 1e-9)
    cosines = (ours.model["rotations"] * theirs.rotations_).sum(axis=1)
    assert np.abs(cosines[:, :4]) == pytest.approx(1)


@pytest.mark.parametrize("reg_param", [0, 0.3, 1])
def test_the_posteriors_match_scikit_learn(reg_param):
    run = finished(example_spec(QDA, reg_param=reg_param))
    now = run.moment(END)
    X = now.data.X
    theirs = QuadraticDiscriminantAnalysis(reg_param=reg_param).fit(X, now.data.y)
    assert pytest.approx(theirs.predict_proba(X)) == run.spec.algorithm.probabilities(now, X).T


def test_with_equal_covariances_it_is_lda_and_with_one_feature_naive_bayes():
    (X, y), grid = shape("moons", 80), np.random.default_rng(0).normal(size=(500, 2))
    twins = np.r_[X, X + np.array([1, 2])], np.repeat([0, 1], 80)
    for other, data, rows in (
        ("discriminant-analysis", twins, grid),
        ("naive-bayes", (X[:, :1], y), grid[:, :1]),
    ):
        ours, theirs = (mlviz.train(name, *data).predict(rows) for name in (QDA, other))
        assert np.array_equal(ours, theirs)


def test_by_hand():
    run = finished(example_spec(f"{QDA}/By hand"))
    distances, last = worked(run, 2), worked(run, 3)
    assert run.moment(1).state.S.tolist() == [[[1, 0], [0, 1]], [[8, 4], [4, 4]]]
    assert distances["squared Mahalanobis distance"] == pytest.approx([2, 6.5])
    assert last["log determinant"] == pytest.approx(np.log([1, 16]))
    assert last["discriminant function"] == pytest.approx(np.log([0.5, 0.5 / 4]) - [1, 3.25])


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[5, 5]], "1 training point, and needs at least 3"),
        ([[5, 5], [6, 5], [8, 5]], "x2 does not vary"),
        ([[5, 0.5], [6, 0.6], [8, 0.8]], "collinear"),
    ],
)
def test_a_singular_covariance_is_named_with_its_cause_and_its_cure(rows, cause):
    X, y = [[0, 0], [1, 0], [0, 1], *rows], ["fine"] * 3 + ["flat"] * len(rows)
    run = mlviz.train(QDA, X, y)
    assert run.ending == "unsuitable_data"
    assert all(words in run.message for words in ("class flat is singular", cause, "reg_param"))
    assert mlviz.train(QDA, X, y, reg_param=0.1).metrics["accuracy"] == 1


def test_constant_pixels_need_regularising():
    X, y = load_digits(return_X_y=True)
    assert "reg_param" in mlviz.train(QDA, X, y).message
    theirs = QuadraticDiscriminantAnalysis(reg_param=0.1).fit(X, y).predict(X)
    assert np.array_equal(mlviz.train(QDA, X, y, reg_param=0.1).predictions, theirs)


def test_the_units_do_not_make_a_covariance_singular():
    X, y = shape("xor")
    usual, scaled = (mlviz.train(QDA, rows, y).predictions for rows in (X, X * [1e-9, 1e9]))
    assert np.array_equal(usual, scaled)
