"""What the SVD says and works out at each kind of step."""

import math
from dataclasses import replace

import numpy as np

from mlviz.algorithms.dimensions.drawing import indexed
from mlviz.algorithms.dimensions.operations import SEPARATE, characteristic_root
from mlviz.algorithms.dimensions.svd.fit import is_planar
from mlviz.algorithms.dimensions.svd.model import Now, approximation, relative_error
from mlviz.algorithms.phase import Account, phase
from mlviz.arrays import Floats
from mlviz.maths import Expr, Formula, Index, Symbol, det, function, norm, outer, sqrt, total
from mlviz.maths.expressions import Operation
from mlviz.maths.notation import Cells, Name, Script, row
from mlviz.maths.writing import MOST_COLUMNS, Level, Piece
from mlviz.scene.words import change, number, place

ITERATED = 1e-5  # the tolerance for what rests on power iteration
EXTREME = 1e60  # past this or its reciprocal, the formulas' powers of A overflow or underflow

atan2 = function(r"\operatorname{atan2}", lambda y, x: np.degrees(np.arctan2(y, x)))


def _rotation(degrees: Expr) -> Expr:
    def compute(angle: Floats) -> Floats:
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        return np.array([[cos, -sin], [sin, cos]])

    def layout(angle: Piece) -> Piece:
        marked = Script(angle.within(Level.ATOM), Name(r"\circ"))
        cos, sin = (row(Name(name), " ", marked) for name in (r"\cos", r"\sin"))
        return Piece(Cells(((cos, row("-", sin)), (sin, cos))), angle.value)

    return Operation(compute, layout, degrees, whole=True)


def _is_workable(now: Now) -> bool:
    return bool(1 / EXTREME < now.state.errors[0] < EXTREME)


def _matrix(now: Now) -> Symbol:
    return Symbol("A", "the matrix", now.code.A)


@phase("The matrix and its norm")
def start(now: Now) -> Account:
    if is_planar(now.data):
        yield (
            "A takes the unit circle to the dashed shape. The SVD, A = U Σ Vᵀ, does the same in "
            "three moves: rotate, scale, rotate."
        )
    else:
        yield (
            f"The SVD writes the {now.data.extent} matrix A as a sum of rank-one terms σ u vᵀ, "
            f"largest first. Its Frobenius norm is {number(now.state.errors[0])}."
        )
    tex, meaning, size = r"\|A\|_F", "Frobenius norm of A", now.code.errors[0]
    if not _is_workable(now):
        yield Symbol(tex, meaning, size)
        return
    a = Symbol("a", "a row of A", now.code.A, now.rows)
    yield Formula(tex, meaning, sqrt(total(now.rows, norm(a) ** 2)), size)


def _found_words(now: Now) -> str:
    state, k = now.state, now.state.k
    sigma = f"{indexed('σ', k)} = {number(state.sigma)}"
    if is_planar(now.data):
        which = "the direction that A stretches most" if k == 1 else "orthogonal to the first"
        return (
            f"The right singular vector {indexed('v', k)} = {place(state.v.round(6))} is {which}. "
            f"A multiplies its length by the singular value {sigma}."
        )
    if not state.sigma:
        return f"The residual is already 0, so {sigma} and this term adds nothing."
    errors = change(relative_error(state, k - 1), now.loss)
    return (
        f"The singular value is {sigma}. The {now.loss_name}, in the Frobenius norm, {errors}. "
        f"Rank {k} takes {k * (state.m + state.n + 1):,} numbers; A takes {state.A.size:,}."
    )


@phase("Singular value and vectors")
def singular_value(now: Now) -> Account:
    yield _found_words(now)
    state, code, k, A = now.state, now.code, now.state.k, _matrix(now)
    v = Symbol(f"v_{{{k}}}", "the right singular vector, an eigenvector of AᵀA and RᵀR", code.v)
    tex = rf"\sigma_{{{k}}}"
    if not _is_workable(now):
        yield from (v, Symbol(tex, "the singular value", code.sigma))
        return
    image = A.T @ (A @ v)
    stretch, meaning = norm(A @ v), "singular value"
    if state.n <= MOST_COLUMNS:
        about = "Gram matrix of the columns" + ": the code's RᵀR, as R is still A" * (k == 1)
        yield (B := Formula("B", about, A.T @ A))
        if k > 1:
            yield _deflated(now, B)
        image = B @ v
        if state.n == 2 and state.sigma**2 > SEPARATE * state.S[0] ** 2:
            root = characteristic_root(B, larger=k == 1)
            about = "eigenvalue of B, from det(B − λI) = 0: the largest of RᵀR"
            yield (eigenvalue := Formula(rf"\lambda_{{{k}}}", about, root))
            stretch = sqrt(eigenvalue)
    yield (sigma := Formula(tex, meaning, stretch, code.sigma, tolerance=ITERATED))
    meaning = "eigenvector equation: AᵀA v, like the code's RᵀR v, is σ² v"
    scaled = state.sigma**2 * state.v
    yield Formula(f"{tex}^2 v_{{{k}}}", meaning, image, scaled, tolerance=ITERATED)
    u = Symbol(f"u_{{{k}}}", "any unit vector orthogonal to the earlier ones", code.u)
    if state.sigma > SEPARATE**2 * state.S[0]:
        meaning = "left singular vector"
        yield (u := Formula(f"u_{{{k}}}", meaning, A @ v / sigma, code.u, tolerance=ITERATED))
    yield from _approximation(now, sigma * outer(u, v))


