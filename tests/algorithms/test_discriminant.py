import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from support import example_spec, finished
from worked import worked

import mlviz
from mlviz.data.datasets import Real
from mlviz.scene.words import number, place


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
@pytest.mark.parametrize("standardize", [False, True])
def test_it_matches_scikit_learn(load, standardize):
    X, y = load(return_X_y=True)
    theirs = LinearDiscriminantAnalysis(solver="eigen").fit(X, y)
    ours = mlviz.train("discriminant-analysis", X, y, standardize=standardize)
    for name in ("means", "priors", "explained_variance_ratio"):
        assert ours.model[name] == pytest.approx(getattr(theirs, f"{name}_"))
    # Only the differences between classes matter, and its solvers differ in the rest.
    for name in ("coef", "intercept"):
        gap = ours.model[name] - getattr(theirs, f"{name}_")
        assert gap - (gap[0] if len(gap) > 1 else 0) == pytest.approx(0, abs=1e-4)
    assert np.array_equal(ours.predictions, theirs.predict(X))


def test_constant_pixels_do_no_harm():
    X, y = load_digits(return_X_y=True)
    ours = mlviz.train("discriminant-analysis", X, y)
    assert np.mean(ours.predictions == LinearDiscriminantAnalysis().fit(X, y).predict(X)) > 0.998


@pytest.mark.parametrize("shrinkage", [0, 0.3, 1])
def test_directions_and_probabilities_match_scikit_learn(shrinkage):
    run = finished(example_spec("discriminant-analysis", shrinkage=shrinkage))
    now = run.moment(run.last)
    state = now.state
    X, y = state.X, state.y
    theirs = LinearDiscriminantAnalysis(solver="eigen", shrinkage=shrinkage).fit(X, y)
    assert pytest.approx(theirs.predict_proba(X)) == run.spec.algorithm.probabilities(now, X).T
    assert abs(state.w_pca @ PCA().fit(X).components_[0]) == pytest.approx(1)
    if not shrinkage:
        direction = theirs.scalings_[:, 0] / np.linalg.norm(theirs.scalings_[:, 0])
        assert abs(state.w @ direction) == pytest.approx(1)
        assert abs(state.w @ state.w_pca) < 0.5


def test_by_hand():
    run = finished(example_spec("discriminant-analysis/By hand"))
    pooled, pca, fisher, last = (worked(run, step) for step in (2, 3, 4, 5))
    assert pooled["within-class covariance"].tolist() == [[4, 4], [4, 8]]
    assert pooled["between-class covariance"].tolist() == [[4, 0], [0, 0]]
    assert [pca["its largest eigenvalue"], pca["Fisher criterion"]] == pytest.approx([12, 0.2])
    assert fisher["Fisher's direction"] == pytest.approx([2, -1])
    assert fisher["eigenvector equation"] == pytest.approx(2 * np.array([2, -1]) / 5**0.5)
    assert fisher["Fisher criterion"] == pytest.approx(2)
    assert last["discriminant function"] == pytest.approx(np.log(0.5) + np.array([3, -5]))


def test_standardized_sentences_panels_and_formulas_share_their_units():
    run = finished(example_spec("discriminant-analysis", Real("wine"), standardize=True))
    X, y = load_wine(return_X_y=True)
    theirs = LinearDiscriminantAnalysis(solver="lsqr").fit((X - X.mean(axis=0)) / X.std(axis=0), y)
    algorithm, now = run.spec.algorithm, run.moment(2)
    table, grid = algorithm.draw(now).panels()
    assert place(theirs.means_[0]) in algorithm.phase("means").sentence(run.moment(0))
    assert place(theirs.means_[0]) in table.rows[0]
    assert place(theirs.covariance_.diagonal()) in algorithm.phase("pool").sentence(now)
    assert grid.text(12, 12) == number(theirs.covariance_[12, 12])
    assert worked(run, 2)["within-class covariance"] == pytest.approx(theirs.covariance_)
