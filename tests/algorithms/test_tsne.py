import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import entropy
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness
from support import example_spec, finished, numerical_gradient

import mlviz
from mlviz.algorithms.dimensions import affinities


def divergence(P, Y):
    return entropy(squareform(P.astype(float), checks=False), 1 / (1 + pdist(Y, "sqeuclidean")))


def test_every_bell_has_the_perplexity_asked_for():
    run = finished(example_spec("t-sne", perplexity=12, max_iter=1))
    now = run.moment(run.last)
    p = np.exp(-now.state.beta[:, None] * squareform(pdist(now.data.X, "sqeuclidean")))
    np.fill_diagonal(p, 0)
    p /= p.sum(axis=1, keepdims=True)
    assert np.exp(entropy(p, axis=1)) == pytest.approx(12, rel=2e-4)
    assert np.allclose(now.state.P, (p + p.T) / (2 * len(p)), atol=1e-9)
    assert run.ending == "step_limit"


def test_the_forces_are_minus_the_gradient(monkeypatch):
    monkeypatch.setattr(affinities, "BLOCK", 40)
    rng = np.random.default_rng(0)
    P, Y = squareform(rng.dirichlet(np.ones(45))) / 2, rng.normal(size=(10, 2))
    gradient = numerical_gradient(lambda Y: divergence(P, Y), Y)
    assert -sum(affinities.forces(P, Y)) == pytest.approx(gradient, abs=1e-6)
    assert affinities.divergence(P, Y) == pytest.approx(divergence(P, Y), rel=1e-5)


def test_the_map_is_as_good_as_scikit_learns():
    X = load_digits().data[:200]
    ours = mlviz.train("t-sne", X).model
    theirs = TSNE(method="exact", random_state=0).fit(X)
    assert ours["kl_divergence"] == pytest.approx(theirs.kl_divergence_, rel=0.2)
    assert trustworthiness(X, ours["embedding"]) > 0.98


def test_an_impossible_perplexity_is_lowered():
    fit = mlviz.train("t-sne", [[0, 0], [0, 1], [1, 0], [8, 8], [8, 9]], perplexity=30)
    assert "Perplexity was lowered to 1.33" in fit.message
    assert squareform(pdist(fit.model["embedding"]))[3].argsort()[1] == 4


@pytest.mark.parametrize("seed", range(3))
def test_exaggeration_does_not_crush_a_small_map(seed):
    X = np.random.default_rng(seed).normal(size=(20, 2))
    Y = mlviz.train("t-sne", X, perplexity=15, seed=seed).model["embedding"]
    assert trustworthiness(X, Y) > 0.95
