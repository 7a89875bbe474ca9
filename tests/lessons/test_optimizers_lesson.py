import numpy as np
import pytest
from figures import changed

from mlviz.algorithms.moment import Ending

LESSON = "optimizers"


def converges_after(racer):
    return racer.model["n_iter"] if racer.now.ending is Ending.CONVERGED else np.inf


def test_descent_converges_to_the_bottom_of_the_bowl(slide, says):
    plain, *_ = slide(LESSON, "Follow the gradient")
    says("after {} iterations", converges_after(plain))
    assert plain.model["position"] == pytest.approx([0, 0], abs=0.001)


def test_descent_crawls_along_the_ravine(slide, says):
    plain, *_ = slide(LESSON, "A ravine")
    assert plain.now.ending is Ending.STEP_LIMIT
    says("After {} iterations its loss is still {}", plain.model["n_iter"], plain.now.loss)


def test_a_bigger_step_diverges_just_past_one_that_arrives(slide, says, quoted):
    plain, *_ = slide(LESSON, "A bigger step")
    before, after = quoted("from {} to {}")
    assert (plain.now.params.learning_rate, plain.now.ending) == (after, Ending.DIVERGED)
    assert changed(plain, learning_rate=before).now.ending is Ending.STEP_LIMIT
    assert changed(plain, learning_rate=quoted("limit: {}")[0]).now.ending is Ending.CONVERGED


def test_momentum_arrives_at_a_smaller_rate(slide, says):
    plain, momentum, *_ = slide(LESSON, "Momentum builds up speed")
    says("keeps {}%", 100 * momentum.now.params.momentum)
    says("in {} iterations", converges_after(momentum))
    assert converges_after(momentum) < converges_after(plain)
    assert momentum.now.params.learning_rate < plain.now.params.learning_rate


def test_adam_is_first_across_the_plateau(slide, says, quoted):
    *others, adam = racers = slide(LESSON, "Adam crosses a plateau")
    assert {racer.now.params.learning_rate for racer in racers} == {*quoted("learning rate of {}")}
    says("Adam, in {} iterations", converges_after(adam))
    assert converges_after(adam) < min(map(converges_after, others))
    says("After {}, GD", others[0].model["n_iter"])
    says("a loss of {}", others[0].now.loss)


def test_only_two_reach_the_global_minimum(slide, says):
    racers = slide(LESSON, "Try it: local minima")
    lowest = min(each.now.loss for each in racers)
    deepest = [each.now.params.optimizer for each in racers if each.now.loss < lowest + 0.01]
    assert deepest == ["momentum", "nesterov"]
    says("global minimum, at {}", lowest)
    says("local minimum, at {}", racers[0].now.loss)
    assert changed(racers[0], noise=2.0).now.loss < 1
