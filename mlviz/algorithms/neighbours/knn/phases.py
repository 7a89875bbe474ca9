"""What k-nearest neighbours says and works out at each kind of step."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.neighbours.knn.fit import query_place
from mlviz.algorithms.neighbours.knn.params import Params
from mlviz.algorithms.neighbours.memory import remember
from mlviz.algorithms.neighbours.search import nearest
from mlviz.algorithms.neighbours.words import listed
from mlviz.algorithms.phase import Account, phase
from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.maths import (
    Expr,
    Formula,
    Index,
    Symbol,
    absolute,
    argmax,
    indicator,
    maximum,
    norm,
    norm1,
    sqrt,
    total,
)
from mlviz.maths.notation import Name
from mlviz.maths.writing import Pen, Piece
from mlviz.scene.words import count, number, percent, place

Now = Moment[Sample, Params]

FEW_FEATURES = 4  # are written as a sum, and more as a norm
FEW_ROWS = 6  # each get a line


class _Class(Expr):
    """The subscript c itself as an operand, which needs no row of its own in the key."""

    def __init__(self, counted: Index, among: Index) -> None:
        self.over, self.value, self.among = (counted,), counted.numbers - 1.0, among

    def write(self, pen: Pen) -> Piece:
        if pen.form == "numbers":
            return self.in_numbers(pen, pen.figures)
        return Piece(Name(pen.subscript(*self.over)), np.zeros(()))


def _query(now: Now) -> Iterator[Symbol]:
    """Its scaling, where the canvas's numbers are not the model's."""
    data, names = now.data, now.data.feature_names
    if data.standardized:
        given = data.points.plane.lift(query_place(data, now.params))[0, : len(names)]
        raw = Symbol(r"q^{\text{raw}}", "the query as it is on the axes", given, labels=names)
        mean = Symbol(r"\text{mean}", "each feature's mean", data.scaler.shift, labels=names)
        sd = Symbol(r"\text{sd}", "its standard deviation", data.scaler.scale, labels=names)
        yield Formula("q", "standardized query", (raw - mean) / sd, now.code.query, labels=names)


def _distance(now: Now, i: Index, rows: Ints | slice) -> Expr:
    names, code, straight = now.data.feature_names, now.code, now.params.metric == "euclidean"
    if len(names) > FEW_FEATURES:
        x = Symbol("x", "the point", code.X[rows], i, labels=names)
        return (norm if straight else norm1)(x - Symbol("q", "the query", code.query, labels=names))
    j = Index.of("j", "feature", names)
    x = Symbol("x", "a feature of the point", code.X[rows], (i, j))
    offset = x - Symbol("q", "that feature of the query", code.query, j)
    return sqrt(total(j, offset**2)) if straight else total(j, absolute(offset))


def _metric(now: Now) -> str:
    return f"{now.params.metric.capitalize()} distance"


def _neighbours(now: Now) -> Index:
    return now.rows.only(now.state.neighbours, r"i \in N")


def _distances(now: Now, i: Index) -> Symbol:
    return Symbol("d", "the distance of a neighbour, one of the set N", now.code.d, i)


@phase("Store the training set")
def store(now: Now) -> Account:
    data = now.data
    (xy,) = query_place(data, now.params)
    where = number(xy[0]) if data.regression or data.X.shape[1] == 1 else place(xy)
    yield (
        f"There is nothing to fit: k-NN only stores the {count(len(data.X), 'training point')}. "
        f"The work starts with a query, here the cross at {where}."
    )
    yield from [*_query(now)] or [
        Symbol("q", "the query", now.code.query, labels=data.feature_names)
    ]
    n = Symbol("n", "the number of rows", len(data.X))
    p = Symbol("p", "the number of features", data.X.shape[1])
    meaning = "numbers stored: each row's features and target"
    yield Formula(r"\text{size}", meaning, n * (p + 1), now.code.stored)


@phase("Compute the distances")
def measure(now: Now) -> Account:
    data, i = now.data, now.rows
    features = f", over all {data.X.shape[1]:,} features" if data.is_slice else ""
    target = f" The {data.target_name} values play no part." if data.regression else ""
    yield (
        f"Compute the {_metric(now)} from the query to each of the {len(i):,} "
        f"{'standardized ' * data.standardized}points{features}.{target}"
    )
    yield from _query(now)
    each = i if len(i) <= FEW_ROWS else None
    yield Formula("d", _metric(now), _distance(now, i, slice(None)), now.code.distances, each=each)


@phase("Take the next nearest")
def neighbour(now: Now) -> Account:
    state, data = now.state, now.data
    row = state.neighbours[-1]
    what = (
        f"has {data.target_name} = {number(data.y[row])}"
        if data.regression
        else f"is of class {data.class_name(data.y[row])}"
    )
    yield (
        f"Neighbour {state.found} of {state.k} is row {now.rows.numbers[row]}. It is "
        f"{number(state.radius)}{' standard deviations' * data.standardized} away, and {what}."
    )
    i = _neighbours(now).at(state.found - 1)
    meaning = f"{_metric(now)} to each of the neighbours N: {listed(i)}"
    yield (d := Formula("d", meaning, _distance(now, i, state.neighbours), now.code.d))
    yield Formula("r", now.loss_name, maximum(i, d), now.code.radius)


def _weighted(now: Now, i: Index, term: Expr) -> tuple[list[Formula], Expr]:
    """The formulas for the weights, if they differ, and the weighted mean of a term."""
    if now.params.weights == "uniform":
        return [], 1 / Symbol("k", "the number of neighbours", now.code.k) * total(i, term)
    d = _distances(now, i)
    each = i if len(i) <= FEW_ROWS else None
    if d.value.all():
        meaning, inverse = "weight, in proportion to 1 / distance", 1 / d
    else:
        meaning, inverse = "weight, all of which goes to those at distance 0", indicator(d, "=", 0)
    Z = Formula("Z", "normalising constant", total(i, inverse))
    w = Formula("w", meaning, inverse / Z, now.code.w, each=each)
    return [Z, w], total(i, w * term)


def _classes(now: Now) -> Index:
    return Index.of("c", "class", [*map(now.data.class_name, range(now.state.classes))])


def _vote(now: Now, i: Index) -> Iterator[Formula]:
    c, code, tex = _classes(now), now.code, r"P(y{=}<c> \mid q)"
    # Where the classes cannot each have a line, those with most votes do.
    order = np.argsort(-now.state.votes, kind="stable")
    counted = c if len(c) <= FEW_ROWS else c.only(order).at(0)
    y = Symbol("y", "the class of a neighbour in N", code.y[now.state.neighbours], i, among=c)
    weights, share = _weighted(now, i, indicator(y, "=", _Class(counted, c)))
    yield from weights
    meaning = f"share of the vote, from the query's neighbours N: {listed(i)}"
    yield Formula(tex, meaning, share, code.votes[counted.numbers - 1], each=counted)
    votes = Symbol(tex, "a class's share of the vote", code.votes, c)
    yield Formula(r"\hat{y}(q)", "predicted class", argmax(c, votes), code.prediction)


def _average(now: Now, i: Index) -> Iterator[Formula]:
    y = Symbol("y", "the target of a neighbour in N", now.code.y[now.state.neighbours], i)
    weights, mean = _weighted(now, i, y)
    yield from weights
    meaning = f"prediction at the query, from its neighbours N: {listed(i)}"
    yield Formula(r"\hat{y}(q)", meaning, mean, now.code.prediction)


@lru_cache(maxsize=1)
def _nearest_to_row(data: Sample, row: int, k: int, metric: str) -> tuple[Ints, Floats]:
    """Remembered, as dragging the query does not change them."""
    return nearest(data.X, data.X[[row]], k, metric)


def _training_point(now: Now) -> Iterator[Formula]:
    """The picked row as the query."""
    row, code, X = now.rows.chosen, now.code, now.data.X
    (rows,), (d,) = _nearest_to_row(now.data, row, now.state.k, now.params.metric)
    if now.params.weights == "uniform":
        size = Symbol("k", "the number of neighbours", code.k)
        source = "its neighbours, which include itself"
    else:
        rows, source = rows[d == 0], "itself, as distance 0 takes all the weight"
        size = Symbol("k_0", "the number of its neighbours at distance 0", len(rows))
    i, m = now.rows.only([row]), now.rows.only(rows, r"m \in N_i").called("m")
    source = f"from {source}: {listed(m)}"
    c = None if now.data.regression else _classes(now)
    y = Symbol("y_{<m>}", "the row's target", code.y[rows[None]], (i, m), among=c)
    computed = code.y_hat[[row]]
    if c is None:
        yield Formula(
            r"\hat{y}", f"prediction at the row, {source}", 1 / size * total(m, y), computed
        )
        return
    share = 1 / size * total(m, indicator(y, "=", _Class(c, c)))
    tex, each = r"P(y{=}<c> \mid x_{<i>})", c if len(c) <= FEW_ROWS else None
    memory = remember(now.data, now.state.k, now.params.weights, now.params.metric)
    meaning, votes = f"vote at the row, {source}", memory.outputs(X[[row]])
    yield (P := Formula(tex, meaning, share, votes, over=(c, i), each=each))
    yield Formula(r"\hat{y}", "prediction at the row", argmax(c, P), computed)


def _verdict(now: Now) -> str:
    state, data, k = now.state, now.data, now.state.k
    uniform = now.params.weights == "uniform"
    if data.regression:
        return (
            f"At the query, the {'' if uniform else 'distance-weighted '}mean {data.target_name} "
            f"of {count(k, 'neighbour')} is {number(state.prediction)}."
        )
    share = state.votes.max()
    votes = (
        f"{round(share * k)} of {count(k, 'vote')}"
        if uniform
        else f"{percent(share)} of the distance-weighted vote"
    )
    tie = " It is a tie, which goes to the first class." * int((state.votes == share).sum() > 1)
    return f"The query goes to {data.class_name(state.prediction)}, with {votes}.{tie}"


@phase("Take the majority vote")
def vote(now: Now) -> Account:
    yield _verdict(now)
    yield from _vote(now, _neighbours(now))


@phase("Average the neighbours")
def average(now: Now) -> Account:
    yield _verdict(now)
    yield from _average(now, _neighbours(now))


@phase("Predict everywhere")
def everywhere(now: Now) -> Account:
    regression = now.data.regression
    drawn = "regression curve" if regression else "decision boundary"
    yield (
        f"Making every point a query draws the {drawn}. A training point counts as its own "
        f"nearest neighbour. {_verdict(now)}"
    )
    if "y_hat" in now.state:
        yield from _training_error(now)
    # Without ids, none of the query's neighbours is marked as the row that is worked.
    yield from (_average if regression else _vote)(now, replace(_neighbours(now), ids=None))


def _training_error(now: Now) -> Iterator[Formula]:
    i, code, regression = now.rows, now.code, now.data.regression
    yield from _training_point(now)
    among = None if regression else _classes(now)
    y = Symbol("y", "the row's target", code.y, i, among=among)
    meaning = "the prediction at the row, which is its own nearest neighbour"
    y_hat = Symbol(r"\hat{y}", meaning, code.y_hat, i, among=among)
    mean = 1 / Symbol("n", "the number of rows", len(i))
    if regression:
        squares = total(i, (y - y_hat) ** 2)
        yield Formula(r"\text{MSE}", "training mean squared error", mean * squares, code.error)
    else:
        wrong = total(i, indicator(y_hat, "≠", y))
        yield Formula(r"\text{Err}", "training error rate", mean * wrong, code.error)
