from dataclasses import replace

import pytest
from figures import accuracy

from mlviz.training.run import END, Edit
from mlviz.usercode import consent
from mlviz.usercode.algorithm import algorithm_of


def mended(shown, *changes):
    """The same run, with the code changed as the notes say."""
    spec, program = shown.run.spec, shown.run.spec.algorithm.program
    for old, new in changes:
        assert old in program.source
        program = replace(program, source=program.source.replace(old, new))
    spec = replace(spec, algorithm=algorithm_of(consent.give(program)))
    return type(shown)((Edit(-1, spec),), END)


def test_the_first_file_has_no_bug(slide):
    (run,) = slide("own-code", "Plain NumPy, step by step")
    assert run.now.state.history.drawn == {"centroids": "centroids", "labels": "colours"}
    assert not run.run.warnings


def test_the_wrong_sign_climbs(slide, says):
    (run,) = slide("own-code", "The loss rises")
    says("from {} to {}", *run.now.columns["loss"][[0, -1]])
    assert "rises" in run.run.warnings[0]
    assert not mended(run, ("y - p", "p - y")).run.warnings


def test_broadcasting_flattens_the_line(slide, says):
    (run,) = slide("own-code", "A column less a row")
    says("{} rows and {} columns", *run.now.state.error.shape)
    assert run.now.state.w == pytest.approx(0, abs=0.01)
    right = mended(run, ("y_hat - y", "y_hat.ravel() - y"), ("(X *", "(X.ravel() *"))
    assert (right.run.warnings, right.metrics["r2"] > 0.85) == ([], True)


def test_a_slice_is_a_view(slide):
    (run,) = slide("own-code", "The data changes")
    assert "X has been modified" in run.run.warnings[0]
    assert not mended(run, ("X[:k]", "X[:k].copy()")).run.warnings


def test_a_sum_is_n_times_the_mean(slide, quoted):
    (run,) = slide("own-code", "First difference")
    (n,) = quoted("it is {} times too large")
    assert f"constant factor of n = {n:.0f}" in run.run.message
    assert not run.run.warnings


def test_the_real_means_do_better(slide, says):
    (run,) = slide("own-code", "Your turn: nearest mean")
    right = mended(run, ("X[:2].copy()", "np.array([X[y == k].mean(0) for k in (0, 1)])"))
    says("gets {}% right", accuracy(run))
    says("that gets {}%", accuracy(right))
