import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score
from support import example_spec, finished, states

import mlviz

linkages = pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward"])


@linkages
def test_it_builds_scikit_learns_tree(linkage):
    X = np.random.default_rng(1).normal(size=(300, 3))
    ours = mlviz.train("hierarchical", X, n_clusters=5, linkage=linkage)
    theirs = AgglomerativeClustering(5, linkage=linkage, compute_distances=True).fit(X)
    assert ours.model["distances"] == pytest.approx(theirs.distances_)
    assert np.array_equal(ours.model["children"], np.sort(theirs.children_))
    assert adjusted_rand_score(ours.predictions, theirs.labels_) == 1
    assert np.array_equal(ours.predict(X + 1e-9), ours.predictions)


@linkages
@pytest.mark.parametrize("X", [[[1, 1]] * 9, [[x, y] for x in range(3) for y in range(3)]])
def test_tied_heights_still_give_k_clusters(linkage, X):
    for k in range(1, 10):
        run = mlviz.train("hierarchical", X, n_clusters=k, linkage=linkage)
        assert set(run.predictions) == set(range(k))


def test_too_many_points_are_refused():
    run = mlviz.train("hierarchical", np.zeros((4001, 2)))
    assert run.ending == "unsuitable_data"
    assert "4,000" in run.message


def test_by_hand_merges_at_the_mean_distances():
    steps = states(finished(example_spec("hierarchical/By hand")))
    across = np.sqrt([32, 52, 25, 41, 16, 20]).mean()
    assert steps[-1].heights == pytest.approx([1, 2, (4 + 3) / 2, across])
    assert steps[1].D[0, 2] == pytest.approx((32**0.5 + 5) / 2)
    assert np.isinf(steps[1].D[1]).all()
