"""What the Gaussian mixture says and works out at each kind of step."""

import numpy as np

from mlviz.algorithms.clustering.mixture.model import Now
from mlviz.algorithms.phase import Account, phase
from mlviz.maths import (
    Expr,
    Formula,
    Index,
    Symbol,
    det,
    exp,
    inverse,
    ln,
    norm,
    outer,
    sqrt,
    total,
)
from mlviz.maths.writing import CUT_TO, MOST_COLUMNS
from mlviz.scene.words import count, number

MOST_CELLS = 1_000_000  # in a formula; past this, fewer rows or components are worked
MOST_WORKED = 4  # components, in the M step
EMPTY = 1e-6  # of a point; a component with less has no mean worth working
WORST_CONDITION = 1e10  # of a correlation matrix that can be inverted as it is written
LARGEST_LOG = 300  # of a density that can be written out
ROUNDING = 1e-5  # of an inverse


def _components(now: Now) -> Index:
    """Worked for the one that is most responsible for the picked row."""
    state = now.state
    chosen = state.gamma[:, now.rows.chosen].argmax() if "gamma" in state else 0
    return Index.of("k", "component", len(state.pi), chosen)


def _features(now: Now) -> tuple[slice, str]:
    """Those whose part of a covariance matrix can be printed, and the words that say so."""
    if now.data.X.shape[1] <= MOST_COLUMNS or now.params.covariance_type == "spherical":
        return slice(None), ""
    return slice(CUT_TO), f", for the first {CUT_TO} features"


def _size(now: Now) -> Symbol:
    return Symbol("n", "the number of points", len(now.rows))


def _log_likelihood(now: Now, log_p: Expr | None = None) -> Account:
    if log_p is None:
        meaning = "the log of the mixture's density, as the next E step works it out"
        log_p = Symbol(r"\ln p(x_{<i>})", meaning, now.code.log_p, now.rows)
    mean = 1 / _size(now) * total(now.rows, log_p)
    if not now.data.standardized:
        yield Formula("L", now.loss_name, mean, now.code.L, tolerance=ROUNDING)
        return
    meaning = f"{now.loss_name} of the standardized features"
    yield (L := Formula("L", meaning, mean, now.code.L, tolerance=ROUNDING))
    j = Index.of("j", "feature", now.data.feature_names)
    sd = Symbol(r"\text{sd}", "a feature's standard deviation", now.data.scaler.scale, j)
    raw = L - total(j, ln(sd))
    yield Formula(r"L^{\text{raw}}", now.loss_name, raw, now.loss, tolerance=ROUNDING)


def _covariance(now: Now, offset: Expr, weight: Expr | None, size: Expr) -> Expr:
    """A matrix, a vector of variances or one variance, as the covariance type has it."""
    eps = Symbol(r"\varepsilon", "the regularisation of each variance", now.code.eps)
    kind, d = now.params.covariance_type, offset.value.shape[-1]
    if kind == "spherical":
        square, size = norm(offset) ** 2, Symbol("d", "the number of features", d) * size
        floor: Expr = eps
    elif kind == "diag":
        square, floor = offset * offset, eps
    else:
        square, floor = outer(offset, offset), eps * Symbol("I", "the identity matrix", np.eye(d))
    return 1 / size * total(now.rows, square if weight is None else weight * square) + floor


def _free_part(now: Now) -> tuple[str, str, tuple[object, ...]]:
    """The symbol and name of what the covariance type lets vary, and where in Σ that is."""
    f, note = _features(now)
    diagonal = np.arange(now.data.X.shape[1])[f]
    return {
        "full": (r"\Sigma", f"covariance matrix{note}", (f, f)),
        "diag": (r"\sigma^2", f"variances, the diagonal of Σ{note}", (diagonal, diagonal)),
        "spherical": (r"\sigma^2", "variance, where Σ = σ² I", (0, 0)),
    }[now.params.covariance_type]


def _updates(now: Now, responsibility: str) -> Account:
    state, code, i, names = now.state, now.code, now.rows, now.data.feature_names
    components = _components(now)
    others = (k for k in np.flatnonzero(state.N > EMPTY).tolist() if k != components.chosen)
    most = MOST_WORKED if now.data.X.size * MOST_COLUMNS * MOST_WORKED <= MOST_CELLS else 1
    worked = sorted([components.chosen, *others][:most])
    k = components.only(worked)
    some = f" ({len(k)} of {len(components)} shown)" * (len(k) < len(components))
    gamma = Symbol(r"\gamma", responsibility, code.gamma[worked].T, (i, k))
    meaning = f"effective number of points{some}"
    yield (N := Formula("N", meaning, total(i, gamma), code.N[worked], each=k))
    yield Formula(r"\pi", "mixing coefficient", N / _size(now), code.pi[worked], each=k)
    f, note = _features(now)
    x = Symbol("x", f"the point{note}", code.X[:, f], i, labels=names)
    mean = 1 / N * total(i, gamma * x)
    yield (mu := Formula(r"\mu", f"mean{note}", mean, code.mu[worked][:, f], each=k, labels=names))
    tex, meaning, part = _free_part(now)
    labels = () if now.params.covariance_type == "spherical" else names[f]
    covariance, computed = _covariance(now, x - mu, gamma, N), code.Sigma[worked][:, *part]
    if len(components) > 1:
        meaning += "; pick a row to work its component"
    yield Formula(tex, meaning, covariance, computed, labels=labels)
    yield from _log_likelihood(now)


