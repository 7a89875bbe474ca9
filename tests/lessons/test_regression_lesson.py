import numpy as np
from figures import best, changed

LESSON = "regression"


def test_descent_finds_the_slope(slide, says):
    (run,) = slide(LESSON, "Fitting a line")
    assert run.now.ending == "converged"
    says("a slope of {}", run.model["coef"][0])


def test_rescaling_lets_descent_take_longer_steps(slide, says, quoted):
    given, rescaled = slide(LESSON, "Why scaling matters")
    assert given.now.ending == rescaled.now.ending == "converged"
    says("in {} iterations against {}", rescaled.model["n_iter"], given.model["n_iter"])
    (rate,) = quoted("diverge at {}")
    assert changed(given, learning_rate=rate).now.ending == "diverged"


def test_a_cubic_fits_where_a_line_cannot(slide, says):
    line, cubic = slide(LESSON, "A line cannot bend")
    says("R² of only {}", line.metrics["r2"])
    says("least squares reaches {}", cubic.metrics["r2"])


def test_degree_nine_fits_better_and_predicts_worse(slide, says):
    nine, three = slide(LESSON, "From degree 3 to degree 9")
    says("rises to {}", nine.metrics["r2"])
    says("falls to {}", nine.metrics["test_r2"])
    assert nine.metrics["r2"] > three.metrics["r2"]
    assert nine.metrics["test_r2"] < three.metrics["test_r2"]


def test_ridge_recovers_the_test_score(slide, says):
    ridge, free = slide(LESSON, "Ridge tames the curve")
    says("Still at degree {}", ridge.now.params.degree)
    says("from {} to {}", free.metrics["test_r2"], ridge.metrics["test_r2"])


def test_lasso_zeroes_some_of_the_weights(slide, says):
    (run,) = slide(LESSON, "Lasso, on ten real features")
    says("{} of the {} become", np.sum(run.model["coef"] == 0), len(run.model["coef"]))


def test_the_penalty_that_validates_best_predicts_better(slide, says):
    (run,) = slide(LESSON, "Your turn: find the penalty")
    says("make {} terms", len(run.model["coef"]))
    alpha, _ = best(run, "alpha")
    assert 1 < alpha < 1000
    assert changed(run, alpha=alpha).metrics["test_r2"] > run.metrics["test_r2"] + 0.1
