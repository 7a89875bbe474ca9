"""What PCA says and works out at each kind of step."""

from dataclasses import replace

import numpy as np

from mlviz.algorithms.dimensions.operations import SEPARATE, characteristic_root, trace
from mlviz.algorithms.dimensions.pca.model import Now, current_variance, kept_percent
from mlviz.algorithms.phase import Account, phase
from mlviz.maths import Expr, Formula, Index, Symbol, grouped, norm, outer, total
from mlviz.maths.writing import CUT_TO, MOST_COLUMNS
from mlviz.scene.words import change, count, number, percent, place

MOST_CELLS = 2_000_000  # rows x features; past this, only the picked row is worked
ITERATED = 1e-5  # the tolerance for what rests on power iteration


def _units(now: Now) -> str:
    """Follows a variance."""
    return " in standardized units" * now.data.standardized


def _rows(now: Now) -> tuple[Index, slice]:
    if now.data.X.size <= MOST_CELLS:
        return now.rows, slice(None)
    rows = slice(now.rows.chosen, now.rows.chosen + 1)
    return now.rows.only(rows), rows


def _vector(now: Now, tex: str, meaning: str, value: object, *over: Index) -> Symbol:
    return Symbol(tex, meaning, value, over, labels=now.data.feature_names)


def _size(now: Now) -> Symbol:
    return Symbol("n", "the number of points", now.code.n)


def _covariance(now: Now, found: int) -> Symbol:
    deflated = f", deflated by {count(found, 'component')}" * bool(found)
    return _vector(now, "C", f"the covariance matrix{deflated}", now.code.C)


def _total(now: Now) -> Symbol:
    return Symbol("T", "the total variance", now.code.total)


def _ratio(now: Now, latest: Expr | None, earlier: int) -> Formula:
    """Of the first few eigenvalues, and of the latest variance."""
    last, meaning = str(earlier), "an eigenvalue found earlier"
    if latest is None:
        last, meaning = "k", f"an eigenvalue that is kept, with k = {earlier}"
    j = replace(Index.of("j", "component", earlier), under=rf"j \le {last}")
    eigenvalues = Symbol(r"\lambda", meaning, now.code.lambdas[:earlier], j)
    parts = [total(j, eigenvalues)] * bool(earlier) + ([] if latest is None else [latest])
    explained = sum(parts[1:], parts[0]) / _total(now)
    return Formula(r"\text{PVE}", now.loss_name, explained, now.loss, tolerance=ITERATED)


def _latest_ratio(now: Now, variance: Expr, earlier: int) -> Formula:
    if earlier < now.state.k:
        return _ratio(now, variance, earlier)
    meaning = "its proportion of the variance, which will not be kept"
    computed = now.state.variance / now.state.total
    return Formula(r"\text{PVE}_v", meaning, variance / _total(now), computed, tolerance=ITERATED)


@phase("Centre the data")
def centre(now: Now) -> Account:
    state, code, names = now.state, now.code, now.data.feature_names
    mean = "which is 0 once standardized" if now.data.standardized else place(state.mu)
    yield (
        f"The mean, {mean}, is subtracted from every point. The total variance is "
        f"{number(state.total)}{_units(now)}: PCA finds the directions that explain most of it."
    )
    if now.data.X.size > MOST_CELLS:
        i, rows = _rows(now)
        mu = _vector(now, r"\mu", "the mean", code.mu)
        x = _vector(now, "x", "the point", code.X[rows], i)
        yield Formula(r"\tilde{x}", "centred point", x - mu, code.Xc[rows], labels=names)
        return
    i, n = now.rows, _size(now)
    x = _vector(now, "x", "the point", code.X, i)
    yield (mu := Formula(r"\mu", "mean", 1 / n * total(i, x), code.mu, labels=names))
    yield (centred := Formula(r"\tilde{x}", "centred point", x - mu, code.Xc, labels=names))
    yield Formula("T", "total variance", 1 / (n - 1) * total(i, norm(centred) ** 2), code.total)


