import numpy as np
import pytest
from sklearn.mixture import GaussianMixture
from support import example_spec, finished, shape

import mlviz
from mlviz.algorithms.clustering.mixture.panels import best_bics


@pytest.mark.parametrize("kind", ["full", "diag", "spherical"])
def test_it_reaches_scikit_learns_optimum(kind):
    X, _ = shape("blobs", noise=0.4)
    settings = {"n_components": 3, "covariance_type": kind, "tol": 1e-12, "max_iter": 2000}
    ours = mlviz.train("gaussian-mixture", X, **settings)
    theirs = GaussianMixture(**settings, random_state=0).fit(X)
    mine, others = ours.model["means"][:, 0].argsort(), theirs.means_[:, 0].argsort()
    for name in ("means", "weights", "covariances"):
        assert ours.model[name][mine] == pytest.approx(
            getattr(theirs, f"{name}_")[others], abs=1e-4
        )
    assert ours.model["score_samples"] == pytest.approx(theirs.score_samples(X), abs=1e-3)
    assert ours.metrics["log_likelihood"] == pytest.approx(theirs.score(X))
    assert ours.metrics["bic"] == pytest.approx(theirs.bic(X))


def test_the_likelihood_never_falls():
    curve = finished(example_spec("gaussian-mixture")).timeline.columns()["curve"]
    assert (np.diff(curve) >= -1e-9).all()


def test_standardizing_leaves_the_answer_in_the_users_units():
    X = shape("blobs", noise=0.1)[0] * [10, 30]
    plain, scaled = (mlviz.train("gaussian-mixture", X, standardize=s) for s in (False, True))
    assert scaled.metrics["bic"] == pytest.approx(plain.metrics["bic"], rel=1e-5)
    assert np.sort(scaled.model["covariances"], axis=0) == pytest.approx(
        np.sort(plain.model["covariances"], axis=0), abs=0.02
    )


@pytest.mark.parametrize("scale", [1, 1e9])
def test_a_collapsed_component_stays_finite_and_is_named(scale):
    X = scale * np.array([[0, 0], [1, 1], [2, 2]] + [[9, 0]] * 3)
    run = mlviz.train("gaussian-mixture", X, n_components=2)
    assert np.isfinite(list(run.metrics.values())).all()
    assert "collapsed" in run.message


def test_bic_is_lowest_at_the_true_number_of_groups():
    assert best_bics(example_spec("gaussian-mixture").prepared(), "full", 1e-6).argmin() + 1 == 3
