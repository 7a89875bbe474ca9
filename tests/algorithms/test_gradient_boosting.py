import numpy as np
import pytest
from sklearn import ensemble
from support import example_spec, finished, shape

import mlviz
from mlviz.data.datasets import Real
from mlviz.data.shapes import Shape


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
    assert now.state.predict(X) == pytest.approx(theirs.predict(X))
    assert now.state.model.fitted == pytest.approx(theirs.predict(X))
    importances = algorithm.learned(now)["feature_importances"]
    assert importances == pytest.approx(theirs.feature_importances_, abs=0.01)
    if not data.regression:
        assert pytest.approx(theirs.predict_proba(X)) == now.state.probabilities(X).T


def test_certainty_does_not_break_the_newton_step():
    X, y = shape("separable", 40)
    run = mlviz.train("gradient-boosting", X, y, learning_rate=50, n_estimators=30)
    assert run.ending == "converged"
    assert np.array_equal(run.predictions, y)


def test_a_rate_that_overshoots_is_named():
    run = mlviz.train("gradient-boosting", *shape("sine"), task="regression", learning_rate=3)
    assert "learning rate" in run.message
