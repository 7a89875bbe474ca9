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
    assert pytest.approx(theirs.predict_proba(X)) == now.state.probabilities(X).T


def test_reweighing_gives_the_mistakes_half_of_the_weight():
    weighed = [s for s in states(finished(example_spec("adaboost"))) if s.phase == "weigh"]
    assert [s.weights[s.stump.wrong].sum() for s in weighed] == pytest.approx([0.5] * 19)


def test_a_perfect_stump_ends_the_run():
    run = mlviz.train("adaboost", [[0], [1], [4], [5]], list("AABB"))
    assert run.model["estimator_weights"].tolist() == [1]
    assert "no mistake" in run.message


def test_it_says_so_when_no_stump_beats_guessing():
    run = mlviz.train("adaboost", [[0, 0], [1, 1], [0, 1], [1, 0]], list("AABB"))
    assert run.ending == "unsuitable_data"
    assert np.size(run.model["estimator_weights"]) == 0