@phase("Covariance matrix")
def covariance(now: Now) -> Account:
    state, code, names = now.state, now.code, now.data.feature_names
    d, widest = state.d, int(state.C.diagonal().argmax())
    largest = f"The largest, that of {names[widest][:30]}, is"
    if now.data.standardized:
        largest = "The features are standardized, so each one that varies has"
    yield (
        f"The {d} × {d} covariance matrix C has the features' variances on its diagonal. "
        f"{largest} {percent(state.C[widest, widest] / state.total)} of the total."
    )
    f, note = slice(None), ""
    if d > MOST_COLUMNS:
        f, note = slice(CUT_TO), f", for the first {CUT_TO} features"
    x = _vector(now, r"\tilde{x}", f"the centred point{note}", code.Xc[:, f], now.rows)
    C = 1 / (_size(now) - 1) * total(now.rows, outer(x, x))
    yield Formula("C", f"covariance matrix{note}", C, code.C[f, f], labels=names[f])
    j = Index.of("j", "feature", names)
    diagonal = code.C[np.arange(d), np.arange(d)]
    variances = Symbol("C_{<j>,<j>}", "a feature's variance", diagonal, j)
    yield Formula("T", "total variance, the trace of C", total(j, variances), code.total)


def _variance(now: Now, v: Symbol) -> Account:
    found = len(now.state.V)
    along = v @ (_covariance(now, found) @ v)
    meaning = "variance along v"
    yield (variance := Formula("s^2", meaning, along, now.code.variance, tolerance=ITERATED))
    yield _latest_ratio(now, variance, found)


@phase("Initialise the vector", detail=True)
def initialise(now: Now) -> Account:
    state, variance = now.state, current_variance(now.state)
    orthogonal = ", orthogonal to those found" * bool(len(state.V))
    meaning = "a random unit vector"
    start = f"The search for PC {len(state.V) + 1} starts from {meaning} v{orthogonal}."
    if orthogonal and len(state.V) == state.d - 1:
        meaning = "the unit vector that is left"
        start = f"Only one direction v is orthogonal to those found, so it is PC {state.d}."
    yield (
        f"{start} The variance along it is {number(variance)}{_units(now)}, or "
        f"{percent(variance / state.total)} of the total."
    )
    yield (v := _vector(now, "v", meaning, now.code.v))
    yield from _variance(now, v)


@phase("Power iteration", detail=True, slow=True)
def iterate(now: Now) -> Account:
    state, code, names = now.state, now.code, now.data.feature_names
    angle = np.degrees(2 * np.arcsin(min(np.linalg.norm(state.v - state.before.v) / 2, 1)))
    turn = number(float(angle), 2) if angle >= 0.001 else "less than 0.001"
    times = f" to the power {number(state.power)}, to converge sooner," * (state.power > 1)
    variances = (max(float(each.variance), 0) for each in (state.before, state))
    yield (
        f"Multiplying by C{times} turns v by {turn}° towards an eigenvector. "
        f"The variance along it {change(*variances)}{_units(now)}."
    )
    M = _covariance(now, len(state.V))
    if state.power > 1:
        if state.power > 2:
            M = _vector(now, r"M^{\text{old}}", "the matrix of the step before", code.before.M)
        meaning = f"C to the power {state.power:,}, scaled to a trace of 1"
        yield (M := Formula("M", meaning, M @ M / trace(M @ M), code.M, labels=names))
    old = _vector(now, r"v^{\text{old}}", "the vector before this step", code.before.v)
    meaning, turned = "multiplied, and normalised to length 1", M @ old / norm(M @ old)
    yield (v := Formula("v", meaning, turned, code.v, labels=names, tolerance=ITERATED))
    yield from _variance(now, v)


