import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from support import example_spec, finished

import mlviz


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
    state = run.moment(run.last).state
    X, y = state.X, state.y
    theirs = LinearDiscriminantAnalysis(solver="eigen", shrinkage=shrinkage).fit(X, y)
    assert pytest.approx(theirs.predict_proba(X)) == state.probabilities(X).T
    assert abs(state.widest @ PCA().fit(X).components_[0]) == pytest.approx(1)
    if not shrinkage:
        direction = theirs.scalings_[:, 0] / np.linalg.norm(theirs.scalings_[:, 0])
        assert abs(state.best @ direction) == pytest.approx(1)
        assert abs(state.best @ state.widest) < 0.5
