"""The SVD as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.dimensions.power import affordable, signed
from mlviz.algorithms.dimensions.svd import phases
from mlviz.algorithms.dimensions.svd.fit import fit, kept
from mlviz.algorithms.dimensions.svd.model import Now, factors, relative_error
from mlviz.algorithms.dimensions.svd.params import Params
from mlviz.algorithms.dimensions.svd.picture import draw
from mlviz.algorithms.example import BY_HAND, Example, by_hand
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.row_values import RowValues, numbered
from mlviz.data.matrix import Matrix, SamplePhoto
from mlviz.scene.words import count, number

MOST_ENTRIES = 2_000_000


def conclude(now: Now) -> str:
    k, state = kept(now.data, now.params), now.state
    if (now.params.n_components or 0) > k:
        return (
            f"A {now.data.extent} matrix has only {count(k, 'singular value')}, so n_components "
            f"was lowered to {k}."
        )
    if not state.errors[0]:
        return "Every entry is 0, and so is every singular value."
    if now.loss:
        return (
            f"Done: at rank {k} the relative error is {number(now.loss)}. No matrix of that rank "
            "is closer in the Frobenius norm."
        )
    return f"Done: A has rank {np.count_nonzero(state.S)}, and U Σ Vᵀ equals it."


def learned(now: Now) -> dict[str, Any]:
    _, values, Vt = factors(now.state, now.state.rank)
    return {"singular_values": values, "components": signed(Vt)}


def objection(data: Matrix, params: Params) -> str:
    A = data.values
    most = affordable(max(A.shape), min(A.shape))
    if A.size > MOST_ENTRIES:
        return f"The SVD takes up to {MOST_ENTRIES:,} entries, and this matrix is {data.extent}."
    if kept(data, params) > most:
        return f"For a {data.extent} matrix, the SVD finds up to {most} values. Lower n_components."
    return ""


def _matrix(title: str, *rows: tuple[float, ...]) -> Matrix:
    return Matrix(title, np.array(rows, dtype=float))


def reference(data: Matrix, params: Params) -> tuple[Estimator, ...]:
    return (Estimator("decomposition.TruncatedSVD", {"n_components": kept(data, params)}),)


def row_values(now: Now) -> RowValues:
    yield from numbered("u {}", now.state.Ut)


ALGORITHM = Algorithm(
    id="svd",
    tagline="Factors any matrix into a rotation, a scaling and another rotation.",
    kind="matrix",
    params=Params,
    fit=fit,
    scratch=("R",),
    loss=Loss(
        "relative error",
        relative_error,
        "Minimise the relative error of an approximation of rank k: the Frobenius norm of the "
        "residual over that of A.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "A": "the matrix",
        "m": "the number of its rows",
        "n": "the number of its columns",
        "count": "the number of singular values to find",
        "rank": "the number of singular values to keep",
        "k": "the number of singular values found",
        "R": "the residual: A less the rank-one terms so far",
        "errors": "the Frobenius norm of the residual at each rank, from 0",
        "sigma": "the latest singular value",
        "u": "its left singular vector",
        "v": "its right singular vector",
        "U": "the left singular vectors, a column each",
        "Ut": "U transposed: the left singular vectors so far, a row each",
        "S": "the singular values so far",
        "Vt": "V transposed: the right singular vectors so far, a row each",
        "Sigma": "the singular values that are kept, as a diagonal matrix",
        "M": "the transformation of the plane so far",
        "M0": "the transformation before this rotation",
        "factor": "the name of the factor that is being applied",
        "Q": "that factor, an orthogonal matrix",
        "determinant": "its determinant: 1 for a rotation and −1 for a reflection",
        "phi": "its angle of rotation, in degrees",
        "theta": "the angle so far, in degrees",
        "parts": "the number of steps that the rotation is shown in",
        "part": "the one that this is, counted from 1",
    },
    marks={"Vt": "V", "Ut": "U", "Sigma": "S", "M": "circle", "R": "residual", "sigma": "term"},
    conclude=conclude,
    row_values=row_values,
    learned=learned,
    metrics=lambda now: {"relative_error": relative_error(now.state)},
    predict=lambda now, X: X @ learned(now)["components"].T,
    example=Example(_matrix("A 2 × 2 matrix", (1, 0.9), (0, 0.8)), speed=0.5, inside_first=True),
    presets={
        BY_HAND: by_hand(_matrix(BY_HAND, (3, 1), (3, 3), (1, 3), (1, 1))),
        "A photo, rank by rank": Example(SamplePhoto(), {"n_components": 50}, 4, inside_first=True),
        "A reflection": Example(
            _matrix("A matrix that mirrors", (0.5, 1.4), (1, 0.4)), speed=0.5, inside_first=True
        ),
        "A singular matrix": Example(
            _matrix("A singular matrix", (1, 1), (0.5, 0.5)), speed=0.5, inside_first=True
        ),
        "A table with two patterns": Example(
            _matrix(
                "Six made-up viewers' marks for four films",
                *(
                    (5, 4, 1, 0),
                    (4, 5, 0, 1),
                    (5, 5, 1, 1),
                    (1, 0, 4, 5),
                    (0, 1, 5, 4),
                    (1, 1, 3, 3),
                ),
            ),
            speed=0.5,
            inside_first=True,
        ),
    },
    objection=objection,
    has_test_set=False,
    reference=reference,
)
