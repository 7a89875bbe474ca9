"""Planted bugs are pointed out on their lines."""

from importlib.machinery import ModuleSpec

import pytest
from own_code import STYLES, changed, frame_of, run_of, saved, spec_of, variables

from mlviz.data.shapes import Shape
from mlviz.training.messages import Seek
from mlviz.training.run import END

BUGS = {
    "a column less a row": (
        ("logistic_columns", "Xb.T @ (p - y) / len(y)", "Xb.T @ (p - y.ravel()).mean(1)[:, None]"),
        "p has shape (60, 1) and y.ravel() has shape (60,), so they broadcast to (60, 60)",
    ),
    "the mean of no points": (
        ("kmeans_numpy", "X[labels == j].mean", "X[labels == j + 1].mean"),
        "first NaN, at step 1",
    ),
    "an overflow": (
        ("linear_given_theta", "alpha / m * X.T", "alpha * m * X.T"),
        "rises",
    ),
    "ascent": (("logistic_theta", "self.theta -= ", "self.theta += "), "loss rises"),
    "a view of the data": (
        ("kmeans_class", "X[rng.permutation(len(X))[: self.n_clusters]]", "X[: self.n_clusters]"),
        "X has been modified in place",
    ),
}


@pytest.mark.parametrize("bug", BUGS)
def test_a_bug_is_pointed_out_on_its_line(bug, tmp_path):
    change, words = BUGS[bug]
    source, line = changed(*change)
    if bug == "a view of the data":  # it is written to further down
        line = source.split("self.centroids[j] =")[0].count("\n") + 1
    spec = spec_of(saved(tmp_path, source))
    frame = frame_of(spec, Seek(END))
    found = [(n + 1, text) for n, text in frame.picture.workings.listing.warnings if words in text]
    assert [number for number, _ in found] == [line]
    assert line in frame.focused.marked_lines
    assert "nan" not in str(frame.picture.figures).lower()


def test_the_first_infinity_is_named(tmp_path):
    run = run_of(tmp_path, STYLES["linear_slope"]["source"], learning_rate=2.0)
    assert run.ending == "diverged"
    assert any("Line 5: mse has the first infinity" in warning for warning in run.warnings)


def test_an_exception_keeps_the_earlier_steps_and_its_variables(tmp_path):
    source, line = changed("logistic_columns", "(Xb @ w)", "(Xb @ w) + ([0] * 5)[it]")
    run = run_of(tmp_path, source)
    assert (run.ending, run.last) == ("error", 6)
    assert run.message == f"IndexError on line {line}: list index out of range"
    assert variables(run, run.last)["it"] == 5
    assert run.marked_lines == (line,)


def test_a_syntax_error_and_an_error_in_predict_name_their_lines(tmp_path):
    source, line = changed("kmeans_class", "for j in range(self.n_clusters):", "for j in range(3)")
    assert f"SyntaxError on line {line}" in run_of(tmp_path, source).message
    source, line = changed("logistic_theta", "self.theta)) >= 0.5", "self.thetta)) >= 0.5")
    assert f"AttributeError on line {line}" in run_of(tmp_path, source).message


@pytest.mark.parametrize(
    ("pip", "remedy"),
    [
        (ModuleSpec("pip", None), "-m pip install absent_package"),
        (None, "install mlviz and absent_package in a Python of your own."),
    ],
    ids=["with pip", "without"],
)
def test_a_missing_package_says_how_to_install_it(tmp_path, monkeypatch, pip, remedy):
    monkeypatch.setattr("mlviz.usercode.endings.find_spec", {"pip": pip}.get)
    message = run_of(tmp_path, "import absent_package\n" + STYLES["pca"]["source"]).message
    assert "The package absent_package, imported on line 1, is not installed" in message
    assert message.endswith(remedy)


@pytest.mark.parametrize("style", [name for name, each in STYLES.items() if "like" in each])
def test_right_code_agrees_with_the_built_in(style, tmp_path):
    run = run_of(tmp_path, STYLES[style]["source"], compared_with=STYLES[style]["like"])
    assert run.ending == "converged"
    assert f"for {run.last - 1:,} iterations" in run.message


@pytest.mark.parametrize(
    ("change", "step", "words"),
    [
        (("logistic_theta", " / y.size", ""), 1, "constant factor of n = 60: a sum where the mean"),
        (("logistic_theta", "(h - y))", "(y - h))"), 1, "−1, so its sign is wrong"),
        (("linear_given_theta", "alpha / m *", "alpha / m / 3 *"), 1, "constant factor of 0.333"),
        (("linear_slope", "* sum(y - y_pred)", "* sum(y_pred - y)"), 1, "only the gradient of c"),
        (("kmeans_numpy", ".mean(axis=0)", ".mean(axis=0) + (i == 2 == j)"), 3, "centroids[2] is"),
        (("perceptron_signed", "b += t", "b -= t"), 1, "First difference from the built-in perc"),
    ],
)
def test_the_first_difference_is_gone_to_and_named(change, step, words, tmp_path):
    path = saved(tmp_path, changed(*change)[0])
    frame = frame_of(spec_of(path, compared_with=STYLES[change[0]]["like"]), Seek(END))
    assert words in frame.message
    assert frame.step == step
    assert "built-in" in {mark.key for mark in frame.picture.marks}


def test_code_for_two_classes_is_not_blamed_for_three(tmp_path):
    run = run_of(tmp_path, STYLES["logistic_theta"]["source"], data=Shape("blobs").points())
    assert run.warnings[0] == "This code seems to be for two classes, and the data has 3."
    assert not any("Check the update" in warning for warning in run.warnings)


def test_loading_data_on_import_and_drawing_nothing_are_explained(tmp_path):
    source = "import numpy as np\ndef fit(X, y):\n    return np.arange(9.0)\n"
    assert "Nothing is drawn" in run_of(tmp_path, source).message
    assert "move that line under" in run_of(tmp_path, source + "open('absent.csv')").message
