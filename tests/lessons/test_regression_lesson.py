import numpy as np
import pytest
from figures import changed


def test_descent_finds_the_slope_that_made_the_points(slide):
    (run,) = slide("regression", "Fitting a line")
    assert round(run.model["coef"][0], 2) == 0.51


def test_a_cubic_fits_where_a_line_cannot(slide):
    runs = slide("regression", "A line cannot bend")
    assert [round(run.metrics["r2"], 2) for run in runs] == [0.06, 0.88]


def test_degree_nine_fits_better_and_predicts_worse(slide):
    nine, three = slide("regression", "From degree 3 to degree 9")
    assert round(nine.metrics["r2"], 2) == 0.98 > three.metrics["r2"]
    assert round(nine.metrics["test_r2"], 1) == -19.7 < three.metrics["test_r2"]


def test_ridge_recovers_the_held_out_score(slide):
    ridge, free = slide("regression", "Ridge tames the curve")
    assert ridge.now.params.degree == free.now.params.degree == 9
    assert ridge.metrics["test_r2"] == pytest.approx(0.61, abs=0.005)
    assert round(free.metrics["test_r2"], 1) == -19.7


def test_lasso_zeroes_half_of_the_weights(slide):
    (run,) = slide("regression", "Lasso, on ten real features")
    assert len(run.model["coef"]) == 10
    assert np.count_nonzero(run.model["coef"]) == 5


def test_a_stronger_penalty_or_a_lower_degree_solves_the_exercise(slide):
    (run,) = slide("regression", "Your turn: find the penalty")
    assert run.metrics["test_r2"] < 0
    assert changed(run, alpha=1.0).metrics["test_r2"] > 0.8
    assert changed(run, degree=3).metrics["test_r2"] > 0.8
