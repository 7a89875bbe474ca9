from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import hinge_loss, log_loss, zero_one_loss
from sklearn.svm import SVC
from support import VIEW, example_spec, finished, shape, states
from worked import worked

import mlviz
from mlviz.data.shapes import Shape
from mlviz.scene.words import number
from mlviz.training.result import Result
from mlviz.training.run import END


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("name", ["overlapping", "blobs"])
@pytest.mark.parametrize(
    "settings", [{"alpha": 1e-4}, {"alpha": 0.1}, {"alpha": 3}, {"tol": None, "max_iter": 9}]
)
def test_in_order_it_matches_scikit_learn_to_the_epoch(name, settings):
    spec = example_spec("sgd-svm", Shape(name, 60), **{"alpha": 0.01, "shuffle": False} | settings)
    ours, data = Result(spec, None), spec.prepared()
    theirs = SGDClassifier(**spec.algorithm.reference(data, spec.params)[0].arguments)
    assert np.array_equal(ours.predictions, theirs.fit(data.X, data.y).predict(data.X))
    for value in ("coef", "intercept", "n_iter"):
        assert ours.model[value] == pytest.approx(getattr(theirs, f"{value}_"))
    assert ours.ending == ("step_limit" if "tol" in settings else "converged")


@pytest.mark.parametrize("seed", range(4))
def test_it_nears_the_exact_svm(seed):
    X, y = shape("overlapping", 100)
    exact = SVC(kernel="linear", C=1 / (0.1 * 100), tol=1e-8).fit(X, y)
    least = hinge_loss(y, exact.decision_function(X)) + 0.05 * (exact.coef_**2).sum()
    ours = mlviz.train("sgd-svm", X, y, alpha=0.1, seed=seed)
    assert least < ours.metrics["objective"] < 1.02 * least


def test_by_hand():
    run = finished(example_spec("sgd-svm/By hand"))
    updates = [(s.margin, s.eta, *s.w, s.b) for s in states(run) if s.phase == "update"]
    assert np.array(updates[:4]) == pytest.approx(
        np.array(
            [
                (0, 1, 2, 1, 1),
                (2, 1 / 2, 1, 1 / 2, 1),
                (3, 1 / 3, 2 / 3, 1 / 3, 1),
                (-1 / 3, 1 / 4, 1 / 2, 3 / 4, 3 / 4),
            ]
        )
    )
    assert worked(run, 9)["objective"] == pytest.approx((0.5 + 0.25) / 4 + 13 / 32)


def test_the_three_losses_and_the_margin_are_drawn_from_the_data():
    run = finished(example_spec("sgd-svm"))
    now, algorithm = replace(run.moment(END), view=VIEW.bounds), run.spec.algorithm
    scene, y, f = algorithm.draw(now), now.state.y, algorithm.decision(now, now.data.X)[1]
    plot, _, means = scene.panels()
    bits = log_loss(y, 1 / (1 + np.exp(-f))) / np.log(2)
    expected = hinge_loss(y, f), bits, zero_one_loss(y, np.sign(f))
    assert [bar.value for bar in means.bars] == pytest.approx(expected)
    *curves, points = plot.marks
    heights = [np.interp([-1, 0, 0.5, 2], *line.paths[0].T) for line in curves]
    assert np.array(heights) == pytest.approx(
        np.array([[1, 1, 0, 0], [1.895, 1, 0.684, 0.183], [2, 1, 0.5, 0]]), abs=1e-3
    )
    assert points.xy == pytest.approx(np.c_[y * f, np.maximum(0, 1 - y * f)])
    regions, (x1, x2) = scene.marks[0], now.data.xy[0]
    assert regions.margin == 1
    assert regions.leads(np.array([x1]), np.array([x2]))[1, 0, 0] == pytest.approx(f[0])
    assert scene.figures[0][1] == number(2 / np.linalg.norm(now.state.w))


def test_a_stop_far_from_the_minimum_says_so():
    X, y = shape("overlapping", noise=1)
    assert "raise α" in mlviz.train("sgd-svm", 1000 * X, y).message
