"""What all the clusterings share."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score
from support import example_spec, shape

from mlviz.algorithms.catalogue import FAMILIES
from mlviz.algorithms.clustering.silhouette import silhouette
from mlviz.training.reference import fit_reference
from mlviz.training.result import Result

every = pytest.mark.parametrize("name", list(FAMILIES["Clustering"]))


@every
def test_the_silhouette_is_scikit_learns(name):
    spec = example_spec(name)
    run = Result(spec, None)
    kept = run.predictions >= 0
    expected = silhouette_score(spec.prepared().X[kept], run.predictions[kept])
    assert run.metrics["silhouette"] == pytest.approx(expected)


@every
def test_the_reference_finds_the_same_clusters(name):
    # Random starts differ between the two, and may end in different optima.
    start = {"init": [[-2, 0], [0, 0], [2, 0]]} if name == "k-means" else {}
    spec = example_spec(name, **start)
    theirs = fit_reference(spec).predictions
    assert adjusted_rand_score(theirs, Result(spec, None).predictions) == 1


@pytest.mark.parametrize("features", [1, 40])
def test_silhouette_with_lone_points_and_copies(features):
    X = np.random.default_rng(0).normal(size=(20, features)).repeat(2, axis=0)
    labels = np.r_[7, np.arange(39) % 3]
    assert silhouette(X, labels)["silhouette"] == pytest.approx(silhouette_score(X, labels))
    assert silhouette(X, 0 * labels) == silhouette(X, np.arange(40)) == {}


def test_a_sampled_silhouette_is_close():
    X, y = shape("blobs", 4000)
    assert silhouette(X, y)["silhouette"] == pytest.approx(silhouette_score(X, y), abs=0.01)
