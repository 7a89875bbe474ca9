from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import entropy
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness
from support import example_spec, finished, numerical_gradient, states, worked

import mlviz
from mlviz.algorithms.dimensions.tsne import affinities
from mlviz.algorithms.variables import Unkept
from mlviz.training.workings import workings_of


def divergence(P, Y):
    return entropy(squareform(P.astype(float), checks=False), 1 / (1 + pdist(Y, "sqeuclidean")))


def test_every_point_has_the_perplexity_asked_for():
    run = finished(example_spec("t-sne", perplexity=12, max_iter=1))
    now = run.moment(run.last)
    p = np.exp(-now.state.beta[:, None] * squareform(pdist(now.data.X, "sqeuclidean")))
    np.fill_diagonal(p, 0)
    p /= p.sum(axis=1, keepdims=True)
    assert np.exp(entropy(p, axis=1)) == pytest.approx(12, rel=2e-4)
    assert np.allclose(now.state.P, (p + p.T) / (2 * len(p)), atol=1e-9)
    assert run.ending == "step_limit"


@pytest.mark.parametrize("block", [8, affinities.BLOCK])
def test_by_hand_descends_the_gradient_of_the_divergence(block, monkeypatch):
    monkeypatch.setattr(affinities, "BLOCK", block)
    steps = [s for s in states(finished(example_spec("t-sne/By hand"))) if s.phase == "descend"]
    assert [state.t for state in steps] == [1, 2, 3, 4]
    for state in steps:
        gradient = numerical_gradient(partial(divergence, state.P), state.Y_old)
        assert state.g == pytest.approx(gradient, rel=1e-3, abs=1e-9)
        assert state.kl == pytest.approx(divergence(state.P, state.Y), rel=1e-4)
    assert steps[-1].kl < steps[0].kl / 5


def test_by_hand_starts_from_gaussians_of_two_neighbours():
    state = finished(example_spec("t-sne/By hand")).moment(8).state
    kernel = np.exp(-np.array([1, 13, 26]) / (2 * 2.152**2))
    assert state.p[0, 1:] == pytest.approx(kernel / kernel.sum(), rel=2e-3)
    assert state.Q[0, 1:] == pytest.approx(1 / 12)


def by_hand(step, start, row=None):
    values = worked("t-sne/By hand", step, row)
    (value,) = (value for meaning, value in values.items() if meaning.startswith(start))
    return value


def test_the_loss_is_the_joint_divergence_during_the_search_too():
    run = finished(example_spec("t-sne/By hand"))
    for step in range(9):
        now = run.moment(step)
        P = (now.state.p + now.state.p.T) / 8
        assert now.loss == pytest.approx(divergence(P, now.state.Y), rel=1e-5)
    assert run.moment(7).loss == pytest.approx(0.378, abs=5e-4)


def test_a_near_miss_is_neither_written_nor_counted_as_the_target():
    run = finished(example_spec("t-sne/By hand"))
    sentences = [run.phase(step).sentence(run.moment(step)) for step in range(8)]
    assert "perplexity of 1.99" in sentences[1]
    assert "0 of the 4 points" in sentences[1]
    assert "4 of the 4 points" in sentences[7]


def test_by_hand_works_out_each_precision_and_gain():
    first = 1 / ((13 + 26) / 2 - 1)
    assert by_hand(0, "first precision") == pytest.approx(first)
    assert by_hand(1, "precision, doubled") == pytest.approx(2 * first)
    assert by_hand(2, "precision, by bisection") == pytest.approx(1.5 * first)
    gains = [by_hand(step, "gain")[0] for step in range(9, 13)]
    assert gains == pytest.approx([0.8, 1, 1.2, 1.4])


def test_an_earlier_iteration_is_worked_without_waiting_for_its_large_arrays():
    run = finished(example_spec("t-sne"))
    now = run.moment(run.last - 1)
    assert isinstance(now.state.Q, Unkept)
    hurried, patient = (workings_of(run, now, None, "", lambda s=s: s) for s in (True, False))
    assert (hurried.complete, patient.complete) == (False, True)
    assert hurried.working == patient.working is not None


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
