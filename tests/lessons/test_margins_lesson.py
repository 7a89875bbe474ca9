import numpy as np
import pytest
from figures import accuracy, changed, tested


def width(run):
    return 2 / np.linalg.norm(run.model["coef"])


def test_the_street_is_empty_with_the_support_vectors_on_its_edges(slide):
    (run,) = slide("margins", "The widest street")
    distance = abs(run.now.data.X @ np.ravel(run.model["coef"]) + run.model["intercept"])
    assert accuracy(run) == 100
    assert distance.min() > 0.99
    assert distance[run.model["support"]] == pytest.approx(1, abs=0.01)


def test_a_small_c_widens_the_street(slide):
    hard, soft = slide("margins", "A soft margin")
    assert (round(width(hard), 3), round(width(soft), 2)) == (0.886, 1.75)
    assert (len(hard.model["support"]), len(soft.model["support"])) == (3, 35)


def test_a_line_fails_on_circles(slide):
    (run,) = slide("margins", "No straight street")
    assert accuracy(run) == 62.5
    assert (len(run.model["support"]), len(run.predictions)) == (115, 120)


def test_a_plane_parts_the_lifted_circles(slide):
    (run,) = slide("margins", "The kernel trick")
    assert run.now.params.lift
    assert accuracy(run) == 100


def test_a_large_gamma_overfits(slide):
    smooth, islands = slide("margins", "Gamma sets the reach")
    assert (tested(smooth), accuracy(islands), tested(islands)) == (95.6, 100, 86.7)


def test_the_accuracy_asked_for_can_be_reached(slide):
    (run,) = slide("margins", "Your turn: tune C and gamma")
    assert tested(run) == 80
    assert tested(changed(run, gamma=0.6)) > 95
