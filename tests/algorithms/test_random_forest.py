from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier
from support import example_spec, finished, shape, states

import mlviz
from mlviz.algorithms.supervised import DECISION
from mlviz.arrays import Bounds


@pytest.mark.parametrize("limit", [{"max_depth": 3}, {"min_samples_leaf": 9}])
def test_without_randomness_each_tree_is_the_decision_tree(limit):
    X, y = shape("blobs", 300, noise=0.7)
    settings = {"n_estimators": 2, "bootstrap": False, "max_features": None}
    ours = mlviz.train("random-forest", X, y, **settings, **limit)
    assert np.array_equal(ours.predictions, mlviz.train("decision-tree", X, y, **limit).predictions)
    assert "oob_score" not in ours.model


def test_a_tree_weighs_each_point_by_its_draws():
    run = finished(example_spec("random-forest", n_estimators=1, max_depth=2, max_features=None))
    now = run.moment(run.last)
    X, y = now.data.X, now.data.y
    theirs = DecisionTreeClassifier(max_depth=2).fit(X, y, sample_weight=now.state.draws)
    assert pytest.approx(theirs.predict_proba(X)) == run.spec.algorithm.probabilities(now, X).T


@pytest.mark.parametrize(
    ("task", "load", "reference"),
    [
        ("classification", load_wine, RandomForestClassifier),
        ("regression", load_diabetes, RandomForestRegressor),
    ],
)
def test_it_scores_and_ranks_like_scikit_learn(task, load, reference):
    X, y = load(return_X_y=True)
    ours = mlviz.train("random-forest", X, y, task=task).model
    theirs = reference(max_features="sqrt", oob_score=True, random_state=0).fit(X, y)
    assert ours["oob_score"] == pytest.approx(theirs.oob_score_, abs=0.04)
    assert ours["feature_importances"] == pytest.approx(theirs.feature_importances_, abs=0.07)


def test_the_out_of_bag_error_asks_only_trees_that_never_saw_the_point():
    run = finished(example_spec("random-forest", n_estimators=4))
    data, votes = run.moment(0).data, [state for state in states(run) if state.phase == "vote"]
    total = sum(state.tree.outputs(data.X) * (state.draws == 0) for state in votes)
    wrong = (total.argmax(axis=0) != data.y)[total.any(axis=0)]
    assert votes[-1].oob_error == pytest.approx(wrong.mean())


@pytest.mark.parametrize("view", [Bounds(-3, 3, -2, 2), Bounds(-0.3, 0.3, -0.6, 0.2)])
def test_the_boxes_are_the_vote_and_the_boundary_is_square(view):
    run = finished(example_spec("random-forest", n_estimators=7, standardize=True))
    now = replace(run.moment(run.last), view=view)
    boxes, boundary = (m for m in run.spec.algorithm.draw(now).marks if m.key == DECISION)
    xy = np.random.default_rng(0).uniform(view[::2], view[1::2], (2000, 2))
    (x, y), (left, right, bottom, top) = xy.T[:, :, None], boxes.edges.T
    inside = (left < x) & (x <= right) & (bottom < y) & (y <= top)
    assert (inside.sum(axis=1) == 1).all()
    made = run.spec.algorithm.predict(now, now.data.from_canvas(xy))
    assert np.array_equal(boxes.role[inside.argmax(axis=1)], made)
    assert len(boundary.paths)
    assert (boundary.paths[:, 0] == boundary.paths[:, 1]).any(axis=1).all()


def test_too_large_a_forest_is_refused():
    X, y = shape("moons", 50_000)
    run = mlviz.train("random-forest", X, y, n_estimators=2000)
    assert (run.ending, run.steps) == ("unsuitable_data", 0)


def test_by_hand_one_tree_is_outvoted():
    run = finished(example_spec("random-forest/By hand"))
    now = run.moment(run.last)
    forest = now.state.forest
    assert [(oob.nonzero()[0] + 1).tolist() for oob in forest.out_of_bag] == [
        [1, 3],
        [1, 3],
        [3, 4, 6],
    ]
    assert [(tree.feature[0], tree.threshold[0]) for tree in forest.trees] == [
        (0, 3),
        (1, 4),
        (0, 5),
    ]
    shares = run.spec.algorithm.probabilities(now, now.data.X)
    assert shares[1] == pytest.approx([0, 0, 0, 2 / 3, 1, 1])
    # Of rows 1, 3, 4 and 6, only row 4 is wrong: the third tree alone left it out.
    assert now.loss == 1 / 4
