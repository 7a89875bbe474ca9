"""What t-SNE says and works out at each kind of step.

Only the picked row is worked. An iteration reads no scratch array, so it waits for no replay.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from mlviz.algorithms.dimensions.tsne.affinities import gaussian, squared_distances
from mlviz.algorithms.dimensions.tsne.fit import NEAR
from mlviz.algorithms.dimensions.tsne.params import EARLY, Params
from mlviz.algorithms.distances import squared
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.maths import (
    Expr,
    Formula,
    Index,
    Symbol,
    absolute,
    exp,
    grouped,
    larger,
    ln,
    log2,
    minimum,
    norm,
    sqrt,
    total,
    xlog,
)
from mlviz.maths.functions import called
from mlviz.maths.sums import MOST_TERMS, Kind, Reduction
from mlviz.maths.working import MOST_LINES
from mlviz.scene.words import number

Now: TypeAlias = Moment[Sample, Params]

SINGLE = 1e-3  # the tolerance for what is computed in single precision
SEARCHED = 1e-5  # and for distances that come from dot products
LARGEST_EXPONENT = 30  # past this for the nearest point, its distance is taken out of them all
MOST_PAIRED = 200  # points for which Z is worked from every pair
MOST_JOINED = 30  # points for which P is worked at every try of the search
AXES = ("across", "up")
MEDIAN = Kind(
    r"\operatorname{median}",
    partial(np.median, axis=0),
    lambda pieces: called(r"\operatorname{median}")(*pieces),
)


def on_target(state: Variables) -> int:
    return int(np.sum(np.abs(state.perp / state.perplexity - 1) < NEAR))


def perplexity_of(value: float) -> str:
    """With enough figures that one which misses the target never reads as the target."""
    return number(value, 5)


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


def _first_precision(now: Now, d2: Formula) -> Iterator[Symbol]:
    (i, j), row = d2.over, now.rows.chosen
    beta, squares = now.code.beta[[row]], np.insert(d2.value, row, np.inf, axis=1)
    middle, least = np.median(squares), d2.value.min()
    if middle - least <= SEARCHED * middle:
        yield Symbol(r"\beta", "first precision: a guess, as most distances are equal", beta, i)
        return
    meaning = "median squared distance, with the point's own counted as ∞"
    m = Symbol("m", meaning, [middle], i)
    if len(now.rows) <= MOST_TERMS:
        k = now.rows.called("k").at(int(np.argmin(squares)))
        every = Symbol("d^2", d2.meaning, squares, (i, k))
        yield (m := Formula("m", meaning, Reduction(MEDIAN, k, every)))
    meaning = "first precision: a Gaussian that covers about half of the points"
    yield Formula(r"\beta", meaning, 1 / (m - minimum(j, d2)), beta, tolerance=SEARCHED)


def _next_precision(now: Now, i: Index) -> Symbol:
    state, code, row = now.state, now.code, now.rows.chosen
    beta = code.beta[[row]]
    if state.beta[row] in (state.low[row], state.high[row]):
        return Symbol(r"\beta", "precision, kept since its search is over", beta, i)
    meaning = "the last β whose perplexity was too high, or else 0"
    low = Symbol(r"\beta^{\text{low}}", meaning, code.low[[row]], i)
    if np.isinf(state.high[row]):
        meaning = "precision, doubled while the perplexity is too high"
        return Formula(r"\beta", meaning, 2 * low, beta)
    meaning = "the last β whose perplexity was too low"
    high = Symbol(r"\beta^{\text{high}}", meaning, code.high[[row]], i)
    meaning = "precision, by bisection between a β that was too small and one too large"
    return Formula(r"\beta", meaning, (low + high) / 2, beta)


@phase("Calibrate σ to the perplexity")
def calibrate(now: Now) -> Account:
    state, code, n, names = now.state, now.code, len(now.rows), now.data.feature_names
    row, units = now.rows.chosen, " standard deviations" * now.data.standardized
    yield (
        f"Binary search, try {state.search}: row {now.rows.numbers[row]} has σ = "
        f"{number(state.sigma[row])}{units} and a perplexity of "
        f"{perplexity_of(state.perp[row])}. The target is {perplexity_of(state.perplexity)}, and "
        f"{on_target(state):,} of the {n:,} points {'is' if on_target(state) == 1 else 'are'} "
        f"within {NEAR:.2%} of it."
    )
    i, j, rows, others = _pairs(now)
    x = Symbol("x", "the point", code.X[rows], i, labels=names)
    other = Symbol("x", "another point", code.X[others], j, labels=names)
    yield (d2 := Formula("d^2", "squared distance", norm(x - other) ** 2, each=_each(j)))
    *steps, beta = _first_precision(now, d2) if state.search == 1 else [_next_precision(now, i)]
    yield from (*steps, beta)
    meaning = "bandwidth of the Gaussian"
    yield (
        sigma := Formula(
            r"\sigma", meaning, sqrt(1 / (2 * beta)), code.sigma[rows], tolerance=SEARCHED
        )
    )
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
    yield (perp := Formula(r"\text{Perp}", "perplexity", 2**H, code.perp[rows], tolerance=SEARCHED))
    target = Symbol(r"\text{target}", "the target perplexity", code.perplexity)
    meaning = f"relative error, which must fall below {NEAR}"
    yield Formula("e", meaning, absolute(perp / target - 1), code.miss[rows], tolerance=SINGLE)
    if n > MOST_JOINED:
        yield _total_divergence(now)
        return
    yield (joint := _joint(now, p))
    size = Symbol("n", "the number of points", n)
    meaning = "joint probability on the first map, whose points all but coincide"
    yield (q := Formula("q", meaning, 1 / (size * (size - 1))))
    yield from _divergence(now, joint, q)


def _joint(now: Now, forward: Symbol, computed: Any = None) -> Formula:
    (i, j), (_, _, rows, others) = forward.over, _pairs(now)
    meaning = "the conditional probability that j picks i"
    back = Symbol("p_{<i>|<j>}", meaning, now.code.p.T[rows][:, others], (i, j))
    n = Symbol("n", "the number of points", len(now.rows))
    joint, meaning = (forward + back) / (2 * n), "joint probability in the data"
    return Formula("p", meaning, joint, computed, each=_each(j), tolerance=SINGLE)


def _places(Y: Any, tex: str, when: str, *over: tuple[Index, Ints | list[int]]) -> list[Symbol]:
    meaning = f"a point's place on the map{when}"
    return [Symbol(tex, meaning, Y[rows], index, labels=AXES) for index, rows in over]


def _kernel(y: Expr, other: Expr) -> Expr:
    return 1 / (1 + norm(y - other) ** 2)


def _normaliser(now: Now, w: Formula, Y: Floats, Z: Any, mark: str = "") -> Symbol:
    """`mark` is the superscript of that map's symbols."""
    meaning, n = (
        f"sum of the kernel over all ordered pairs{', on the new map' * bool(mark)}",
        len(Y),
    )
    if n > MOST_PAIRED:
        return Symbol(f"Z{mark}", f"the {meaning}", Z)
    # Only the picked row's terms are written, so the second subscript is numbered as its others.
    k, others = now.rows.called("k"), replace(w.over[1], letter="l", under=r"l \ne k")
    kernel = 1 / (1 + ((Y[:, None] - Y) ** 2).sum(axis=2))[~np.eye(n, dtype=bool)].reshape(n, n - 1)
    every = Symbol(f"w{mark}", w.meaning, kernel, (k, others))
    return Formula(f"Z{mark}", meaning, total(k, total(others, every)), Z, tolerance=SINGLE)


