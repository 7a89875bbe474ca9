"""What is said of a step agrees with the numbers beside it."""

import re

import numpy as np
import pytest
from support import example_spec, finished

from mlviz.algorithms.example import typed_points
from mlviz.algorithms.linear.online.separability import separation
from mlviz.scene.series import shared_range
from mlviz.training.run import END


def sentence(run, step):
    return run.phase(step).sentence(run.moment(step))


def test_the_number_that_is_within_the_tolerance_is_below_it():
    run = finished(example_spec("logistic-regression", tol=0.002))
    (quoted,) = re.findall(r"down to ([\d.]+\d)", sentence(run, run.last))
    assert float(quoted) == pytest.approx(abs(run.moment(END).state.g).max(), abs=1e-5)
    assert float(quoted) <= 0.002


@pytest.mark.parametrize("name", ["linear-regression", "logistic-regression"])
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
def test_the_gradients_sentence_names_a_penalty_that_is_in_it(name, penalty):
    run = finished(example_spec(f"{name}/By hand", penalty=penalty, max_iter=3))
    assert run.phase(1).name == "gradient"
    assert ("penalty" in sentence(run, 1)) == (penalty != "none")


def test_weights_of_zero_are_not_said_to_decay():
    run = finished(example_spec("sgd-svm/By hand"))
    assert "w moves towards row 1" in sentence(run, 2)


def test_an_svm_that_predicts_one_class_says_so():
    ring = [(0, 0), (4, 0), (0, 4), (4, 4), (2, 0), (2, 4), (2, 2)]
    run = finished(example_spec("svm", typed_points(ring, "AAAAAAB").points, kernel="linear"))
    assert sentence(run, run.last).endswith("every point is predicted to be A.")


def test_the_widest_separator_has_no_rounding_error_for_a_zero():
    assert separation(example_spec("perceptron/By hand").prepared(), 1).u[1] == 0


def test_a_profile_of_zeros_predicts_the_mean_rating():
    run = finished(example_spec("content-recommender/By hand"))
    data, fitted = run.spec.data, run.spec.algorithm.fitted
    first, last = (fitted(run.moment(step))[data.user == 0] for step in (0, END))
    assert first == pytest.approx([data.value.mean()] * 3)
    assert len(set(last)) == 3


def test_the_timeline_cuts_off_only_a_curve_that_shoots_up():
    assert shared_range([np.array([0.38, 0.44, 0.42, 0.379])]) == (0.379, 0.44)
    assert shared_range([np.array([1.0, 0.0]), np.array([1.0, 1e6])]) == (0, 4)
