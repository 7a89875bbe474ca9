import re

import numpy as np
import pytest
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale
from support import example_spec, finished, states

import mlviz
from mlviz.data.datasets import Real
from mlviz.training.workings import formulas_of


@pytest.mark.parametrize(("name", "k"), [("iris", 4), ("wine", 13), ("digits", 20)])
@pytest.mark.parametrize("standardize", [False, True])
def test_it_agrees_with_scikit_learn(name, k, standardize):
    X = getattr(datasets, f"load_{name}")().data
    ours = mlviz.train("pca", X, n_components=k, standardize=standardize)
    rows = scale(X) if standardize else X
    theirs = PCA(k, svd_solver="full").fit(rows)
    for key in ("components", "explained_variance", "explained_variance_ratio"):
        assert ours.model[key] == pytest.approx(getattr(theirs, f"{key}_"), rel=1e-6, abs=1e-7)
    assert ours.model["mean"] == pytest.approx(X.mean(axis=0))
    assert ours.predict(X[:9]) == pytest.approx(theirs.transform(rows[:9]), abs=1e-5)


@pytest.mark.parametrize("gap", [1e-2, 1e-5, 1e-8, 1e-11, 0])
def test_close_and_zero_eigenvalues_take_few_steps(gap):
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(41, 5))
    white = np.linalg.qr(noise - noise.mean(axis=0))[0] * 40**0.5
    variances = np.array([1 + gap, 1, 1e-12, 0, 0])
    X = white * variances**0.5 @ np.linalg.qr(rng.normal(size=(5, 5)))[0]
    fit = mlviz.train("pca", X, n_components=5)
    W = fit.model["components"]
    assert fit.model["explained_variance"] == pytest.approx(variances, rel=1e-8, abs=1e-20)
    assert np.allclose(W @ W.T, np.eye(5), atol=1e-12)
    assert fit.steps < 70


def test_every_power_iteration_gains_variance():
    turns = [s for s in states(finished(example_spec("pca"))) if s.phase == "iterate"]
    assert len(turns) > 3
    assert all(s.v @ s.C @ s.v >= s.before.v @ s.C @ s.before.v - 1e-12 for s in turns)


def test_too_many_components_are_lowered_and_too_many_features_refused():
    fit = mlviz.train("pca", [[0, 1], [1, 3], [2, 2]], n_components=5)
    assert fit.model["components"].shape == (2, 2)
    assert "lowered to 2" in fit.message
    assert mlviz.train("pca", np.eye(3, 1001)).ending == "unsuitable_data"


def test_by_hand_has_whole_eigenvalues():
    run = finished(example_spec("pca/By hand"))
    steps = states(run)
    assert steps[1].C.tolist() == [[5, 2], [2, 2]]
    assert steps[-1].lambdas == pytest.approx([6, 1])
    assert pytest.approx(np.array([[2, 1]]) / 5**0.5) == steps[-1].W
    assert steps[-1].Z[:, 0] == pytest.approx(np.array([-8, 6, 4, -2, 0]) / 5**0.5)
    assert steps[-1].error == pytest.approx(4 / 5)
    assert run.moment(run.last).loss == pytest.approx(6 / 7)


def test_by_hand_shows_the_variance_itself_and_an_arrow_that_ends_among_the_points():
    run = finished(example_spec("pca/By hand"))
    now, draw = run.moment(2), run.spec.algorithm.draw
    assert dict(draw(now).figures)["Variance along v"] == "1.51"
    marks = {mark.key: mark for mark in draw(run.moment(run.last)).marks}
    assert marks["PC 1"].tip == pytest.approx([8, 4.5])
    assert [*marks].index("PC 1") < [*marks].index("copies")


def test_under_standardize_the_mean_and_the_variance_are_in_the_same_units():
    run = finished(example_spec("pca", Real("iris"), standardize=True))
    now = run.moment(0)
    values = {f.meaning: f.value for f in formulas_of(run.spec.algorithm, now)}
    assert values["mean"].tolist() == [0, 0, 0, 0]
    assert values["total variance"] == pytest.approx(4 * 150 / 149)
    assert "0 once standardized" in run.phase(0).sentence(now)
    assert "4.03 in standardized units" in run.phase(0).sentence(now)


def test_a_flip_of_the_eigenvectors_sign_is_worked():
    flips = []
    for seed in range(6):
        run = finished(example_spec("pca", seed=seed))
        step = next(n for n, state in enumerate(states(run)) if state.phase == "eigenvector")
        now = run.moment(step)
        flipped = now.state.v @ now.state.before.v < 0
        said = ["sign" in formula.meaning for formula in formulas_of(run.spec.algorithm, now)]
        assert any(said) == flipped == ("reversed" in run.phase(step).sentence(now))
        flips.append(flipped)
    assert set(flips) == {False, True}


def test_a_tiny_turn_is_not_given_in_powers_of_ten():
    run = finished(example_spec("pca/By hand"))
    sentences = [run.phase(n).sentence(run.moment(n)) for n in range(run.last + 1)]
    turns = re.findall("turns v by (.*?)°", " ".join(sentences))
    assert "less than 0.001" in turns
    assert all(float(turn) >= 0.001 for turn in turns if turn != "less than 0.001")


def test_projections_onto_one_component_lie_on_a_drawn_line():
    run = finished(example_spec("pca/By hand"))
    scene = run.spec.algorithm.draw(run.moment(run.last))
    marks = {mark.key: mark for mark in scene.marks}
    start, end = marks["subspace"].paths[0]
    shares = (marks["copies"].xy - start) / (end - start)
    assert shares[:, 0] == pytest.approx(shares[:, 1])
    assert ((shares > 0) & (shares < 1)).all()
    assert ("Components kept", "1") in scene.figures
