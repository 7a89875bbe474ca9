import numpy as np
import pytest
from figures import changed
from sklearn.metrics import hinge_loss

from mlviz.algorithms.linear.online.classifier import margins
from mlviz.algorithms.linear.online.separability import separation


def test_it_stops_after_a_few_mistakes(slide, says):
    (run,) = slide("perceptron", "Learn from each mistake")
    says("After {} mistakes", run.now.state.mistakes)
    assert run.run.ending == "converged"


def test_the_weights_to_work_on_from(slide, says):
    (run,) = slide("perceptron", "By hand", 2)
    says("$w$ = ({}, {}) and $b$ = {}", *run.model["coef"][0], *run.model["intercept"])


def test_the_bound_is_far_above_the_mistakes_made(slide, says):
    (run,) = slide("perceptron", "The mistake bound")
    found = separation(run.now.data, 1)
    says("is {} here. It needed {}", (found.R / found.gamma) ** 2, run.now.state.mistakes)


def test_the_mistakes_on_xor_do_not_die_down(slide, says):
    (run,) = slide("perceptron", "No end on XOR")
    state = run.now.state
    says("epoch {} still makes {} mistakes", state.epoch, state.mistakes - state.earlier)
    assert separation(run.now.data, 1).separable is False


def width(run):
    return 2 / np.linalg.norm(run.model["coef"])


def test_only_the_rows_inside_the_margin_have_a_hinge_loss(slide, says):
    (run,) = slide("perceptron", "Three losses")
    says("the {} ringed points", (margins(run.now.state) < 1).sum())


def test_an_update_shrinks_w_and_may_add_the_row(slide):
    (run,) = slide("perceptron", "Descend the hinge")
    updates = [s for s in (run.run.moment(n).state for n in range(40)) if s.phase == "update"]
    assert {bool(s.margin <= 1) for s in updates} == {True, False}
    for s in updates:
        added = (s.margin <= 1) * s.eta * s.y[s.i] * s.X[s.i]
        assert s.w == pytest.approx((1 - s.eta * s.alpha) * s.before.w + added)


def test_descent_ends_beside_the_exact_svm(slide, says):
    descent, exact = slide("perceptron", "Descent finds the SVM")
    state, w = descent.now.state, exact.model["coef"][0]
    assert pytest.approx(1 / (len(state.y) * state.alpha), 1e-3) == exact.run.spec.params.C
    least = hinge_loss(state.y, state.X @ w + exact.model["intercept"]) + state.alpha / 2 * w @ w
    says("margins are {} and {} wide", width(descent), width(exact))
    says("{} epochs", state.epoch)
    says("within {}%", 100 * (descent.metrics["objective"] / least - 1))


def test_a_lower_penalty_narrows_the_margin_until_the_steps_are_too_large(slide, says):
    (run,) = slide("perceptron", "Your turn: the penalty")
    says("is {} wide, and {} points", width(run), (margins(run.now.state) < 1).sum())
    lower, lowest = changed(run, alpha=0.01), changed(run, alpha=1e-4)
    assert width(run) > width(lower) > width(lowest)
    assert lowest.metrics["objective"] > 2 * lower.metrics["objective"]
