"""What matrix factorization says and works out at each kind of step."""

from collections.abc import Iterator

import numpy as np

from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.recommenders.board import item_name, user_name
from mlviz.algorithms.recommenders.factors.reading import (
    NEGLIGIBLE,
    Now,
    best_items,
    content_scores,
    content_weight,
    fitted,
    is_new,
    scores,
    unclipped,
    user_of,
    worked_item,
    worked_user,
)
from mlviz.algorithms.recommenders.formulas import UserRatings, item_index, user_index
from mlviz.maths import Expr, Formula, Index, Symbol, clip, inverse, norm, sqrt, total
from mlviz.scene.words import count, number

Z = "the standardized rating"


def _factors(now: Now) -> list[str]:
    return [f"factor {n + 1}" for n in range(now.state.Q.shape[1])]


def _alpha(now: Now) -> Symbol:
    return Symbol(r"\alpha", "the regularisation strength", now.code.alpha)


def _z_hat(now: Now, u: Index, i: Index) -> Expr:
    code, users, items, labels = now.code, u.numbers - 1, i.numbers - 1, _factors(now)
    b = Symbol("b", "the user's bias", code.b[users], u)
    c = Symbol("c", "the item's bias", code.c[items], i)
    p = Symbol("p", "the user's latent factors", code.P[users], u, labels=labels)
    q = Symbol("q", "the item's latent factors", code.Q[items], i, labels=labels)
    return b + c + p @ q


def _user_residuals(now: Now) -> tuple[Formula, Expr]:
    state, code, own = now.state, now.code, UserRatings(now, user_of(now))
    z = own.each("z", Z, code.z[None, own.rows])
    z_hat = state.z_hat if "z_hat" in state else state.c[state.i]
    term = (z - _z_hat(now, own.u, own.i)) ** 2
    return own.summed("E", "squared residuals", term, (state.z - z_hat) ** 2)


def _item_residuals(now: Now) -> tuple[Formula, Expr]:
    """The worked item's sum of squares, and the sum over all items."""
    state, item, meaning = now.state, worked_item(now), "sum of the item's squared residuals"
    rows = np.flatnonzero(state.i == item)
    if not len(rows):
        return _user_residuals(now)
    u, i = Index("u", "user", state.u[rows] + 1), item_index(now.data, [item])
    term = (Symbol("z", Z, now.code.z[rows, None], (u, i)) - _z_hat(now, u, i)) ** 2
    totals = np.bincount(state.i, (state.z - state.z_hat) ** 2, len(state.Q))
    every = Index.of("i", "item", len(totals), item)
    own = Formula("E", meaning, total(u, term), totals[[item]])
    return own, total(every, Symbol("E", meaning, totals, every))


def _loss(now: Now) -> Iterator[Formula]:
    code = now.code
    residuals, summed = (_item_residuals if now.state.phase == "items" else _user_residuals)(now)
    yield residuals
    b, c, P, Q = (
        norm(Symbol(tex, meaning, getattr(code, tex))) ** 2
        for tex, meaning in (
            ("b", "all users' biases"),
            ("c", "all items' biases"),
            ("P", "the users' latent factors, a row for each"),
            ("Q", "the items' latent factors, a row for each"),
        )
    )
    yield Formula("L", now.loss_name, summed + _alpha(now) * (b + c + P + Q), code.loss)


@phase("Start from the global mean")
def mean(now: Now) -> Account:
    data, state, code = now.data, now.state, now.code
    yield (
        f"{count(len(data.users), 'user')} and {count(len(data.items), 'item')} have "
        f"{count(len(state.r), 'training rating')}, which are standardized. The grey numbers are "
        f"predictions for the gaps, and all start at the mean, {number(state.mu)}."
    )
    own = UserRatings(now, user_of(now))
    ratings, mu = own.mean(code.mu)
    yield from (ratings, mu)
    s = Symbol("s", "1, since all ratings are alike", code.s)
    if state.high > state.low:
        squares = (state.r - state.mu) ** 2
        deviations, summed = own.summed("D", "squared deviations", (own.r - mu) ** 2, squares)
        yield deviations
        yield (s := Formula("s", "standard deviation", sqrt(summed / own.n), code.s))
    meaning = "standardized ratings, which training uses"
    yield Formula("z", meaning, (own.r - mu) / s, code.z[None, own.rows], each=own.i)


@phase("Initialise the items")
def popularity(now: Now) -> Account:
    state, code, best, item = now.state, now.code, int(now.state.c.argmax()), worked_item(now)
    yield (
        f"Each item gets a bias for its popularity: {item_name(now.data, best)} leads, "
        f"{number(state.c[best], 2)} standard deviations above the mean. Its latent factors start "
        "at random, and the users' at 0."
    )
    i, rows = item_index(now.data, [item]), np.flatnonzero(state.i == item)
    if len(rows):
        u = user_index(now, state.u[rows], worked_user(now))
        z = Symbol("z", Z, code.z[rows, None], (u, i))
        n = Symbol("n", "the number of ratings of the item", code.n[[item]], i)
        yield Formula("c", "the item's bias", total(u, z) / (n + _alpha(now)), code.c[[item]])
    meaning = "the item's latent factors, at random unless it has no rating"
    yield Symbol("q", meaning, code.Q[[item]], i, labels=_factors(now))
    yield from _loss(now)


