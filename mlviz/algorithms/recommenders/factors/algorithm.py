"""Matrix factorization as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand
from mlviz.algorithms.moment import Ending
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.recommenders.board import films, typed_ratings
from mlviz.algorithms.recommenders.common import errors_of
from mlviz.algorithms.recommenders.factors import phases
from mlviz.algorithms.recommenders.factors.fit import fit
from mlviz.algorithms.recommenders.factors.params import Params
from mlviz.algorithms.recommenders.factors.picture import draw
from mlviz.algorithms.recommenders.factors.reading import Now, fitted, predict
from mlviz.data.ratings import Ratings
from mlviz.scene.words import count

MOST_WORK = 300_000_000  # ratings x (factors + 1)²
MOST_NUMBERS = 30_000_000  # (users + items) x (factors + 1)²


def conclude(now: Now) -> str:
    iterations = count(now.state.iteration, "iteration")
    if now.ending is Ending.DIVERGED:
        return "The ratings are too large to compute with."
    if now.ending is Ending.STEP_LIMIT:
        return f"The {now.loss_name} was still falling at the limit of {iterations}."
    return f"Converged after {iterations}: the {now.loss_name} barely falls any more."


def objection(data: Ratings, params: Params) -> str:
    budget = min(MOST_WORK // len(data), MOST_NUMBERS // (len(data.users) + len(data.items)))
    most = max(int(budget**0.5) - 1, 0)
    if params.n_components > most:
        return f"Ratings of this size allow {count(most, 'factor')}. Use a sample of them."
    return ""


def learned(now: Now) -> dict[str, Any]:
    """In the ratings' units: a prediction is the intercept, both biases and the dot product."""
    state, s = now.state, now.state.s
    return {
        "users": np.array(now.data.users, dtype=object),
        "items": np.array(now.data.items, dtype=object),
        "intercept": float(state.mu),
        "user_bias": s * state.b,
        "item_bias": s * state.c,
        "user_factors": s**0.5 * state.P,
        "item_factors": s**0.5 * state.Q,
        "n_iter": state.iteration,
    }


GENTLE = {"alpha": 0.5}
FOUR_VIEWERS = typed_ratings(
    dict.fromkeys(("Chase", "Orbit", "Vows", "Kiss"), ()),
    {"Ann": "5.1.", "Ben": "5511", "Cleo": "1.55", "Dev": ".151"},
)
ALGORITHM = Algorithm(
    id="matrix-factorization",
    fit=fit,
    kind="ratings",
    params=Params,
    objection=objection,
    carries_on=True,
    scratch=("XtX", "Xty", "z_hat", "r_hat", "last_loss"),
    tagline="Collaborative filtering: predicts missing ratings from latent factors.",
    loss=Loss(
        "regularised loss",
        lambda state: state.loss,
        "Minimise the regularised loss: the squared residuals of the standardized ratings, plus "
        "α times the squares of all biases and factors.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "u": "each rating's user, counted from 0",
        "i": "each rating's item, counted from 0",
        "r": "the training ratings",
        "n_users": "the number of users",
        "n_items": "the number of items",
        "k": "the number of latent factors",
        "alpha": "the regularisation strength",
        "mu": "the mean of the ratings",
        "s": "their standard deviation",
        "z": "the standardized ratings",
        "b": "the users' biases",
        "c": "the items' biases",
        "P": "the users' latent factors, a row for each",
        "Q": "the items' latent factors, a row for each",
        "n": "the number of ratings of each item",
        "loss": "the squared residuals plus the L2 penalty",
        "penalty": "α times the squares of all biases and factors",
        "last_loss": "the loss after the iteration before",
        "converged": "whether the last iteration barely lowered the loss",
        "ridge": "α times the identity matrix",
        "XtX": "XᵀX for each user or item that is solved for",
        "Xty": "Xᵀy for each, where y is the ratings less the fixed biases",
        "z_hat": "the standardized prediction of each training rating",
        "r_hat": "the prediction of each training rating",
        "rmse": "the root mean squared error on the training ratings",
    },
    marks={"P": "users", "b": "users", "Q": "items", "c": "items"}
    | dict.fromkeys(("r", "z", "mu", "s"), "ratings"),
    conclude=conclude,
    example=Example(films(), GENTLE, speed=1, test_share=0.1),
    presets={
        BY_HAND: by_hand(FOUR_VIEWERS, n_components=1, alpha=1, max_iter=3),
        "Cold start: a new user": Example(films(), GENTLE | {"user": 9}),
        "Cold start: a new film": Example(films(), GENTLE | {"user": 2, "blend": 0.7}),
        "Overfitting": Example(films(), {"n_components": 6, "alpha": 0.001}, 15, test_share=0.1),
    },
    learned=learned,
    metrics=lambda now: errors_of(now.data, fitted(now)),
    predict=lambda now, pairs: predict(now, *now.data.positions(pairs)),
    fitted=fitted,
)