@phase("Initialise from k-means")
def from_kmeans(now: Now) -> Account:
    yield (
        f"k-means finds {count(len(now.state.pi), 'cluster')}, and a Gaussian is fitted to each: "
        f"an M step with responsibilities of 0 or 1. The {now.loss_name} is {number(now.loss)}."
    )
    yield from _updates(now, "1 if k-means put the point in that cluster, else 0")


@phase("Initialise at random")
def from_random(now: Now) -> Account:
    code, k, names = now.code, _components(now), now.data.feature_names
    yield (
        f"The means start at {count(len(k), 'point')} drawn at random, with equal mixing "
        f"coefficients and covariances. The {now.loss_name} is {number(now.loss)}."
    )
    K = Symbol("K", "the number of components", code.K)
    yield Formula(r"\pi_k", "mixing coefficient of every component", 1 / K, code.pi[0])
    f, note = _features(now)
    x = Symbol("x", f"the point{note}", code.X[:, f], now.rows, labels=names)
    mean = 1 / _size(now) * total(now.rows, x)
    yield (centre := Formula(r"\bar{x}", f"mean of all the points{note}", mean, labels=names))
    tex, meaning, part = _free_part(now)
    whole = _covariance(now, x - centre, None, _size(now))
    yield Formula(f"{tex}_k", f"every component's {meaning}", 1 / K * whole, code.Sigma[0][*part])
    yield from _log_likelihood(now)


@phase("E step: responsibilities", detail=True)
def expectation(now: Now) -> Account:
    state, code, k = now.state, now.code, _components(now)
    largest = state.gamma.max(axis=0)
    row, least = now.rows.numbers[largest.argmin()], number(largest.min())
    doubt = f"Row {row} is the most ambiguous: its largest is {least}."
    yield (
        "A component's responsibility for a point is the posterior probability that it generated "
        f"the point. {'No point is ambiguous.' if least == '1' else doubt}"
    )
    everywhere = state.gamma.size * now.data.X.shape[1] ** 2 <= MOST_CELLS
    rows = slice(None) if everywhere else slice(now.rows.chosen, now.rows.chosen + 1)
    i = now.rows if everywhere else now.rows.only(rows)
    pi = Symbol(r"\pi", "mixing coefficient", code.pi, k)
    meaning, computed = "responsibility of each component", code.gamma[:, rows].T
    if _can_write_densities(now):
        squared, density = _densities(now, i, k, rows)
        yield from (squared, density)
        yield (p := Formula("p(x_{<i>})", "density of the mixture", total(k, pi * density)))
        gamma, log_p = pi * density / p, ln(p) if everywhere else None
    else:
        about = "the log density, as the density is beyond working out directly"
        log_N = Symbol(r"\ln \mathcal{N}", about, code.log_density[:, rows].T, (i, k))
        given = Symbol(r"\ln p(x_{<i>})", "the log of the mixture's density", code.log_p[rows], i)
        gamma, log_p = pi * exp(log_N - given), given if everywhere else None
    yield Formula(r"\gamma", meaning, gamma, computed, over=(i, k), each=k, tolerance=ROUNDING)
    yield from _log_likelihood(now, log_p)


def _can_write_densities(now: Now) -> bool:
    """Not if a component has collapsed, or a density or a determinant would underflow."""
    Sigma = now.state.Sigma
    sd = np.sqrt(np.einsum("kii->ki", Sigma))
    eigenvalues = np.linalg.eigvalsh(Sigma / sd[:, None] / sd[:, :, None])
    if (eigenvalues[:, 0] * WORST_CONDITION < eigenvalues[:, -1]).any():
        return False
    logs = np.concatenate([now.state.log_p, np.linalg.slogdet(Sigma)[1]])
    return bool(np.abs(logs).max() < LARGEST_LOG)


def _densities(now: Now, i: Index, k: Index, rows: slice) -> tuple[Formula, Formula]:
    code, names = now.code, now.data.feature_names
    x = Symbol("x", "the point", code.X[rows], i, labels=names)
    mu = Symbol(r"\mu", "a component's mean", code.mu, k, labels=names)
    Sigma = Symbol(r"\Sigma", "its covariance matrix", code.Sigma, k, labels=names)
    quadratic = (x - mu) @ (inverse(Sigma) @ (x - mu))
    squared = Formula(r"\Delta^2", "squared Mahalanobis distance", quadratic, over=(i, k), each=k)
    d, pi = Symbol("d", "the number of features", len(names)), Symbol(r"\pi", "pi", np.pi)
    return squared, Formula(
        r"\mathcal{N}(x_{<i>} | \mu_{<k>}, \Sigma_{<k>})",
        "Gaussian density",
        exp(-squared / 2) / sqrt((2 * pi) ** d * det(Sigma)),
        np.exp(now.state.log_density[:, rows].T),
        each=k,
        tolerance=ROUNDING,
    )


@phase("M step: update π, μ and Σ")
def maximisation(now: Now) -> Account:
    yield (
        "Each component's mixing coefficient, mean and covariance are estimated again, from the "
        f"points weighted by its responsibilities. {now.loss_change()}."
    )
    yield from _updates(now, "the component's responsibility for the point")
