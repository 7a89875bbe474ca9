import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture
from support import example_spec, finished, shape

import mlviz
from mlviz.algorithms.clustering.mixture.panels import best_bics
from mlviz.data.points import Points
from mlviz.training.workings import formulas_of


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
    curve = finished(example_spec("gaussian-mixture")).timeline.columns()["loss"]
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


def test_by_hand_gives_the_densities_the_responsibilities_and_all_three_updates():
    run = finished(example_spec("gaussian-mixture/By hand"))
    X = run.spec.prepared().X
    start, e_step, m_step = (
        {f.meaning.partition(";")[0]: f.value for f in formulas_of(run.spec.algorithm, now)}
        for now in map(run.moment, range(3))
    )
    order = start["mean"][:, 0].argsort()
    means, covariances = [[2, 2], [6, 2]], np.array([[[1, 0], [0, 1]], [[5, -1], [-1, 2]]]) / 2
    assert start["mean"][order] == pytest.approx(np.array(means))
    assert start["covariance matrix"][order] == pytest.approx(covariances, abs=2e-6)

    densities = np.transpose(
        [multivariate_normal(*each).pdf(X) for each in zip(means, covariances, strict=True)]
    )
    gamma = densities / densities.sum(axis=1, keepdims=True)
    assert e_step["Gaussian density"][:, order] == pytest.approx(densities, rel=1e-4)
    # Row 1 has squared Mahalanobis distances of 2 and 4, and the determinants are 1/4 and 9/4.
    assert e_step["responsibility of each component"][0, order[0]] == pytest.approx(
        1 / (1 + np.exp(-1) / 3), rel=1e-5
    )
    for k, weights in zip(order, gamma.T, strict=True):
        assert m_step["mixing coefficient"][k] == pytest.approx(weights.mean(), rel=1e-5)
        assert m_step["mean"][k] == pytest.approx(np.average(X, 0, weights), rel=1e-5)
        expected = np.cov(X.T, aweights=weights, bias=True)
        assert m_step["covariance matrix"][k] == pytest.approx(expected, rel=1e-4)


def test_by_hand_ends_where_a_tighter_tolerance_would():
    usual, tight = (
        finished(example_spec("gaussian-mixture/By hand", **more)) for more in ({}, {"tol": 1e-10})
    )
    gamma = usual.moment(usual.last).state.gamma
    assert gamma == pytest.approx(tight.moment(tight.last).state.gamma, abs=0.02)
    assert "collapsed" not in tight.message


def test_a_row_is_called_ambiguous_only_if_it_is():
    X = np.array([(0, 0), (1, 0), (0, 1), (50, 0), (51, 0), (50, 1)], float)
    apart = finished(example_spec("gaussian-mixture/By hand", Points.of(X, np.zeros(6, int))))
    near = finished(example_spec("gaussian-mixture/By hand"))
    assert apart.phase(1).sentence(apart.moment(1)).endswith("No point is ambiguous.")
    assert "Row 1 is the most ambiguous" in near.phase(1).sentence(near.moment(1))


def test_densities_that_underflow_are_worked_as_logarithms():
    X = 1e60 * np.random.default_rng(0).normal(size=(60, 6))
    run = finished(example_spec("gaussian-mixture", Points.of(X, np.zeros(60, int)), 0, False))
    (gamma, _) = formulas_of(run.spec.algorithm, run.moment(1))
    assert gamma.value == pytest.approx(run.moment(1).state.gamma.T)
