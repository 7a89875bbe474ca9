"""What linear regression says and works out at each kind of step."""

from collections.abc import Iterator

import numpy as np

from mlviz.algorithms.linear.formulas import Terms, gradient_sentence, update_sentence
from mlviz.algorithms.linear.regression.params import Params
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.phase import Account, phase
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.maths import Expr, Formula, Index, Symbol, inverse, total
from mlviz.scene.words import count, length, number

Now = Moment[Sample, Params]


def user_weights(now: Now) -> Floats:
    """The intercept, then each term's coefficient, for the features in their own units."""
    basis = now.state.objective.basis
    return np.asarray(basis.in_user_units(now.state.w[None], now.data.scaler)[0])


def _shape(now: Now) -> str:
    if now.data.X.shape[1] == 2 and not now.data.points.categories:
        return "plane" if now.params.degree == 1 else "surface"
    return "line"


def _alpha(now: Now) -> Symbol:
    return Symbol(r"\alpha", "the regularisation strength", now.params.alpha)


def _n(now: Now) -> Symbol:
    return Symbol("n", "the number of rows", len(now.rows))


def _terms(now: Now) -> Terms:
    return Terms(now, _alpha(now) / _n(now) if now.params.penalty == "l2" else _alpha(now))


def _error(terms: Terms, i: Index, w: Symbol, computed: object) -> tuple[Formula, Expr]:
    now = terms.now
    rows = terms.rows_of(i)
    y_hat = Formula(r"\hat{y}", "prediction", w @ terms.x(i), computed)
    return y_hat, y_hat - Symbol("y", "the row's target", now.code.y[rows], i)


def _loss(terms: Terms) -> Iterator[Formula]:
    now, w = terms.now, terms.weights()
    y_hat, error = _error(terms, now.rows, w, None)
    squares = 1 / _n(now) * total(now.rows, error**2)
    mse = Formula(r"\text{MSE}", "mean squared error", squares, now.state.objective.mse(w.value))
    penalties = list(terms.penalty(w))
    yield from (y_hat, mse, *penalties)
    yield Formula("L", now.loss_name, sum(penalties, start=mse / 2), now.loss)


@phase("Initialise the weights")
def initialise(now: Now) -> Account:
    terms, mse = _terms(now), now.state.objective.mse(now.state.w)
    height = f"the mean, {number(now.state.w[0])}," if now.params.solver == "exact" else "0"
    yield (
        f"The {_shape(now)} starts flat, predicting {height} everywhere. Each stick is a residual, "
        f"and the mean of their squares (MSE) is {number(mse)}."
    )
    yield from terms.rescaling(now.rows)
    yield from _loss(terms)


@phase("Compute the gradient", detail=True)
def gradient(now: Now) -> Account:
    state, terms = now.state, _terms(now)
    yield (
        f"{gradient_sentence(now, 'ŷ − y')} "
        f"The {_shape(now)} is too low for {count(int((state.error < 0).sum()), 'row')} "
        f"and too high for {int((state.error > 0).sum()):,}. "
        f"The gradient's norm is {length(state.g)}."
    )
    yield from terms.rescaling(terms.batch)
    w = terms.where_measured()
    y_hat, error = _error(terms, terms.batch, w, now.code.y_hat)
    yield y_hat
    yield terms.gradient(error, w)


@phase("Update the weights")
def update(now: Now) -> Account:
    terms, effect = _terms(now), ""
    if now.state.w.size == 2 and not (now.params.rescale or now.data.standardized):
        intercept, slope = map(number, now.state.w)
        effect = f"moves the intercept to {intercept} and the slope to {slope}"
    yield update_sentence(now, effect)
    yield from terms.update()
    yield from terms.in_given_units()
    yield from _loss(terms)


def _normal_equations(now: Now, terms: Terms) -> Iterator[Formula]:
    code, i = now.code, now.rows
    if (gram := terms.scatter()) is None:
        X = Symbol("X", "the features, a row for each point", code.X)
        gram, moments = X.T @ X, X.T @ Symbol("y", "the targets", code.y)
    else:
        moments = total(i, Symbol("y", "the row's target", code.y, i) * terms.x(i))
    if now.params.penalty == "l2":
        A = terms.result("A", "XᵀX, plus the ridge", gram + _alpha(now) * terms.ridge(), code.A)
    else:
        A = terms.result("A", "XᵀX", gram, code.A)
    b = terms.result("b", "Xᵀy", moments, code.b)
    yield from (A, b, terms.result("w", "solution of the normal equations", inverse(A) @ b, code.w))


@phase("Solve for the weights")
def solve(now: Now) -> Account:
    state, terms, alpha = now.state, _terms(now), number(now.params.alpha)
    if state.objective.penalty.l1.any():
        sentence = (
            f"Lasso keeps a weight at exactly 0 unless its gradient outweighs α = {alpha}. That "
            f"leaves {np.count_nonzero(state.w[1:])} of {count(state.w.size - 1, 'weight')} in use."
        )
    elif now.params.penalty == "l2":
        sentence = (
            f"Ridge regression adds α = {alpha} to the diagonal of the normal equations, which "
            "shrinks every weight but the intercept."
        )
    else:
        sentence = "The gradient is zero where XᵀX w = Xᵀy, the normal equations of least squares."
    yield f"{sentence} {now.loss_change()}."
    if "A" in state:
        yield from _normal_equations(now, terms)
    else:
        yield terms.vector("w", "the solution", now.code.w)
    yield from terms.in_given_units()
    yield from _loss(terms)
