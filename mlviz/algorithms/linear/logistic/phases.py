"""What logistic regression says and works out at each kind of step."""

from collections.abc import Iterator

import numpy as np

from mlviz.algorithms.cross_entropy_formulas import cross_entropy_of, is_sure, probability_of
from mlviz.algorithms.linear.formulas import Terms, gradient_sentence, update_sentence
from mlviz.algorithms.linear.logistic.params import Params
from mlviz.algorithms.moment import Ending, Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.data.sample import Sample
from mlviz.maths import (
    Formula,
    Index,
    Symbol,
    inverse,
    product,
    total,
)
from mlviz.scene.words import length, number, percent

Now = Moment[Sample, Params]

MOST_MULTIPLIED = 200  # rows, past which their likelihood would underflow


def _n(now: Now) -> Symbol:
    return Symbol("n", "the number of rows", len(now.rows))


def _terms(now: Now) -> Terms:
    C = Symbol("C", "the inverse regularisation strength", now.params.C)
    computed = now.state.objective.penalty.strength
    return Terms(now, Formula(r"\lambda", "regularisation strength", 1 / (C * _n(now)), computed))


def _strength(terms: Terms) -> Iterator[Symbol]:
    if terms.now.params.penalty != "none":
        assert isinstance(terms.strength, Formula)
        yield terms.strength


def _predictions(terms: Terms, i: Index, w: Symbol, computed: object) -> tuple[Formula, Formula]:
    k, over = next(iter(terms.classes), None), (i, *terms.classes)
    z = Formula("z", "score" if k else "log odds", w @ terms.x(i), over=over, each=k)
    return z, probability_of("p", z, i, k, computed)


def _targets(terms: Terms, i: Index) -> Symbol:
    now = terms.now
    rows = terms.rows_of(i)
    meaning = "1 for the row's class and 0 for the others"
    if not terms.classes:
        meaning = f"1 for class {now.data.class_name(1)} and 0 for {now.data.class_name(0)}"
    return Symbol("y", meaning, now.code.y[rows], (i, *terms.classes))


def _loss(terms: Terms) -> Iterator[Symbol]:
    now, i, w = terms.now, terms.now.rows, terms.weights()
    loss, y = now.state.objective, _targets(terms, i)
    z, p = _predictions(terms, i, w, loss.predict(loss.X @ w.value.T))
    each = cross_entropy_of(z, p, y, i, next(iter(terms.classes), None))
    penalties = list(terms.penalty(w))
    name = "mean cross-entropy (log loss)" if penalties else now.loss_name
    mean = Formula("E", name, 1 / _n(now) * total(i, each), loss.cross_entropy(w.value))
    yield from (z, p, each, mean)
    if len(i) <= MOST_MULTIPLIED and not is_sure(z):
        chance = total(terms.classes[0], y * p) if terms.classes else p**y * (1 - p) ** (1 - y)
        meaning = "likelihood of the classes, which equals exp(−nE)"
        computed = np.exp(-len(i) * loss.cross_entropy(w.value))
        yield Formula(r"\mathcal{L}", meaning, product(i, chance), computed, tolerance=1e-5)
    if penalties:
        yield from (*_strength(terms), *penalties)
        yield Formula("L", now.loss_name, mean + penalties[0], now.loss)


@phase("Initialise the weights")
def initialise(now: Now) -> Account:
    terms = _terms(now)
    yield (
        f"Every weight is 0, so each class gets probability {percent(1 / len(now.data.classes))} "
        f"everywhere. The {now.loss_name} is {number(now.loss)}."
    )
    yield from terms.rescaling(now.rows)
    yield from _loss(terms)


@phase("Compute the gradient", detail=True)
def gradient(now: Now) -> Account:
    state, terms = now.state, _terms(now)
    outcome = f"Its norm is {length(state.g)}."
    if now.ending is Ending.CONVERGED:
        outcome = f"Its largest entry is down to {number(abs(state.g).max())} in size, "
        outcome += "which is within the tolerance."
    yield f"{gradient_sentence(now, 'p − y')} {outcome}"
    yield from terms.rescaling(terms.batch)
    w = terms.where_measured()
    z, p = _predictions(terms, terms.batch, w, now.code.y_hat if "y_hat" in state else now.code.p)
    yield from (z, p, *(_strength(terms)))
    yield terms.gradient(p - _targets(terms, terms.batch), w)


@phase("Update the weights")
def update(now: Now) -> Account:
    terms = _terms(now)
    yield update_sentence(now)
    yield from terms.update()
    yield from terms.in_given_units()
    yield from _loss(terms)


@phase("Compute the Hessian", detail=True)
def hessian(now: Now) -> Account:
    state, code, terms = now.state, now.code, _terms(now)
    yield (
        "The gradient and the Hessian give a quadratic approximation of the loss. The Newton "
        "direction leads to its minimum, whose boundary is the dashed line."
    )
    H = Symbol("H", "the Hessian", code.H)
    if not terms.classes:
        p = Symbol("p", "the row's probability", code.p, now.rows)
        if (scatter := terms.scatter(p * (1 - p))) is not None:
            curvature = 1 / _n(now) * scatter
            if now.params.penalty == "l2":
                yield from _strength(terms)
                curvature = curvature + terms.strength * terms.ridge()
            yield (H := terms.result("H", "Hessian of the loss", curvature, code.H))
    g = Symbol("g", "the gradient", code.smooth if state.w.ndim == 1 else state.smooth.ravel())
    if now.params.penalty != "l1" and np.linalg.cond(state.H) < 1e6:
        direction = -(inverse(H) @ g)
        yield Formula(
            "d", "Newton direction", direction, code.d, labels=terms.names, tolerance=1e-3
        )
    else:
        yield terms.vector("d", "Newton direction, which minimises the approximation", code.d)


@phase("Take a Newton step")
def newton_step(now: Now) -> Account:
    code, terms, t = now.code, _terms(now), now.state.t
    how = (
        "the full Newton step" if t == 1 else f"{percent(t)} of the Newton step, as more overshoots"
    )
    yield f"The weights take {how}. {now.loss_change()}."
    old = terms.vector("w", "the weights before this step", code.old_w)
    step = Symbol("t", "the step length", code.t) * terms.vector(
        "d", "the Newton direction", code.d
    )
    yield terms.result(r"w^{\text{new}}", "new weights", old + step, code.w)
    yield from terms.in_given_units()
    yield from _loss(terms)