def _deflated(now: Now, B: Symbol) -> Formula:
    """Why the code's dominant eigenvector of RᵀR is the next one of AᵀA."""
    code, k, R = now.code, now.state.k, now.state.before.R
    j = replace(Index.of("j", "term", k - 1), under=f"j < {k}")
    sigma = Symbol(r"\sigma", "an earlier singular value", code.S[: k - 1], j)
    v = Symbol("v", "its right singular vector", code.Vt[: k - 1], j)
    meaning = "the code's RᵀR, for the residual R: B less the eigenvalues found"
    rest = B - total(j, sigma**2 * outer(v, v))
    return Formula(r"R^\top R", meaning, rest, R.T @ R, tolerance=ITERATED)


def _approximation(now: Now, term: Expr) -> Account:
    state, code, k = now.state, now.code, now.state.k
    if k > 1:
        meaning = f"the approximation of rank {k - 1}"
        term = Symbol(f"A_{{{k - 1}}}", meaning, approximation(state, k - 1)) + term
    meaning, computed = f"approximation of rank {k}", approximation(state, k)
    yield (near := Formula(f"A_{{{k}}}", meaning, term, computed, tolerance=ITERATED))
    if k > state.rank:
        return
    residual = norm(_matrix(now) - near)
    if not state.errors[k]:
        meaning = "the Frobenius norm of the residual, where rounding counts as 0"
        residual = Symbol(rf"\|A - A_{{{k}}}\|_F", meaning, code.errors[k])
    size = Symbol(r"\|A\|_F", "the Frobenius norm of A", code.errors[0])
    yield Formula("e", now.loss_name, residual / size, now.loss, tolerance=ITERATED)


def _so_far(value: object) -> Symbol:
    return Symbol("M_0", "the transformation before this move", value)


def _factor(now: Now) -> Symbol:
    return Symbol(
        "U" if now.state.factor == "U" else r"V^\top", "the orthogonal factor", now.code.Q
    )


@phase("Reflect", slow=True)
def reflect(now: Now) -> Account:
    state, code = now.state, now.code
    yield (
        f"{state.factor} has a determinant of −1, so it is a reflection and not a rotation. It is "
        "shown as a reflection in the horizontal axis, and then a rotation."
    )
    yield Formula("D", "determinant", det(_factor(now)), code.determinant)
    before = code.before.M if "M" in state.before else np.eye(2)
    F = Symbol("F", "the reflection in the horizontal axis", np.diag([1, -1]))
    yield Formula("M", "transformation so far", F @ _so_far(before), code.M)


@phase("Rotate", slow=True)
def rotate(now: Now) -> Account:
    state, code = now.state, now.code
    turned, angle = (round(abs(degrees), 1) for degrees in (state.theta, state.phi))
    name = f"After the reflection, {state.factor}" if state.determinant < 0 else state.factor
    way = "anticlockwise" if state.phi > 0 else "clockwise"
    sentence = f"{name} rotates the plane {number(angle)}° {way}"
    if not angle:
        sentence = f"{name} rotates by 0°"
    if turned < angle:
        yield f"{sentence}: {number(turned)}° so far. A rotation changes no length."
    elif state.factor != "U":
        yield f"{sentence}. Now v₁ and v₂ lie along the axes, ready to be scaled."
    elif state.rank == 1:
        yield f"{sentence}. No matrix of rank 1 is closer to A in the Frobenius norm."
    else:
        yield f"{sentence}. The shape lands on the dashed one: U Σ Vᵀ is A."
    cos, sin = (
        Symbol(
            f"q_{{{n + 1},1}}", f"entry {n + 1} of the first column of {state.factor}", code.Q[n, 0]
        )
        for n in range(2)
    )
    meaning = f"angle of {state.factor}, in degrees"
    yield (phi := Formula(r"\varphi", meaning, atan2(sin, cos), code.phi))
    theta = phi
    if state.parts > 1:
        part = Symbol("j", "the part of the rotation that this is", code.part)
        parts = Symbol("J", "the number of parts that it is shown in", code.parts)
        yield (theta := Formula(r"\theta", "angle so far", part / parts * phi, code.theta))
    yield Formula("M", "transformation so far", _rotation(theta) @ _so_far(code.M0), code.M)


@phase("Scale by the singular values", slow=True)
def scale(now: Now) -> Account:
    (first, second), code = now.state.S, now.code
    shape = "an ellipse" if second else "a line" if first else "a point"
    if first and math.isclose(first, second):
        shape = "a circle again"
    if now.state.rank == 1:
        yield (
            f"Σ scales by σ₁ = {number(first)} across. At rank 1, σ₂ = {number(second)} is "
            "replaced by 0, so the circle is flattened."
        )
    else:
        yield (
            f"Σ scales by σ₁ = {number(first)} across and by σ₂ = {number(second)} upwards. "
            f"The circle becomes {shape}."
        )
    Sigma = Symbol(r"\Sigma", "the singular values that are kept, on the diagonal", code.Sigma)
    Vt = Symbol(r"V^\top", "the right singular vectors, a row each", code.Vt)
    yield Formula("M", "transformation so far", Sigma @ Vt, code.M)
