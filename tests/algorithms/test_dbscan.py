import tracemalloc

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from support import example_spec, finished, shape, states

import mlviz
from mlviz.algorithms.clustering.dbscan import search
from mlviz.algorithms.clustering.dbscan.picture import k_distances
from mlviz.data.shapes import Shape
from mlviz.training.finer import inside_of

GRID = np.random.default_rng(0).integers(0, 14, size=(150, 2)).astype(float)


@pytest.mark.parametrize(
    ("X", "eps", "least"),
    [
        (shape("moons", 900)[0], 0.12, 5),
        (shape("strays")[0], 0.3, 1),
        (GRID, 1, 4),
        (np.random.default_rng(0).normal(size=(200, 6)), 1.5, 4),
    ],
)
@pytest.mark.parametrize("ahead", [0, search.MOST_AHEAD])
def test_it_matches_scikit_learn(X, eps, least, ahead, monkeypatch):
    monkeypatch.setattr(search, "MOST_AHEAD", ahead)
    ours = mlviz.train("dbscan", X, eps=eps, min_samples=least)
    theirs = DBSCAN(eps, min_samples=least).fit(X)
    assert np.array_equal(ours.predictions, theirs.labels_)
    assert np.array_equal(ours.model["core_sample_indices"], theirs.core_sample_indices_)


def test_each_point_is_visited_once():
    visits = states(finished(example_spec("dbscan")))[1:-1]
    assert sorted(state.p for state in visits) == list(range(len(visits[0].labels)))


def test_the_points_under_the_line_of_the_plot_are_the_core_points():
    spec = example_spec("dbscan")
    rows, reach = k_distances(spec.prepared(), spec.params.min_samples)
    core = states(finished(spec))[-1].counts >= spec.params.min_samples
    assert np.array_equal(core[rows], reach <= spec.params.eps)


def test_memory_stays_small_when_every_point_neighbours_every_other():
    X = shape("blobs", 6000)[0]
    tracemalloc.start()
    mlviz.train("dbscan", X, eps=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) ** 2


def test_the_moons_preset_finds_two_moons():
    assert set(states(finished(example_spec("dbscan/Any shape: the moons")))[-1].labels) == {0, 1}


def test_by_hand_has_every_kind_of_point_and_noise_that_becomes_border():
    steps = states(finished(example_spec("dbscan/By hand")))
    assert [(state.phase, state.p + 1) for state in steps[1:-1]] == [
        ("noise", 1),
        ("new_cluster", 2),
        ("expand", 3),
        ("border", 4),
        ("noise", 5),
        ("new_cluster", 6),
        ("expand", 7),
        ("expand", 8),
    ]
    assert steps[-1].counts.tolist() == [2, 3, 3, 2, 1, 3, 3, 3]
    assert steps[-1].labels.tolist() == [0, 0, 0, 0, -1, 1, 1, 1]
    assert np.flatnonzero(steps[-1].border).tolist() == [0, 3]


def test_the_visits_between_steps_can_be_stepped_into():
    run = finished(example_spec("dbscan", Shape("moons", 1000, 0.1)))
    inside = inside_of(run, 2)
    assert [record.state.visits for record in (*inside.finer, inside.record)] == [4, 5, 6]
