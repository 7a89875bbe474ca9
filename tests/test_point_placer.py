import numpy as np
import pytest

from mlviz.algorithms.registry import find
from mlviz.data.points import Points
from mlviz.document import edits
from mlviz.views.plot.point_placer import MANY, PointPlacer

PLAIN = None, None


class Waiting:
    """A worker that does its jobs only when it is told to."""

    def __init__(self):
        self.jobs = []

    def submit(self, job, then):
        self.jobs.append((job, then))

    def do_one(self):
        job, then = self.jobs.pop(0)
        then(job())


def with_points(n):
    X = np.random.default_rng(n).normal(size=(n, 2))
    return edits.opening(find("logistic-regression"), Points.of(X, np.arange(n) % 2))


def with_another(setup):
    return edits.with_points(setup, setup.points.added(np.array([[0.5, 0.5]]), 0))


@pytest.fixture
def worker():
    return Waiting()


@pytest.fixture
def place(worker):
    """`place.counts` has the number of dots each time that some were shown."""

    def show(placed, _):
        ask.counts.append(sum(len(mark.xy) for mark in placed.marks))

    def ask(setup):
        placer.place(setup, PLAIN, 0)

    placer, ask.counts = PointPlacer(worker, show), []
    return ask


def test_few_points_are_shown_at_once(place, worker):
    place(with_points(MANY))
    assert (place.counts, worker.jobs) == ([MANY], [])


def test_many_new_points_wait_for_the_worker_with_no_other_data_in_their_place(place, worker):
    place(with_points(10))
    place(many := with_points(MANY + 1))
    assert place.counts == [10, 0]
    worker.do_one()
    place(many)
    assert (place.counts, worker.jobs) == ([10, 0, MANY + 1, MANY + 1], [])


def test_in_a_drag_the_points_stay_and_the_newest_edit_wins(place, worker):
    place(setup := with_points(MANY + 1))
    worker.do_one()
    for _ in range(3):
        place(setup := with_another(setup))
    assert len(worker.jobs) == 1
    worker.do_one()
    worker.do_one()
    assert [n - MANY for n in place.counts[1:]] == [1, 1, 1, 1, 2, 4]
    assert not worker.jobs


@pytest.mark.parametrize("later", [10, MANY + 2])
def test_points_that_were_replaced_meanwhile_are_never_shown(place, worker, later):
    place(with_points(MANY + 1))
    place(with_points(later))
    while worker.jobs:
        worker.do_one()
    assert [n for n in place.counts if n] == [later]
