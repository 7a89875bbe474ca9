"""Which points are for training and which for testing."""

import json

import numpy as np
import pytest

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.data.sample import rows_for_testing
from mlviz.document import edits
from mlviz.document.document import Document
from mlviz.lessons.decode import decode
from mlviz.lessons.encode import encode
from mlviz.training.run import Edit
from mlviz.training.tabulate import predictions_at


@pytest.fixture
def drawn():
    setup = edits.with_new_split(edits.empty(ALGORITHMS["knn"]), 0.4)
    xy = np.random.default_rng(0).normal(size=(40, 2))
    return edits.with_points(setup, setup.points.added(xy[:20], 0).added(xy[20:], 1))


def test_drawn_points_train_until_another_share_is_asked_for(drawn):
    assert len(drawn.spec.prepared().X) == 40
    assert len(edits.with_new_split(drawn, 0.4).spec.prepared().X) == 40
    split = edits.with_new_split(drawn, 0.25).spec.prepared().is_test
    assert np.array_equal(split, rows_for_testing(np.arange(40), 0.25, 0))


def test_a_chosen_test_point_needs_no_share_but_a_method_that_has_a_test_set(drawn):
    setup = edits.with_new_split(drawn, 0)
    setup = edits.with_points(setup, setup.points.assigned(setup.points.ids == 3, to_test=True))
    assert np.flatnonzero(setup.spec.prepared().is_test).tolist() == [3]
    assert predictions_at((Edit(-1, setup.spec),), 0, lambda _: None)["test set"][3] == 1
    other = edits.with_algorithm(setup, ALGORITHMS["dbscan"])
    assert (len(other.spec.prepared().X), other.is_test.any()) == (40, False)


def test_drawn_points_of_a_file_that_names_no_sets_keep_the_random_split(drawn):
    file = json.loads(encode(Document.of(drawn)))
    del file["slides"][0]["data"]["points"]["training_ids"]
    setup = decode(json.dumps(file | {"version": 1}).encode()).state.setup
    assert np.array_equal(setup.spec.prepared().is_test, rows_for_testing(np.arange(40), 0.4, 0))


@pytest.mark.parametrize(("ids", "cause"), [([99], "not there"), ([0], "both sets")])
def test_a_file_with_impossible_sets_is_refused(drawn, ids, cause):
    file = json.loads(encode(Document.of(drawn)))
    file["slides"][0]["data"]["points"]["test_ids"] = ids
    with pytest.raises(ValueError, match=cause):
        decode(json.dumps(file).encode())
