"""Matrix factorization: gaps that fill in, as users and items take turns to move."""

from typing import Any

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Ending, Example, Formula, Phase
from mlviz.algorithms.recommenders.board import (
    describer,
    figures,
    films,
    item_name,
    ratings_grid,
    user_name,
)
from mlviz.algorithms.recommenders.common import errors_of
from mlviz.algorithms.recommenders.factors.fit import Params, fit
from mlviz.algorithms.recommenders.factors.panels import (
    Now,
    best_items,
    blend,
    factor_map,
    guesses_plot,
    is_new,
    picks,
    scores,
    similar_items,
    similar_users,
    user_of,
)
from mlviz.algorithms.staged import Told, staged
from mlviz.data.ratings import Ratings
from mlviz.scene.words import change, count, number, term, tex

MOST_WORK = 300_000_000  # ratings x (factors + 1)²
MOST_NUMBERS = 30_000_000  # (users + items) x (factors + 1)²
GUESS = r"\hat r = \mu + b_u + b_i + p_u \cdot q_i"


def explain(now: Now) -> Any:
    data, state = now.data, now.state
    touched = best_items(now)[: int(state.phase == "recommend")]
    return staged(
        TELL[state.phase](now),
        ((ratings_grid(data, user_of(now), touched, state.guess),), (factor_map(now), picks(now))),
        lambda: (similar_users(now), similar_items(now), guesses_plot(now)),
        figures(data, state.fitted()),
        describer(data),
    )


def tell_mean(now: Now) -> Told:
    data, mean = now.data, now.state.scale.mean
    return (
        f"{count(len(data.users), 'user')} and {count(len(data.items), 'item')} have "
        f"{count(len(data.training), 'rating')} to learn from. The grey numbers are guesses for "
        f"the gaps, and all start at the mean, {number(mean)}.",
        Formula(r"\hat r = \mu", rf"\mu = {tex(mean)}"),
    )


def tell_popularity(now: Now) -> Told:
    state = now.state
    best = int(state.items[:, 0].argmax())
    mean, bias = state.scale.mean, state.scale.spread * state.items[best, 0]
    return (
        f"Each item gets a bias for its popularity: {item_name(now.data, best)} leads, "
        f"{number(bias, 2)} above the mean. It also gets a random place on the map. "
        "The users all wait in the middle.",
        Formula(r"\hat r = \mu + b_i", rf"{tex(mean)} + {term(bias)} = {tex(mean + bias)}"),
    )


def tell_round(now: Now) -> Told:
    state, errors = now.state, now.trail("curve")
    held, moved = ("items", "user") if state.phase == "users" else ("users", "item")
    own = "p_u, b_u" if state.phase == "users" else "q_i, b_i"
    return (
        f"Round {state.round}: the {held} hold still, and each {moved} moves to the place that "
        f"best explains {'their' if moved == 'user' else 'its'} ratings. The training RMSE "
        f"{change(errors[-2], errors[-1])}.",
        Formula(
            rf"\min_{{{own}}} \sum (r - \hat r)^2 + \alpha \, \| {own} \|^2",
            rf"\text{{RMSE}} = {tex(state.rmse)}",
        ),
    )


def tell_recommend(now: Now) -> Told:
    data, state, user, best = now.data, now.state, user_of(now), best_items(now)
    who = user_name(data, user)
    if not len(best):
        return f"{who} has rated every item. Click another name, or empty a cell.", Formula(GUESS)
    item, (mean, spread, low, high) = best[0], state.scale
    p, q, name = state.users[user], state.items[item], item_name(data, item)
    parts = mean, spread * p[0], spread * q[0], spread * float(p[1:] @ q[1:])
    sums = " + ".join(term(round(x / spread, 3) * spread) for x in parts[1:])
    guess, score = sum(parts), scores(now)[item]
    formula = Formula(GUESS, f"{tex(mean)} + {sums} = {tex(guess)}")
    said = f"The top pick for {who} is {name}, at {number(np.clip(score, low, high), 2)}"
    said += "" if low <= score <= high else " (the end of the scale)"
    if is_new(now):
        said = f"{who} has rated nothing, so only popularity is left to go on: {name} leads"
        return f"{said}. Type a rating into their row and watch them move.", formula
    if share := blend(now):
        content = (score - (1 - share) * guess) / share
        formula = Formula(
            r"(1 - \lambda) \, \hat r + \lambda \, r_{\text{features}}",
            rf"{tex(1 - share)} \cdot {term(guess)} + {tex(share)} \cdot {term(content)}"
            f" = {tex(score)}",
        )
        rest = f"the rest from the factors' guess of {number(guess, 2)}"
        return f"{said}: {share:.0%} from its features, and {rest}.", formula
    if not np.any(data.training.item == item):
        return f"{said}. Nobody has rated it, so that is only their usual rating.", formula
    fit = f"{'adds' if parts[3] >= 0 else 'takes off'} {number(abs(parts[3]), 2)}"
    return f"{said}. The match of their factors {fit}, learned from ratings alone.", formula


TELL = {
    "mean": tell_mean,
    "popularity": tell_popularity,
    "users": tell_round,
    "items": tell_round,
    "recommend": tell_recommend,
}


def conclude(now: Now) -> str:
    rounds = count(now.state.round, "round")
    if now.ending is Ending.DIVERGED:
        return "The ratings are too large to compute with."
    if now.ending is Ending.STEP_LIMIT:
        return f"The factors were still improving at the limit of {rounds}."
    return f"Converged after {rounds}: another round barely lowers the loss."


def objection(data: Ratings, params: Params) -> str:
    room = min(MOST_WORK // len(data), MOST_NUMBERS // (len(data.users) + len(data.items)))
    most = max(int(room**0.5) - 1, 0)
    if params.n_components > most:
        return f"Ratings of this size allow {count(most, 'factor')}. Use a sample of them."
    return ""


def learned(now: Now) -> dict[str, Any]:
    """In the ratings' units: a guess is the intercept, both biases and the factors' product."""
    state, spread = now.state, now.state.scale.spread
    return {
        "users": np.array(now.data.users, dtype=object),
        "items": np.array(now.data.items, dtype=object),
        "intercept": float(state.scale.mean),
        "user_bias": spread * state.users[:, 0],
        "item_bias": spread * state.items[:, 0],
        "user_factors": spread**0.5 * state.users[:, 1:],
        "item_factors": spread**0.5 * state.items[:, 1:],
        "n_iter": state.round,
    }


GENTLE = {"alpha": 0.5}
ALGORITHM = Algorithm(
    id="matrix-factorization",
    tagline="Fills the gaps in a table of ratings from hidden tastes.",
    needs="ratings",
    params=Params,
    phases={
        "mean": Phase("Start at the mean"),
        "popularity": Phase("Place the items"),
        "users": Phase("Move the users", detail=True, slow=True),
        "items": Phase("Move the items", slow=True),
        "recommend": Phase("Recommend"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": state.rmse},
    curve_label="training RMSE",
    learned=learned,
    metrics=lambda now: errors_of(now.data, now.state.fitted()),
    example=Example(films(), GENTLE, speed=1, test_share=0.1),
    presets={
        "A new user": Example(films(), GENTLE | {"user": 9}),
        "A film nobody rated": Example(films(), GENTLE | {"user": 2, "blend": 0.7}),
        "Overfitting": Example(films(), {"n_components": 6, "alpha": 0.001}, 15, test_share=0.1),
    },
    objection=objection,
    fitted=lambda state: state.fitted(),
    predict=lambda now, pairs: now.state.guess(*now.data.positions(pairs)),
)
