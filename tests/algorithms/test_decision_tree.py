import numpy as np
import pytest
from scipy.stats import entropy
from sklearn.datasets import load_diabetes, load_digits, load_iris, load_wine
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from support import example_spec, finished, shape, worked

import mlviz
from mlviz.algorithms.supervised import DECISION
from mlviz.algorithms.trees.decision_tree import phases
from mlviz.algorithms.trees.decision_tree.picture import predict
from mlviz.data.drawing import Extract
from mlviz.data.points import Points
from mlviz.maths.notation import latex
from mlviz.maths.working import work
from mlviz.training.result import Result


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize(
    "limit",
    [{"max_depth": 3}, {"min_samples_leaf": 12}, {"max_leaf_nodes": 7}, {"ccp_alpha": 0.02}, {}],
)
def test_it_matches_scikit_learn(criterion, limit):
    X, y = shape("blobs", 300, noise=0.7)
    ours = mlviz.train("decision-tree", X, y, criterion=criterion, **limit)
    theirs = DecisionTreeClassifier(criterion=criterion, random_state=0, **limit).fit(X, y)
    assert np.array_equal(ours.predictions, theirs.predict(X))
    assert ours.model["threshold"][0] == pytest.approx(theirs.tree_.threshold[0])
    if limit:  # among the smallest leaves, equal gains are settled differently
        assert ours.model["n_leaves"] == theirs.get_n_leaves()


def test_entropy_at_the_root_of_iris():
    run = mlviz.train("decision-tree", *load_iris(return_X_y=True), criterion="entropy")
    assert f"{run.model['impurity'][0]:.3f}" == "1.585"


def test_trying_one_feature_makes_the_seed_matter():
    X, y = shape("moons")
    runs = [mlviz.train("decision-tree", X, y, max_features=1, seed=seed) for seed in range(8)]
    assert {run.model["feature"][0] for run in runs} == {0, 1}


@pytest.mark.parametrize(
    "limit", [{"max_depth": 3}, {"min_samples_leaf": 20}, {"max_leaf_nodes": 9}, {"ccp_alpha": 90}]
)
def test_regression_matches_scikit_learn(limit):
    X, y = load_diabetes(return_X_y=True)
    ours = mlviz.train("decision-tree", X, y, task="regression", **limit)
    theirs = DecisionTreeRegressor(random_state=0, **limit).fit(X, y)
    assert ours.predictions == pytest.approx(theirs.predict(X))
    assert ours.model["feature_importances"] == pytest.approx(theirs.feature_importances_)


def test_regression_on_large_targets_keeps_their_differences():
    X, y = shape("sine", 60)
    run = mlviz.train("decision-tree", X, y + 1e9, task="regression")
    assert np.array_equal(run.predictions, y + 1e9)


def test_balanced_classes_match_scikit_learn():
    X, y = shape("imbalanced", 300, noise=0.8)
    settings = {"max_depth": 2, "class_weight": "balanced"}
    ours = mlviz.train("decision-tree", X, y, **settings).predictions
    assert np.array_equal(ours, DecisionTreeClassifier(**settings).fit(X, y).predict(X))
    assert ours.sum() > mlviz.train("decision-tree", X, y, max_depth=2).predictions.sum()


def test_a_tree_that_could_grow_too_large_is_refused():
    X = np.arange(6000.0)[:, None]
    assert "limit" in mlviz.train("decision-tree", X, X, task="regression").message
    assert mlviz.train("decision-tree", X, X, task="regression", max_depth=2).ending == "converged"


def last_moment_on_wine(axes):
    points = Extract("", Points.of(*load_wine(return_X_y=True)), axes).points()
    run = finished(example_spec("decision-tree", points, standardize=True))
    return run.moment(run.last), run.spec.algorithm.draw(run.moment(run.last))


def test_boxes_on_two_of_many_features_are_the_predictions():
    now, scene = last_moment_on_wine((12, 6))
    (boxes,) = (mark for mark in scene.marks if mark.key == DECISION)
    x, y = now.data.xy.T[:, :, None]
    left, right, bottom, top = boxes.edges.T
    inside = (left < x) & (x <= right) & (bottom < y) & (y <= top)
    assert (inside.sum(axis=1) == 1).all()
    made = predict(now, now.data.from_canvas(now.data.xy))
    assert np.array_equal(boxes.role[inside.argmax(axis=1)], made)
    assert len(set(made)) > 1


@pytest.mark.parametrize("axes", [(0, 1), None])
def test_a_node_behind_a_hidden_split_lights_its_own_points(axes):
    now, scene = last_moment_on_wine(axes)
    nodes = scene.panels()[0].nodes
    assert nodes[0].lights
    assert [len(node.lights[-1].xy) for node in nodes[1:]] == now.state.tree.size[1:].tolist()


def test_the_by_hand_root_shows_each_childs_entropy_and_the_information_gain():
    values = worked("decision-tree/By hand", 3)
    parent, right = entropy([4, 3], base=2), entropy([1, 3], base=2)
    assert values["entropy of the left child (yes)"] == 0
    assert values["entropy of the right child (no)"] == pytest.approx(right)
    assert values["information gain"] == pytest.approx(parent - 4 / 7 * right)


def test_equal_thirds_are_printed_so_that_they_give_the_gini_impurity():
    now = finished(example_spec("decision-tree/Iris: four features")).moment(0)
    (line,) = work(phases.root.formulas(now)).formulas[0].lines
    assert latex(line).count(r"\frac{50}{150}") == 3
    assert latex(line).endswith("= 0.667")


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"criterion": "entropy"},
        {"min_samples_leaf": 3},
        {"min_samples_split": 7},
        {"max_depth": 9},
        {"ccp_alpha": 0.0008},
    ],
)
@pytest.mark.parametrize("features", [2, 6])
def test_train_gives_the_tree_and_the_steps_of_the_window(features, settings):
    rng = np.random.default_rng(0)
    X = rng.integers([40, 300, 2, 3, 5, 9][:features], size=(1200, features)).astype(float)
    points = Points.of(X, rng.integers(3, size=len(X)))
    spec = example_spec("decision-tree", points, **{"max_depth": None} | settings)
    run, result = finished(spec), Result(spec, None)
    assert (result.steps, result.message) == (run.last, run.message)
    for name, value in spec.algorithm.learned(run.moment(run.last)).items():
        assert np.array_equal(result.model[name], value), name


def test_counting_equal_values_together_changes_nothing(monkeypatch):
    X, y = load_digits(return_X_y=True)
    quick = mlviz.train("decision-tree", X, y, min_samples_leaf=4)
    monkeypatch.setattr("mlviz.algorithms.trees.decision_tree.splitter.MANY_CELLS", np.inf)
    plain = mlviz.train("decision-tree", X, y, min_samples_leaf=4)
    assert all(np.array_equal(quick.model[name], plain.model[name]) for name in plain.model)
