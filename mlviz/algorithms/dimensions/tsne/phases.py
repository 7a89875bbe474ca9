"""What t-SNE says and works out at each kind of step.

Only the picked row is worked. An iteration reads no scratch array, so it waits for no replay.
"""

from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from mlviz.algorithms.dimensions.tsne.affinities import gaussian, squared_distances
from mlviz.algorithms.dimensions.tsne.params import EARLY, Params
from mlviz.algorithms.distances import squared
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.maths import Expr, Formula, Index, Symbol, exp, ln, log2, norm, sqrt, total, xlog
from mlviz.maths.working import MOST_ENTRIES, MOST_LINES
from mlviz.scene.words import number

Now: TypeAlias = Moment[Sample, Params]

SINGLE = 1e-3  # the tolerance for what is computed in single precision
SEARCHED = 1e-5  # and for distances that come from dot products
LARGEST_EXPONENT = 30  # past this for the nearest point, its distance is taken out of them all
MOST_PAIRED = 200  # points for which Z is worked from every pair
AXES = ("across", "up")


def kl_divergence(state: Variables) -> float:
    """Until there is a P, that of the conditional probabilities from a map that is uniform."""
    if "kl" in state:
        return float(state.kl)
    return float(np.log((len(state.perp) - 1) / state.perp).mean())


def on_target(state: Variables) -> int:
    return int(np.sum(np.abs(state.perp / state.perplexity - 1) < 0.01))


def conditional(now: Now, row: int) -> Floats:
    """The probability that this row picks each point as its neighbour."""
    rows = slice(row, row + 1)
    (kernel,) = gaussian(squared_distances(now.data.X, rows), now.state.beta[rows])
    return np.asarray(kernel / kernel.sum())


def _pairs(now: Now) -> tuple[Index, Index, list[int], Ints]:
    """The picked row i and the others j, worked for its nearest; then the positions of both."""
    row = now.rows.chosen
    others = np.delete(np.arange(len(now.rows)), row)
    nearest = squared(now.data.X[others] - now.data.X[row]).argmin()
    j = now.rows.called("j").only(others, r"j \ne i").at(int(nearest))
    return now.rows.only([row]), j, [row], others


def _each(j: Index) -> Index | None:
    return j if len(j) <= MOST_LINES else None


@phase("Calibrate σ to the perplexity")
def calibrate(now: Now) -> Account:
    state, code, n, names = now.state, now.code, len(now.rows), now.data.feature_names
    row, units = now.rows.chosen, " standard deviations" * now.data.standardized
    yield (
        f"Binary search, try {state.search}: row {now.rows.numbers[row]} has σ = "
        f"{number(state.sigma[row])}{units} and a perplexity of "
        f"{number(state.perp[row])}. The target is {number(state.perplexity)}, which "
        f"{on_target(state):,} of the {n:,} points have reached."
    )
    i, j, rows, others = _pairs(now)
    beta = Symbol(r"\beta", "the precision that the search is trying", code.beta[rows], i)
    meaning = "bandwidth of the Gaussian"
    yield (sigma := Formula(r"\sigma", meaning, sqrt(1 / (2 * beta)), code.sigma[rows]))
    x = Symbol("x", "the point", code.X[rows], i, labels=names)
    other = Symbol("x", "another point", code.X[others], j, labels=names)
    yield (d2 := Formula("d^2", "squared distance", norm(x - other) ** 2, each=_each(j)))
    k = j.called("k").only(slice(None), r"k \ne i")
    squares: list[Expr] = [d2, Symbol("d^2", d2.meaning, d2.value, (i, k))]
    if d2.value.min() * state.beta[row] > LARGEST_EXPONENT:
        meaning = "the least squared distance, which cancels but stops an underflow"
        least = Symbol(r"d^2_{\min}", meaning, d2.value.min())
        squares = [square - least for square in squares]
    own, each = (exp(-square / (2 * sigma**2)) for square in squares)
    meaning = "conditional probability that i picks j as its neighbour"
    share, computed = own / total(k, each), conditional(now, row)[None, others]
    p = Formula("p_{<j>|<i>}", meaning, share, computed, each=_each(j), tolerance=SEARCHED)
    yield p
    entropy = -total(j, xlog(p, log2(p)))
    yield (H := Formula("H", "entropy, in bits", entropy, code.H[rows], tolerance=SEARCHED))
    yield Formula(r"\text{Perp}", "perplexity", 2**H, code.perp[rows], tolerance=SEARCHED)
    size = Symbol("n", "the number of points, which a random map picks from uniformly", n)
    perp = Symbol(r"\text{Perp}", "perplexity", code.perp, now.rows)
    kl = 1 / size * total(now.rows, ln((size - 1) / perp))
    yield Formula(r"\text{KL}", now.loss_name, kl, now.loss)


def _places(Y: Any, tex: str, when: str, *over: tuple[Index, Ints | list[int]]) -> list[Symbol]:
    meaning = f"a point's place on the map{when}"
    return [Symbol(tex, meaning, Y[rows], index, labels=AXES) for index, rows in over]


def _kernel(y: Expr, other: Expr) -> Expr:
    return 1 / (1 + norm(y - other) ** 2)


def _normaliser(now: Now, Y: Any, Z: Any, mark: str) -> Symbol:
    """`mark` is the superscript of that map's symbols."""
    meaning = "sum of the Student-t kernel over all ordered pairs"
    if len(now.rows) > MOST_PAIRED:
        return Symbol(f"Z{mark}", f"the {meaning}", Z)
    firsts, seconds = np.triu_indices(len(now.rows), 1)
    pairs = combinations(now.rows.numbers, 2) if len(firsts) <= MOST_ENTRIES else ()
    m = Index.of("m", "pair", [f"rows {a} and {b}" for a, b in pairs] or len(firsts))
    a = Symbol(f"a{mark}", "the place of the pair's first point", Y[firsts], m, labels=AXES)
    b = Symbol(f"b{mark}", "that of its second", Y[seconds], m, labels=AXES)
    return Formula(f"Z{mark}", meaning, 2 * total(m, _kernel(a, b)), Z, tolerance=SINGLE)


