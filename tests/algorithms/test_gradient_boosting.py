import numpy as np
import pytest
from sklearn import ensemble
from support import example_spec, finished, shape, states

import mlviz
from mlviz.data.datasets import Real
from mlviz.data.shapes import Shape
from mlviz.debugger.source import listing_of


@pytest.mark.parametrize(
    "data", [Shape("sine"), Real("diabetes"), Shape("moons", 200, 0.7), Shape("blobs", 200, 0.8)]
)
def test_it_matches_scikit_learn(data):
    task = "regression" if data.regression else "classification"
    run = finished(example_spec("gradient-boosting", data, task=task, min_samples_leaf=5))
    now, algorithm = run.moment(run.last), run.spec.algorithm
    (reference,) = algorithm.reference(now.data, now.params)
    theirs = getattr(ensemble, reference.path.split(".")[1])(**reference.arguments)
    theirs.fit(X := now.data.X, now.data.y)
    assert algorithm.predict(now, X) == pytest.approx(theirs.predict(X))
    assert algorithm.fitted(now) == pytest.approx(theirs.predict(X))
    importances = algorithm.learned(now)["feature_importances"]
    assert importances == pytest.approx(theirs.feature_importances_, abs=0.01)
    if not data.regression:
        assert pytest.approx(theirs.predict_proba(X)) == algorithm.probabilities(now, X).T


def test_certainty_does_not_break_the_newton_step():
    X, y = shape("separable", 40)
    run = mlviz.train("gradient-boosting", X, y, learning_rate=50, n_estimators=30)
    assert run.ending == "converged"
    assert np.array_equal(run.predictions, y)


def test_a_rate_that_overshoots_is_named():
    run = mlviz.train("gradient-boosting", *shape("sine"), task="regression", learning_rate=3)
    assert "learning rate" in run.message


def test_by_hand():
    start, residuals, tree, update, *_, last = states(
        finished(example_spec("gradient-boosting/By hand"))
    )
    assert (start.F0, start.loss) == (6, 18.5)
    assert residuals.r.tolist() == [-5, -3, 2, 6]
    assert tree.h.tolist() == [-4, -4, 4, 4]
    assert (update.F.tolist(), update.loss) == ([4, 4, 8, 8], 6.5)
    assert pytest.approx([10 / 3, 10 / 3, 22 / 3, 10]) == last.F
    assert last.loss == pytest.approx(2.5)


def test_by_hand_with_two_classes():
    _, residuals, tree, update, *_ = states(
        finished(example_spec("gradient-boosting/By hand: two classes"))
    )
    steps = np.array([-0.8 / 0.48] * 2 + [0.8 / 0.72] * 3)
    assert residuals.r == pytest.approx([-0.4, -0.4, 0.6, -0.4, 0.6])
    assert tree.h == pytest.approx(steps)
    assert pytest.approx(np.log(2 / 3) + steps / 2) == update.F


@pytest.mark.parametrize("preset", ["By hand", "Two classes", "Three classes"])
def test_the_update_is_the_highlighted_block(preset):
    run = finished(example_spec(f"gradient-boosting/{preset}"))
    assert "F = F + nu * h" in listing_of(run.timeline.at_or_before(run.last).site).block
