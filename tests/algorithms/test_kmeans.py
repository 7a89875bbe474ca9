import numpy as np
import pytest
from sklearn.cluster import KMeans
from support import example_spec, finished, shape

import mlviz
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.training.run import END, Run


@pytest.mark.parametrize("data", ["blobs", "stretched", "moons"])
def test_it_matches_scikit_learn_from_the_same_start(data):
    X, _ = shape(data)
    ours = mlviz.train("k-means", X, n_clusters=4, init=X[:4])
    theirs = KMeans(4, init=X[:4], n_init=1, tol=0).fit(X)
    assert np.array_equal(ours.predictions, theirs.labels_)
    assert ours.model["cluster_centers"] == pytest.approx(theirs.cluster_centers_)
    assert ours.metrics["inertia"] == pytest.approx(theirs.inertia_)


def test_inertia_never_rises():
    curve = finished(example_spec("k-means", n_clusters=6)).timeline.columns()["loss"]
    assert (np.diff(curve) <= 1e-9).all()


def test_an_empty_centroid_is_relocated():
    run = mlviz.train("k-means", shape("blobs")[0], init=[[0, 0], [1, 1], [90, 90]])
    assert len(set(run.predictions)) == 3


def test_points_are_drawn_in_proportion_to_their_odds():
    data, rng = example_spec("k-means").prepared().some(3), np.random.default_rng(0)
    picks = [data.draw(rng, np.array([1.0, 3, 0]))[0] for _ in range(2000)]
    assert np.bincount(picks, minlength=3) / 2000 == pytest.approx([0.25, 0.75, 0], abs=0.03)


def test_adding_a_point_keeps_the_start():
    spec = example_spec("k-means")
    more = example_spec("k-means", spec.data.added(np.array([[0.1, 0.9]]), 0))
    assert np.array_equal(*(finished(s).moment(2).state.centroids for s in (spec, more)))


def test_the_bad_start_ends_far_worse_than_a_good_one():
    bad = "k-means/A bad start gets stuck"
    stuck, good = (finished(s) for s in (example_spec(bad), example_spec(bad, init="k-means++")))
    assert stuck.timeline.columns()["loss"][-1] > 3 * good.timeline.columns()["loss"][-1]


def test_restarts_keep_the_least_inertia_and_begin_with_the_single_run():
    X = Shape("blobs", noise=0.2).points().X
    one, six = (mlviz.train("k-means", X, n_clusters=5, init="random", n_init=n) for n in (1, 6))
    run = Run(
        example_spec(
            "k-means", Points.of(X, np.zeros(len(X), int)), n_clusters=5, init="random", n_init=6
        )
    )
    run.reach(END)
    inertias = run.moment(run.last).state.inertias
    assert (len(set(inertias.round(6))) > 1, inertias[0]) == (
        True,
        pytest.approx(one.metrics["inertia"]),
    )
    assert six.metrics["inertia"] == pytest.approx(inertias.min())
    assert np.array_equal(six.predict(X), six.predictions)
