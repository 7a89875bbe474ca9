import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.naive_bayes import GaussianNB
from support import example_spec, finished

import mlviz
from mlviz.scene.words import percent


@pytest.mark.parametrize("smoothing", [1e-9, 0.01])
def test_it_matches_scikit_learn(smoothing):
    X, y = load_wine(return_X_y=True)
    theirs = GaussianNB(var_smoothing=smoothing).fit(X, y)
    ours = mlviz.train("naive-bayes", X, y, var_smoothing=smoothing)
    for name in ("theta", "var", "class_prior"):
        assert ours.model[name] == pytest.approx(getattr(theirs, f"{name}_"))
    assert np.array_equal(ours.predictions, theirs.predict(X))


def test_standardizing_leaves_the_model_in_the_users_units():
    X, y = load_wine(return_X_y=True)
    theirs = GaussianNB(var_smoothing=0).fit(X, y)
    ours = mlviz.train("naive-bayes", X, y, standardize=True)
    assert ours.model["theta"] == pytest.approx(theirs.theta_)
    assert ours.model["var"] == pytest.approx(theirs.var_)


def test_the_probe_works_out_scikit_learns_posterior():
    run = finished(example_spec("naive-bayes/Priors matter"))
    now, xy = run.moment(run.last), np.array([1.0, 0.5])
    theirs = GaussianNB().fit(now.data.X, now.data.y)
    assert pytest.approx(theirs.predict_proba(now.data.X)) == now.state.probabilities(now.data.X).T
    text = run.spec.algorithm.draw(now).probe(xy)
    assert "0.9 × " in text
    assert all(percent(p) in text for p in theirs.predict_proba([xy])[0])
