import numpy as np
import pytest
from figures import accuracy, changed, tested


def width(run):
    return 2 / np.linalg.norm(run.model["coef"])


def support(run):
    return len(run.model["support"])


def test_the_margin_is_empty_with_the_support_vectors_on_its_edges(slide):
    (run,) = slide("margins", "The maximal margin")
    distance = abs(run.now.data.X @ np.ravel(run.model["coef"]) + run.model["intercept"])
    assert accuracy(run) == 100
    assert distance.min() > 0.99
    assert distance[run.model["support"]] == pytest.approx(1, abs=0.01)


def test_a_small_c_widens_the_margin_and_descent_on_the_hinge_finds_it_too(slide, says):
    hard, soft = slide("margins", "A soft margin")
    says("It widens, from {} to {}", width(hard), width(soft))
    says("grow from {} to {}", support(hard), support(soft))
    (run,) = slide("margins", "Slack is the hinge loss")
    assert run.now.params.alpha == pytest.approx(1 / (60 * soft.now.params.C), 1e-3)
    assert run.model["coef"] == pytest.approx(soft.model["coef"], abs=0.03)
    says("margin: {} wide", width(run))


def test_a_line_fails_on_circles(slide, says):
    (run,) = slide("margins", "Not linearly separable")
    says("gets {}%", accuracy(run))
    says("support vector: {} of {}", support(run), len(run.predictions))


def test_a_plane_separates_the_lifted_circles(slide, says):
    (run,) = slide("margins", "The kernel trick")
    assert run.now.params.lift
    says("the classes: {}%", accuracy(run))


def test_a_large_gamma_overfits(slide, says):
    smooth, islands = slide("margins", "Gamma sets the kernel's width")
    says("{}% on the training set, but {}% on the test set", accuracy(islands), tested(islands))
    says("boundary gets {}%", tested(smooth))


def test_the_accuracy_asked_for_can_be_reached(slide, says, quoted):
    (run,) = slide("margins", "Your turn: tune C and gamma")
    says("test accuracy is {}%", tested(run))
    assert tested(changed(run, gamma=0.6)) > quoted("can pass {}%")[0]