@phase("Eigenvector and eigenvalue")
def eigenvector(now: Now) -> Account:
    state, code, names, n = now.state, now.code, now.data.feature_names, len(now.state.V)
    flipped = bool(state.v @ state.before.v < 0)
    yield (
        f"C no longer turns v, so it is an eigenvector: PC {n}. Its eigenvalue, the variance along "
        f"it, is {number(state.variance)}{_units(now)}, or {percent(state.variance / state.total)} "
        f"of the total.{' Its sign is free, and is reversed.' * flipped}"
    )
    C, v = _covariance(now, n - 1), _vector(now, "v", f"the eigenvector, PC {n}", code.v)
    tex = rf"\lambda_{{{n}}}"
    yield (eigenvalue := Formula(tex, "eigenvalue", v @ (C @ v), code.variance, tolerance=ITERATED))
    meaning, scaled = "eigenvector equation: C v is λ times v", state.variance * state.v
    yield Formula(f"{tex} v", meaning, C @ v, scaled, labels=names, tolerance=ITERATED)
    if state.d == 2 and n == 1 and SEPARATE < state.total < 1 / SEPARATE**2:
        meaning = "the same eigenvalue, as the larger root of det(C − λI) = 0"
        yield Formula(
            r"\lambda_{\max}",
            meaning,
            characteristic_root(C, larger=True),
            code.variance,
            tolerance=ITERATED,
        )
    yield _latest_ratio(now, eigenvalue, n - 1)
    if flipped:
        old = _vector(now, r"v^{\text{old}}", "the vector that the search ended on", code.before.v)
        meaning = "either sign would do, so the largest entry is made positive"
        yield Formula("v", meaning, -old, code.v, labels=names, tolerance=ITERATED)


@phase("Deflate", slow=True)
def deflate(now: Now) -> Account:
    state, code, names, n = now.state, now.code, now.data.feature_names, len(now.state.V)
    left = max(1 - state.lambdas.sum() / state.total, 0)
    yield (
        f"Each point loses its projection onto PC {n}, which leaves {percent(left)} of the "
        "variance. The next component is the dominant eigenvector of what is left."
    )
    i, rows = _rows(now)
    v = _vector(now, "v", f"the eigenvector, PC {n}", code.v)
    r = _vector(
        now, r"r^{\text{old}}", "the centred point, as deflated so far", code.before.R[rows], i
    )
    yield Formula(
        "r", "residual", r - grouped(r @ v) * v, code.R[rows], labels=names, tolerance=ITERATED
    )
    C = _vector(now, r"C^{\text{old}}", "the covariance matrix before", code.before.C)
    eigenvalue = Symbol(rf"\lambda_{{{n}}}", "the eigenvalue", code.variance)
    meaning, deflated = "covariance matrix of the residuals", C - eigenvalue * outer(v, v)
    yield Formula("C", meaning, deflated, code.C, labels=names, tolerance=ITERATED)


def _loadings(now: Now) -> Symbol:
    names = [f"PC {n + 1}" for n in range(now.state.k)]
    return Symbol("W", "the loadings, a row for each component", now.code.W, labels=names)


@phase("Project onto the components")
def project(now: Now) -> Account:
    state, code, k = now.state, now.code, now.state.k
    onto = "PC 1" if k == 1 else f"the first {k} principal components"
    yield (
        f"Each point is projected onto {onto}, so it has {count(k, 'score')} in place of "
        f"{count(state.d, 'feature')}. That explains {kept_percent(state)} of the variance."
    )
    (i, rows), W = _rows(now), _loadings(now)
    x, mu = (
        _vector(now, "x", "the point", code.X[rows], i),
        _vector(now, r"\mu", "the mean", code.mu),
    )
    yield Formula("z", "principal component scores", W @ (x - mu), code.Z[rows], labels=W.labels)
    yield _ratio(now, None, k)


@phase("Reconstruct the points")
def reconstruct(now: Now) -> Account:
    state, code, k = now.state, now.code, now.state.k
    yield (
        f"Each point is reconstructed from {count(k, 'score')}. The mean squared reconstruction "
        f"error is {number(state.error if k < state.d else 0)}{_units(now)}; no other projection "
        f"onto {count(k, 'direction')} has less."
    )
    (i, rows), W = _rows(now), _loadings(now)
    x, mu = (
        _vector(now, "x", "the point", code.X[rows], i),
        _vector(now, r"\mu", "the mean", code.mu),
    )
    z = Symbol("z", "its scores", code.Z[rows], i, labels=W.labels)
    yield (copy := Formula(r"\hat{x}", "reconstruction", mu + W.T @ z, labels=x.labels))
    errors: Symbol = Formula("e", "squared error", norm(x - copy) ** 2, code.errors[rows])
    yield errors
    if i is not now.rows:
        errors = Symbol("e", errors.meaning, code.errors, now.rows)
    mean = 1 / _size(now) * total(now.rows, errors)
    yield Formula("E", "mean squared reconstruction error", mean, code.error)