def _divergence(now: Now, p: Symbol, q: Symbol) -> Account:
    (_, j), code = p.over, now.code
    cost, computed = total(j, xlog(p, ln(p / q))), code.costs[[now.rows.chosen]]
    yield Formula("C", "this row's part of the divergence", cost, computed, tolerance=SINGLE)
    costs = Symbol("C", "a row's part of the divergence", code.costs, now.rows)
    yield Formula(r"\text{KL}", now.loss_name, total(now.rows, costs), code.kl, tolerance=SINGLE)


@phase("Joint probabilities P and Q")
def symmetrise(now: Now) -> Account:
    yield (
        "Each pair's two conditional probabilities are averaged into P. Q is the same for the map, "
        f"which starts tiny and at random. The KL divergence of Q from P is {number(now.loss)}."
    )
    code, (i, j, rows, others) = now.code, _pairs(now)
    meaning = "the conditional probability of the first, given the second"
    forward = Symbol("p_{<j>|<i>}", meaning, code.p[rows][:, others], (i, j))
    back = Symbol("p_{<i>|<j>}", meaning, code.p.T[rows][:, others], (i, j))
    n, computed = Symbol("n", "the number of points", len(now.rows)), code.P[rows][:, others]
    joint, meaning = (forward + back) / (2 * n), "joint probability in the data"
    yield (p := Formula("p", meaning, joint, computed, each=_each(j), tolerance=SINGLE))
    y, other = _places(code.Y, "y", "", (i, rows), (j, others))
    meaning, kernel = "Student-t kernel on the map", _kernel(y, other)
    yield (w := Formula("w", meaning, kernel, code.W[rows][:, others], tolerance=SINGLE))
    yield (Z := _normaliser(now, code.Y, code.Z, ""))
    meaning, computed = "joint probability on the map", code.Q[rows][:, others]
    yield (q := Formula("q", meaning, w / Z, computed, tolerance=SINGLE))
    yield from _divergence(now, p, q)


def _iteration(now: Now, what: str) -> Account:
    state, code, (i, j, rows, others) = now.state, now.code, _pairs(now)
    taken = state.t - state.before.t
    span = (
        f"Iterations {state.before.t + 1:,} to {state.t:,}"
        if taken > 1
        else f"Iteration {state.t:,}"
    )
    yield f"{span}: {what}. {now.loss_change()}."
    y, other = _places(code.Y_old, "y", f" before iteration {state.t:,}", (i, rows), (j, others))
    w = Formula("w", "Student-t kernel, before the move", _kernel(y, other), each=_each(j))
    yield from (w, Z := _normaliser(now, code.Y_old, code.Z_old, ""))
    yield (q := Formula("q", "joint probability on the map", w / Z, each=_each(j)))
    p = Symbol("p", "the joint probability in the data", code.P[rows][:, others], (i, j))
    target = Symbol(r"\alpha", "the early exaggeration", code.alpha) * p if state.alpha > 1 else p
    gradient = 4 * total(j, (target - q) * w * (y - other))
    meaning = "gradient of the divergence" + ", exaggerated" * (state.alpha > 1)
    yield (g := Formula("g", meaning, gradient, code.g[rows], labels=AXES, tolerance=SINGLE))
    momentum = Symbol(r"\mu", "the momentum", code.momentum)
    eta = Symbol(r"\eta", "the learning rate", code.eta)
    last = Symbol(r"\Delta^{\text{old}}", "the step before", code.step_old[rows], i, labels=AXES)
    meaning = (
        "the gain, which adds 0.2 while the gradient opposes the last step, and else loses 20%"
    )
    gain = Symbol(r"\gamma", meaning, code.gain[rows], i, labels=AXES)
    step, computed = momentum * last - eta * gain * g, code.step[rows]
    yield (step := Formula(r"\Delta", "step", step, computed, labels=AXES, tolerance=SINGLE))
    mean = (state.Y_old + state.step).mean(axis=0)
    moved = y + step - Symbol(r"\bar{y}", "the mean of the moved points", mean, labels=AXES)
    if state.scale > 1:
        moved = Symbol("s", "the scaling that stops the map from collapsing", code.scale) * moved
    noise = Symbol(r"\epsilon", "a little random noise", code.noise[rows], i, labels=AXES)
    tex, meaning = r"y^{\text{new}}", "new place, with the map centred"
    yield (new := Formula(tex, meaning, moved + noise, code.Y[rows], labels=AXES, tolerance=SINGLE))
    (other,) = _places(code.Y, tex, " after it", (j, others))
    Z = Symbol(r"Z^{\text{new}}", "the sum of the kernel on the new map", code.Z)
    meaning = "joint probability on the new map"
    yield (q := Formula(r"q^{\text{new}}", meaning, _kernel(new, other) / Z))
    yield from _divergence(now, p, q)


@phase("Early exaggeration")
def exaggerate(now: Now) -> Account:
    times = number(now.state.alpha)
    return _iteration(
        now, f"gradient descent with P multiplied by {times}, so that clusters form first"
    )


@phase("Gradient descent")
def descend(now: Now) -> Account:
    if EARLY < now.state.t <= EARLY + 10 and now.state.exaggeration > 1:
        return _iteration(now, "the exaggeration is over, so the tight clusters expand")
    return _iteration(now, "pairs with p above q attract each other, and the others repel")
