import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD
from support import example_spec, finished, states

import mlviz
from mlviz.data.matrix import Matrix
from mlviz.maths.notation import latex
from mlviz.maths.working import work
from mlviz.training.workings import formulas_of

NOISE = np.random.default_rng(0).normal(size=(30, 30))
ROTATION = np.linalg.qr(NOISE[:6, :6])[0]
MATRICES = {
    "tall": NOISE[:, :7],
    "wide": NOISE[:7],
    "square": NOISE,
    "row": NOISE[:1],
    "column": NOISE[:, :1],
    "low rank, tall": NOISE[:, :2] @ NOISE[:2, :8],
    "low rank, wide": NOISE[:8, :2] @ NOISE[:2],
    "zero": np.zeros((3, 4)),
    "equal values": ROTATION,
    "graded": ROTATION * np.logspace(0, -10, 6) @ ROTATION,
    "huge": 1e90 * NOISE[:4, :3],
    "tiny": 1e-200 * NOISE[:3, :4],
}


@pytest.mark.parametrize("name", MATRICES)
def test_it_agrees_with_lapack_and_is_drawn(name):
    A = MATRICES[name]
    run = finished(example_spec("svd", Matrix("", A)))
    now = run.moment(run.last)
    U, s, Vt = now.state.Ut, now.state.S, now.state.Vt
    expected = np.linalg.svd(A, compute_uv=False)
    assert s == pytest.approx(expected, rel=1e-9, abs=1e-14 * expected[0])
    assert np.abs(U.T * s @ Vt - A).max() <= 1e-8 * expected[0]
    assert np.allclose([U @ U.T, Vt @ Vt.T], np.eye(len(s)), atol=1e-12)
    assert len(run.spec.algorithm.draw(now).columns) == 2
    for step in range(run.last + 1):
        formulas = formulas_of(run.spec.algorithm, run.moment(step))
        assert all(np.isfinite(formula.value).all() for formula in formulas)


def test_truncation_agrees_with_scikit_learn():
    ours, theirs = mlviz.train("svd", NOISE, n_components=3), TruncatedSVD(3, algorithm="arpack")
    expected = theirs.fit_transform(NOISE)
    assert ours.model["components"] == pytest.approx(theirs.components_, abs=1e-7)
    assert ours.predict(NOISE) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 1.2], [0, 1]],
        [[0, 1], [1, 0]],
        [[1, 0], [0, 3]],
        [[-2, 0], [0, -1]],
        [[1, 2], [-2, -4]],
        [[0, 0], [0, 0]],
        NOISE[:2, :2],
    ],
)
def test_the_moves_make_up_the_matrix(rows):
    A = np.array(rows, dtype=float)
    steps = states(finished(example_spec("svd", Matrix("", A))))
    assert np.allclose(steps[-1].M, A)
    if abs(determinant := np.linalg.det(A)) > 1e-9:
        assert sum(state.phase == "reflect" for state in steps) == (determinant < 0)


def test_too_much_work_is_refused():
    assert "Lower n_components" in mlviz.train("svd", np.eye(600)).message


def test_by_hand_shows_the_matrix_whose_dominant_eigenvector_the_code_takes():
    run = finished(example_spec("svd/By hand"))
    _, deflated, eigenvalue, *_ = formulas_of(run.spec.algorithm, run.moment(2))
    assert deflated.value.ravel() == pytest.approx([2, -2, -2, 2])
    assert eigenvalue.value == pytest.approx(4)


def test_by_hand_gives_the_best_rank_one_matrix_and_names_the_frobenius_norm():
    run = finished(example_spec("svd/By hand"))
    formulas = formulas_of(run.spec.algorithm, run.moment(1))
    values = {formula.meaning: formula.value for formula in formulas}
    assert states(run)[-1].S.tolist() == pytest.approx([6, 2])
    assert formulas[0].value.tolist() == [[20, 16], [16, 20]]
    assert values["approximation of rank 1"].ravel() == pytest.approx([2, 2, 3, 3, 2, 2, 1, 1])
    assert values["relative error"] == pytest.approx(2 / 40**0.5)
    assert r"\|_{F}" in latex(work(formulas).formulas[-1].symbols)
    assert "Frobenius norm" in run.phase(1).sentence(run.moment(1))
