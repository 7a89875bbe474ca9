import numpy as np
import pytest
from figures import changed

from mlviz.algorithms.moment import Ending

LESSON = "optimizers"


def height(racer):
    return racer.now.state.height


def rests_after(racer):
    return racer.model["n_iter"] if racer.now.ending is Ending.CONVERGED else np.inf


def test_sgd_rests_at_the_bottom_of_the_bowl(slide):
    sgd, *_ = slide(LESSON, "Follow the slope")
    assert rests_after(sgd) == 59
    assert sgd.model["position"] == pytest.approx([0, 0], abs=0.001)


def test_sgd_crawls_along_the_ravine(slide):
    sgd, *_ = slide(LESSON, "A ravine")
    assert (sgd.now.ending, sgd.model["n_iter"]) == (Ending.STEP_LIMIT, 300)
    assert height(sgd) == pytest.approx(0.0186, abs=5e-5)


def test_a_bigger_step_diverges_just_past_one_that_arrives(slide):
    sgd, *_ = slide(LESSON, "A bigger step")
    assert (sgd.now.params.learning_rate, sgd.now.ending) == (0.47, Ending.DIVERGED)
    assert changed(sgd, learning_rate=0.44).now.ending is Ending.CONVERGED


def test_momentum_arrives_at_a_smaller_rate(slide):
    sgd, momentum, *_ = slide(LESSON, "Momentum builds up speed")
    assert rests_after(momentum) == 217 < rests_after(sgd)
    assert momentum.now.params.momentum == 0.9
    assert momentum.now.params.learning_rate < sgd.now.params.learning_rate == 0.05


def test_adam_is_first_across_the_plateau(slide):
    *others, adam = racers = slide(LESSON, "Adam crosses a plateau")
    assert {racer.now.params.learning_rate for racer in racers} == {0.05}
    assert rests_after(adam) == 163 < min(map(rests_after, others))
    assert (others[0].model["n_iter"], round(height(others[0]), 3)) == (300, 0.988)


def test_only_two_reach_the_deepest_dip(slide):
    racers = slide(LESSON, "Try it: local minima")
    deepest = [each.now.params.optimizer for each in racers if round(height(each), 2) == -0.6]
    assert deepest == ["momentum", "nesterov"]
    assert round(height(racers[0]), 2) == 1.31
    assert height(changed(racers[0], noise=2.0)) < 1
