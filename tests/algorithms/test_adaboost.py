import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from support import example_spec, finished, states

import mlviz
from mlviz.data.shapes import Shape


@pytest.mark.parametrize("name", ["moons", "blobs"])
@pytest.mark.parametrize("rate", [1, 0.4])
def test_it_matches_scikit_learn(name, rate):
    run = finished(example_spec("adaboost", Shape(name, 200, 0.6), learning_rate=rate))
    now = run.moment(run.last)
    X, ours = now.data.X, run.spec.algorithm.learned(now)
    (reference,) = run.spec.algorithm.reference(now.data, now.params)
    theirs = AdaBoostClassifier(**reference.arguments).fit(X, now.data.y)
    for value in ours:
        assert ours[value] == pytest.approx(getattr(theirs, f"{value}_"))
    assert pytest.approx(theirs.predict_proba(X)) == run.spec.algorithm.probabilities(now, X).T


def test_reweighting_gives_the_mistakes_half_of_the_weight():
    reweighted = [s for s in states(finished(example_spec("adaboost"))) if s.phase == "reweight"]
    assert [s.w[s.wrong].sum() for s in reweighted] == pytest.approx([0.5] * 19)


def test_a_perfect_stump_ends_the_run():
    run = mlviz.train("adaboost", [[0], [1], [4], [5]], list("AABB"))
    assert run.model["estimator_weights"].tolist() == [1]
    assert "no mistake" in run.message


def test_it_says_so_when_no_stump_beats_chance():
    run = mlviz.train("adaboost", [[0, 0], [1, 1], [0, 1], [1, 0]], list("AABB"))
    assert run.ending == "unsuitable_data"
    assert np.size(run.model["estimator_weights"]) == 0


def test_by_hand():
    run = finished(example_spec("adaboost/By hand"))
    _, first, _, reweighted, *_, second_reweighting, _, last = states(run)
    assert first.wrong.nonzero()[0].tolist() == [5]
    assert reweighted.w == pytest.approx([0.1] * 5 + [0.5])
    assert 16 * second_reweighting.w == pytest.approx([4, 4, 1, 1, 1, 5])
    assert last.epsilons == pytest.approx([1 / 6, 1 / 5, 1 / 8])
    assert last.alphas == pytest.approx(np.log([5, 4, 7]))
    assert run.moment(run.last).loss == 0


def test_alpha_is_called_sammes_and_is_twice_the_classic_one():
    now = (run := finished(example_spec("adaboost/By hand"))).moment(2)
    vote = run.spec.algorithm.phase("vote")
    alpha, classic, *_ = vote.formulas(now)
    assert "SAMME" in alpha.meaning
    assert "twice the classic" in vote.sentence(now)
    assert (alpha.value, classic.value) == pytest.approx((np.log(5), np.log(5) / 2))


def test_a_huge_learning_rate_does_not_overflow_the_weights():
    run = finished(example_spec("adaboost/By hand", learning_rate=1000))
    *_, new = run.spec.algorithm.phase("reweight").formulas(now := run.moment(3))
    assert new.value == pytest.approx(now.state.w)
    assert now.state.w == pytest.approx([0] * 5 + [1])
