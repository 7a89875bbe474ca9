import numpy as np
import pytest
from figures import accuracy, best, changed

FIRST_REWEIGHTING = 3


def mistakes(run):
    return run.predictions != run.now.data.points.y


def test_a_stumps_mistakes_get_half_of_the_weight(slide, says):
    (run,) = slide("boosting", "AdaBoost reweights the mistakes", FIRST_REWEIGHTING)
    assert mistakes(run).mean() < 0.5
    says("{}% of the total", 100 * run.now.state.w[mistakes(run)].sum())


def test_many_stumps_beat_one(slide, says):
    one, many = slide("boosting", "One stump, then twenty")
    says("training accuracy of {}%", accuracy(one))
    says("vote of {} boxes", len(errors := many.model["estimator_errors"]))
    says("gets {}%", accuracy(many))
    assert many.model["estimator_weights"] == pytest.approx(np.log((1 - errors) / errors))


def test_two_outliers_get_half_of_the_weight(slide, says):
    (run,) = slide("boosting", "Two outliers", FIRST_REWEIGHTING)
    wrong, state = mistakes(run), run.now.state
    says("only {} of these {} points", wrong.sum(), len(wrong))
    says("{}% of it, up from {}%", 100 * state.w[wrong].sum(), 100 * state.before.w[wrong].sum())


def test_small_trees_add_up_to_the_curve(slide, says):
    (run,) = slide("boosting", "Gradient boosting fits the residuals")
    says("learning rate of {}", run.now.params.learning_rate)
    says("After {} trees, R² is {}", len(run.now.state.ensemble), run.metrics["r2"])


def test_a_low_learning_rate_predicts_better(slide, says):
    fast, slow = slide("boosting", "The learning rate")
    says("R² is {} on the training set, but {}", fast.metrics["r2"], fast.metrics["test_r2"])
    says("to {}, the test R² is {}", slow.now.params.learning_rate, slow.metrics["test_r2"])


def test_a_low_learning_rate_overfits_in_the_end(slide, says):
    (run,) = slide("boosting", "Your turn: when to stop")
    trees, _ = best(run, "n_estimators")
    says("lowest with {} trees", trees)
    assert changed(run, n_estimators=trees).metrics["test_r2"] > run.metrics["test_r2"]