def _divergence(now: Now, p: Symbol, q: Symbol) -> Account:
    (_, j), code = p.over, now.code
    cost, computed = total(j, xlog(p, ln(p / q))), code.costs[[now.rows.chosen]]
    yield Formula("C", "this row's part of the divergence", cost, computed, tolerance=SINGLE)
    yield _total_divergence(now)


def _total_divergence(now: Now) -> Formula:
    costs = Symbol("C", "a row's part of the divergence", now.code.costs, now.rows)
    return Formula(
        r"\text{KL}", now.loss_name, total(now.rows, costs), now.code.kl, tolerance=SINGLE
    )


@phase("Joint probabilities P and Q")
def symmetrise(now: Now) -> Account:
    yield (
        "Each pair's two conditional probabilities are averaged into P. Q is the same for the map, "
        f"which starts tiny and at random. The KL divergence of Q from P is {number(now.loss)}."
    )
    code, (i, j, rows, others) = now.code, _pairs(now)
    meaning = "the conditional probability that i picks j"
    forward = Symbol("p_{<j>|<i>}", meaning, code.p[rows][:, others], (i, j))
    yield (p := _joint(now, forward, code.P[rows][:, others]))
    y, other = _places(code.Y, "y", "", (i, rows), (j, others))
    meaning, kernel = "Student-t kernel on the map", _kernel(y, other)
    yield (w := Formula("w", meaning, kernel, code.W[rows][:, others], tolerance=SINGLE))
    yield (Z := _normaliser(now, w, now.state.Y, code.Z))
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
    yield from (w, Z := _normaliser(now, w, state.Y_old, code.Z_old))
    yield (q := Formula("q", "joint probability on the map", w / Z, each=_each(j)))
    p = Symbol("p", "the joint probability in the data", code.P[rows][:, others], (i, j))
    target = Symbol(r"\alpha", "the early exaggeration", code.alpha) * p if state.alpha > 1 else p
    gradient = 4 * total(j, (target - q) * w * (y - other))
    meaning = "gradient of the divergence" + ", exaggerated" * (state.alpha > 1)
    yield (g := Formula("g", meaning, gradient, code.g[rows], labels=AXES, tolerance=SINGLE))
    momentum = Symbol(r"\mu", "the momentum", code.momentum)
    eta = Symbol(r"\eta", "the learning rate", code.eta)
    last = Symbol(r"\Delta^{\text{old}}", "the step before", code.step_old[rows], i, labels=AXES)
    # Given, since single precision decides the sign of a gradient that is near 0.
    meaning = "1 where g and the step before have opposite signs, so that it still points downhill"
    steady = Symbol("u", meaning, 1.0 * (state.g * state.step_old < 0)[rows], i, labels=AXES)
    old = Symbol(
        r"\gamma^{\text{old}}", "the gain before, at first 1", code.gain_old[rows], i, labels=AXES
    )
    adapted = steady * (old + 0.2) + (1 - steady) * grouped(0.8 * old)
    if state.gain[rows].min() <= 0.01:
        adapted = larger(adapted, 0.01)
    meaning = "gain on the learning rate: up by 0.2, or else down by 20%"
    yield (gain := Formula(r"\gamma", meaning, adapted, code.gain[rows], labels=AXES))
    step, computed = momentum * last - eta * gain * g, code.step[rows]
    yield (step := Formula(r"\Delta", "step", step, computed, labels=AXES, tolerance=SINGLE))
    mean = (state.Y_old + state.step).mean(axis=0)
    moved = y + step - Symbol(r"\bar{y}", "the mean of the moved points", mean, labels=AXES)
    if state.scale > 1:
        moved = Symbol("s", "the scaling that stops the map from collapsing", code.scale) * moved
    noise = Symbol(r"\epsilon", "a little random noise", code.noise[rows], i, labels=AXES)
    tex = r"y^{\text{new}}"
    meaning = "new place: centred, plus a trace of noise ε to part points that coincide"
    yield (new := Formula(tex, meaning, moved + noise, code.Y[rows], labels=AXES, tolerance=SINGLE))
    (other,) = _places(code.Y, tex, " after it", (j, others))
    w = Formula(r"w^{\text{new}}", "Student-t kernel on the new map", _kernel(new, other))
    yield from (w, Z := _normaliser(now, w, state.Y, code.Z, r"^{\text{new}}"))
    yield (q := Formula(r"q^{\text{new}}", "joint probability on the new map", w / Z))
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
