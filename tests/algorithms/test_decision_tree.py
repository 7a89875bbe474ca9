import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier
from support import shape

import mlviz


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
