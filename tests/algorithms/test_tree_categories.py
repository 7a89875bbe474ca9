"""Categories in trees: a branch for each value, and the words for a 0/1 column."""

from dataclasses import replace

import numpy as np
import pencil
import pytest
from scipy.stats import entropy
from support import VIEW, example_spec, finished

import mlviz
from mlviz.algorithms.trees.decision_tree.phases import picture_of
from mlviz.algorithms.trees.ensemble_picture import EnsemblePicture
from mlviz.algorithms.trees.inputs import inputs_of
from mlviz.algorithms.trees.tree_picture import TreePicture
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.features import in_a_row, one_hot
from mlviz.data.points import Points
from mlviz.data.tennis import tennis
from mlviz.maths import Formula
from mlviz.training.engine import Engine
from mlviz.training.messages import Request, Seek
from mlviz.training.reference import fit_reference
from mlviz.training.result import Result
from mlviz.training.script import as_python

TENNIS = "decision-tree/Play tennis"


def mixed(regression=False, n=120):
    """A category of three values, two numbers, and categories of eight and of two."""
    rng = np.random.default_rng(1)
    named = [("c", "abc"), ("u", ""), ("v", ""), ("e", "stuvwxyz"), ("two", ("no", "yes"))]
    c, e, two = (rng.integers(k, size=n) for k in (3, 8, 2))
    u, v = rng.normal(50, 9, (2, n))
    target = 2.0 * (c == 1) + (u - 50) / 9 + two + (e % 3 == 0) + rng.normal(0, 0.5, n)
    features = in_a_row(named)
    X, names = one_hot(features, [c, u, v, e, two]), sum((f.column_names for f in features), ())
    if regression:
        points = replace(Points.with_targets(X, target), column_names=(*names, "y"))
    else:
        points = Points.of(X, (target > 1.5).astype(int), names, ("low", "high"))
    points = points.with_categories([f for f in features if f.values])
    return Drawing.of(
        Extract("Mixed", points, (3, len(names) if regression else 4)), standardize=False
    )


def spec_of(name, regression=False, **settings):
    task = {"task": "regression"} if regression else {}
    return example_spec(name, mixed(regression), **task | settings)


def last(spec):
    run = finished(spec)
    return run.moment(run.last)


def test_the_textbook_tree_of_tennis():
    spec = example_spec(TENNIS)
    now, run = last(spec), finished(spec)
    model = spec.algorithm.learned(now)
    assert model["children"] == [[1, 2, 3], [], [4, 5], [6, 7], [], [], [], []]
    assert model["feature"].tolist() == [0, -2, 3, 2, -2, -2, -2, -2]
    assert model["n_leaves"] == 5
    assert "children_left" not in model
    formulas = spec.algorithm.phase("split").formulas(run.moment(5))
    assert [float(f.value) for f in formulas if isinstance(f, Formula)][:5] == pytest.approx(
        [0.9403, 0, 0.971, 0.971, 0.2467], abs=1e-4
    )
    assert [(n.branch, n.lines[0][0]) for n in picture_of(now).diagram(None).nodes[:4]] == [
        ("", "Outlook"),
        ("Overcast", "Yes"),
        ("Rain", "Wind"),
        ("Sunny", "Humidity"),
    ]


def best_gain(X, y, is_category, least):
    def gain(groups):
        parts = [y[groups == each] for each in np.unique(groups)]
        if len(parts) < 2 or min(map(len, parts)) < least:
            return 0
        left = sum(len(part) * entropy(np.bincount(part), base=2) for part in parts) / len(y)
        return entropy(np.bincount(y), base=2) - left

    return max(
        gain(groups)
        for x, named in zip(X.T, is_category, strict=True)
        for groups in ([x] if named else x > np.unique(x)[:, None])
    )


@pytest.mark.parametrize("least", [1, 6])
@pytest.mark.parametrize("name", ["decision-tree", "random-forest"])
def test_every_split_is_the_best_that_a_plain_search_finds(name, least):
    alone = {"n_estimators": 1, "bootstrap": False} if name == "random-forest" else {}
    settings = {"max_depth": None, "max_features": None, "min_samples_leaf": least}
    now = last(spec_of(name, criterion="entropy", **settings | alone))
    tree, inputs = now.state.tree, inputs_of(now.data, now.params)
    assert set(inputs.is_category[tree.feature[tree.branches]]) == {True, False}
    assert tree.size[tree.leaves].min() >= least
    for node in tree.branches:
        rows, children = TreePicture(tree, inputs).rows(node), [*tree.children(node)]
        gain = tree.impurity[node] - tree.size[children] @ tree.impurity[children] / len(rows)
        best = best_gain(inputs.X[rows], now.data.y[rows], inputs.is_category, least)
        assert gain == pytest.approx(best, abs=1e-9)