def _ridge_regression(now: Now, of_user: bool) -> Iterator[Formula]:
    """For the worked user with the items fixed, or for the worked item with the users fixed."""
    state, code, data = now.state, now.code, now.data
    if of_user:
        one, noun, other = worked_user(now), "user", "item"
        index, rows = user_index(now, [one], one), np.flatnonzero(state.u == one)
        others, fixed, biases, tex = state.i[rows], state.Q, code.c, "c"
        names, solved = [item_name(data, n) for n in others[:9]], (state.b[one], state.P[one])
    else:
        one, noun, other = worked_item(now), "item", "user"
        index, rows = item_index(data, [one]), np.flatnonzero(state.i == one)
        others, fixed, biases, tex = state.u[rows], state.P, code.b, "b"
        names, solved = [user_name(data, n) for n in others[:9]], (state.c[one], state.Q[one])
    labels, size = ["bias", *_factors(now)], len(state.ridge)
    matrix = _alpha(now) * Symbol("I", "the identity matrix", np.eye(size))
    v = Symbol("v", f"0, since the {noun} has no ratings", code.Xty[[one]], index, labels=labels)
    if len(rows):
        meaning = f"a row for each of the {noun}'s ratings: 1, then the {other}'s factors"
        design = np.column_stack([np.ones(len(rows)), fixed[others]])[None]
        X = Symbol("X", meaning, design, index, labels=names)
        z = Symbol(
            "z", f"the {noun}'s standardized ratings", code.z[None, rows], index, labels=names
        )
        bias = Symbol(rf"\tilde{{{tex}}}", f"those {other}s' biases", biases[others], labels=names)
        matrix = X.T @ X + matrix
    A = state.XtX[one] + state.ridge
    meaning = f"ridge regression for {noun} {one + 1}: the matrix"
    yield (A := Formula("A", meaning, matrix, A[None] if len(rows) else A, labels=labels))
    if len(rows):
        meaning = "and the right-hand side of its normal equations"
        yield (v := Formula("v", meaning, X.T @ (z - bias), code.Xty[[one]], labels=labels))
    tex = "(b_{<u>}, p_{<u>})" if of_user else "(c_{<i>}, q_{<i>})"
    meaning, solution = f"the {noun}'s new bias and latent factors", np.hstack(solved)[None]
    yield Formula(tex, meaning, inverse(A) @ v, solution, labels=labels)


@phase("ALS: solve for the users", detail=True, slow=True)
def users(now: Now) -> Account:
    yield (
        f"Iteration {now.state.iteration}: with the items fixed, each user's bias and factors are "
        f"a ridge regression on their own ratings. {now.loss_change()}."
    )
    yield from _ridge_regression(now, of_user=True)
    yield from _loss(now)


@phase("ALS: solve for the items", slow=True)
def items(now: Now) -> Account:
    yield (
        f"Iteration {now.state.iteration}: with the users fixed, each item's bias and factors are "
        f"a ridge regression on its own ratings. {now.loss_change()}."
    )
    yield from _ridge_regression(now, of_user=False)
    yield from _loss(now)


def _recommendation(now: Now, item: int) -> str:
    state, user, score = now.state, user_of(now), scores(now)[item]
    who, name = user_name(now.data, user), item_name(now.data, item)
    if is_new(now):
        return (
            f"{who} has rated nothing, the cold-start problem, so only popularity is left: {name} "
            "leads. Type a rating into their row and watch them move."
        )
    rating = np.clip(score, state.low, state.high)
    said = f"The top recommendation for {who} is {name}, at {number(rating, 2)}"
    said += "" if rating == score else " (the end of the scale)"
    if weight := content_weight(now):
        (own,) = unclipped(now, np.array([user]), np.array([item]))
        rest = f"the rest from the factors' prediction of {number(own, 2)}"
        return f"{said}: {weight:.0%} from its features, and {rest}."
    if not np.any(state.i == item):
        return f"{said}. Nobody has rated it, so that is only the mean plus their bias."
    match = state.s * state.P[user] @ state.Q[item]
    if abs(match) < NEGLIGIBLE * state.s:
        return f"{said}. The dot product of their factors is about 0, so the biases decide."
    effect = f"{'adds' if match >= 0 else 'takes off'} {number(abs(match), 2)}"
    return f"{said}. The dot product of their factors {effect} on the scale of the ratings."


def _prediction(now: Now, item: int) -> Iterator[Formula]:
    state, code, user = now.state, now.code, user_of(now)
    u, i = user_index(now, [user], user), item_index(now.data, [item])
    yield (z_hat := Formula(r"\hat{z}", "standardized prediction", _z_hat(now, u, i)))
    mu = Symbol(r"\mu", "the mean of all ratings", code.mu)
    rating = mu + Symbol("s", "their standard deviation", code.s) * z_hat
    if content_weight(now):
        weight = Symbol(r"\lambda", "the content weight", content_weight(now))
        meaning, value = "the content-based prediction", content_scores(now)[None, [item]]
        rating = (1 - weight) * rating + weight * Symbol(
            r"r^{\text{content}}", meaning, value, (u, i)
        )
    low = Symbol(r"r_{\min}", "the lowest rating", state.low)
    high = Symbol(r"r_{\max}", "the highest rating", state.high)
    shown = np.clip(scores(now), state.low, state.high)[None, [item]]
    yield Formula(r"\hat{r}", "predicted rating", clip(rating, low, high), shown)


@phase("Predict and recommend")
def recommend(now: Now) -> Account:
    if len(best := best_items(now)):
        yield _recommendation(now, best[0])
        yield from _prediction(now, best[0])
    else:
        who = user_name(now.data, user_of(now))
        yield f"{who} has rated every item. Click another name, or empty a cell."
    yield from UserRatings(now, user_of(now)).rmse(fitted(now), now.code.rmse)
