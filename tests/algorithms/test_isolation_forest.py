import numpy as np
import pytest
from sklearn.ensemble import IsolationForest
from support import example_spec, finished, shape, states

import mlviz


def test_scores_agree_with_scikit_learn():
    X, _ = shape("strays", 400)
    ours = mlviz.train("isolation-forest", X, n_estimators=300).model["score_samples"]
    theirs = IsolationForest(n_estimators=300, random_state=0).fit(X).score_samples(X)
    assert ours == pytest.approx(theirs, abs=0.04)
    assert ours.mean() == pytest.approx(theirs.mean(), abs=0.005)


def test_contamination_is_the_share_flagged():
    X, _ = shape("strays", 200)
    run = mlviz.train("isolation-forest", X, contamination=0.1)
    assert np.sum(run.predictions == -1) == 20
    assert np.array_equal(run.predict(X), run.predictions)
    assert run.predict([[9, 9], [1.3, 0.6]]).tolist() == [-1, 1]


@pytest.mark.parametrize("contamination", ["auto", 0.2])
def test_identical_points_are_all_normal(contamination):
    run = mlviz.train("isolation-forest", [[1, 2]] * 9, contamination=contamination)
    assert run.predictions.tolist() == [1] * 9


def test_a_new_threshold_keeps_the_trees():
    spec = example_spec("isolation-forest")
    run = finished(spec)
    last, before = run.last, run.moment(run.last).state
    assert run.adjust(example_spec("isolation-forest", spec.data, contamination=0.3))
    run.reach(last + 1)
    after = run.moment(run.last).state
    assert (run.last, after.forest) == (last, before.forest)
    assert after.tau < before.tau


def test_by_hand():
    steps = list(states(finished(example_spec("isolation-forest/By hand"))))
    first, second = (state.h for state in steps if state.phase == "path")
    c3, c6 = 2 * (np.log(2) + 0.5772157) - 4 / 3, 2 * (np.log(5) + 0.5772157) - 10 / 6
    assert first == pytest.approx([1, 3 + c3, 3 + c3, 2, 3, 3 + c3])
    assert second == pytest.approx([1, 2, 3 + c3, 3, 3 + c3, 3 + c3])
    *_, last = steps
    assert last.s == pytest.approx(2 ** (-(first + second) / 2 / c6))
    assert last.tau == pytest.approx((last.s[0] + last.s[3]) / 2)
    assert last.anomaly.nonzero()[0].tolist() == [0]