@pytest.mark.parametrize("least", [1, 3])
def test_train_gives_the_large_tree_that_the_window_grows(least):
    spec = example_spec("decision-tree", mixed(n=3000), max_depth=None, min_samples_leaf=least)
    now, result = last(spec), Result(spec, None)
    assert result.steps == now.step
    assert result.model["children"] == spec.algorithm.learned(now)["children"]


def test_a_value_that_a_node_never_saw_takes_that_nodes_prediction():
    features = in_a_row([("c", "ab"), ("e", "xyz")])
    X = one_hot(features, np.array([[0, 0, 0, 1, 1, 1, 1, 1], [0, 0, 1, 0, 0, 0, 1, 2]]))
    names = sum((f.column_names for f in features), ())
    points = Points.of(X, np.array([1, 1, 0, 0, 0, 0, 0, 0]), names).with_categories(features)
    spec = example_spec("decision-tree", Drawing.of(Extract("", points, (0, 1)), standardize=False))
    now, unseen = last(spec), one_hot(features, np.array([[0], [2]]))
    assert spec.algorithm.learned(now)["children"][:2] == [[1, 2], [3, 4, -1]]
    assert spec.algorithm.probabilities(now, unseen)[:, 0] == pytest.approx([1 / 3, 2 / 3])


@pytest.mark.parametrize("most", range(2, 12))
def test_many_branches_never_pass_the_limit_on_leaves(most):
    now = last(spec_of("decision-tree", max_depth=None, max_leaf_nodes=most))
    assert len(now.state.tree.leaves) == most


@pytest.mark.parametrize("categorical", ["native", "one-hot"])
@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize(
    ("name", "settings"),
    [("decision-tree", {"ccp_alpha": 0.02}), ("random-forest", {"n_estimators": 4})],
)
def test_formulas_and_pictures_of_mixed_features(name, settings, regression, categorical):
    spec = spec_of(name, regression, categorical=categorical, standardize=True, **settings)
    for now, _ in pencil.moments(spec):
        assert not [*pencil.faults(spec.algorithm, now)]
        assert spec.algorithm.phase(now.state.phase).sentence(now).endswith(".")
        assert Engine().serve(Request((spec,), VIEW, commands=(Seek(now.step),))).picture.scene
        assert spec.algorithm.draw(now).panels()


def test_a_forests_slice_is_what_it_predicts():
    now = last(spec_of("random-forest", n_estimators=30))
    picture, places = EnsemblePicture(now.state.forest, now), np.linspace(30, 70, 23)
    rows = now.data.from_canvas(np.array([(x, y) for y in places for x in places]))
    assert picture.is_exact
    expected = now.state.forest.total(now.data.coded(rows))
    assert picture.total(places, places).reshape(2, -1) == pytest.approx(expected)


def test_with_no_number_a_forest_shows_its_newest_tree_first():
    spec = example_spec("random-forest/Play tennis")
    assert spec.algorithm.draw(last(spec)).panels()[0].title == "Tree 3"


def test_yes_means_that_a_row_has_the_value():
    spec = example_spec(TENNIS, categorical="one-hot")
    root, *children = picture_of(last(spec)).diagram(None).nodes[:3]
    assert root.lines[0][0] == "Outlook is Overcast"
    assert min(children, key=lambda node: node.x).detail.endswith("4 Yes")
    run = finished(spec)
    assert "Yes: 4 Yes. No: 5 No, 5 Yes." in spec.algorithm.phase("split").sentence(run.moment(2))


@pytest.mark.parametrize("name", ["adaboost", "gradient-boosting", "isolation-forest"])
def test_no_method_compares_a_value_with_a_half(name):
    spec = example_spec(name, tennis())
    said = []
    for now, _ in pencil.moments(spec):
        said.append(spec.algorithm.phase(now.state.phase).sentence(now))
        assert not [*pencil.faults(spec.algorithm, now)]
    assert "≤" not in "".join(said)
    if name == "adaboost":
        assert any("Outlook is Overcast: Yes if so, else No" in each for each in said)


@pytest.mark.parametrize("name", ["decision-tree", "random-forest"])
def test_scikit_learn_is_compared_only_with_one_hot_trees(name):
    assert "One-hot" in fit_reference(spec_of(name))
    with pytest.raises(ValueError, match="One-hot"):
        as_python(spec_of(name))
    assert "categorical" not in as_python(spec_of(name, categorical="one-hot"))


@pytest.mark.parametrize("place", [0, 3, 6])
@pytest.mark.parametrize("huge", [99999999, -1e13])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("decision-tree", {}),
        ("decision-tree", {"max_leaf_nodes": 4}),
        ("random-forest", {"n_estimators": 1, "bootstrap": False}),
        ("gradient-boosting", {"n_estimators": 1, "learning_rate": 1}),
    ],
)
def test_small_steps_beside_a_huge_target(name, settings, huge, place):
    y = np.insert([0.0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1], place, huge)
    X = np.arange(13.0)[:, None]
    result = mlviz.train(name, X, y, task="regression", max_depth=3, **settings)
    assert result.predictions == pytest.approx(y, abs=1e-3)
