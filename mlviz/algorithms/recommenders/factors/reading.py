"""What the picture and the formulas of matrix factorization both read from a step."""

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.recommenders.common import chosen_user, ranked, ratings_of, unrated
from mlviz.algorithms.recommenders.content import model as content
from mlviz.algorithms.recommenders.factors.fit import dot
from mlviz.algorithms.recommenders.factors.params import Params
from mlviz.algorithms.recommenders.formulas import picked_user
from mlviz.algorithms.staged import unit
from mlviz.arrays import Floats, Ints
from mlviz.data.ratings import Ratings

Now = Moment[Ratings, Params]

MOST_RECOMMENDED = 4
NEGLIGIBLE = 0.001  # factors that explain nothing shrink towards 0, and keep an arbitrary direction


def unclipped(now: Now, user: Ints, item: Ints) -> Floats:
    """An unknown user or item, -1, has no bias and no factors."""
    state, has_user, has_item = now.state, user >= 0, item >= 0
    match = dot(state.P[user], state.Q[item]) * (has_user & has_item)
    z_hat = state.b[user] * has_user + state.c[item] * has_item + match
    return np.asarray(state.mu + state.s * z_hat)


def predict(now: Now, user: Ints, item: Ints) -> Floats:
    return np.asarray(np.clip(unclipped(now, user, item), now.state.low, now.state.high))


def fitted(now: Now) -> Floats:
    return predict(now, now.data.user, now.data.item)


def user_of(now: Now) -> int:
    """The one to recommend for."""
    return chosen_user(now.data, now.params.user)


def worked_user(now: Now) -> int:
    return picked_user(now, user_of(now))


def worked_item(now: Now) -> int:
    """The picked one, or else the first that the worked user rated."""
    state = now.state
    if now.row is not None and 0 <= (item := now.row - len(state.P)) < len(state.Q):
        return item
    rated = state.i[state.u == worked_user(now)]
    return int((rated if len(rated) else state.i).min())


def is_new(now: Now) -> bool:
    return not np.any(now.state.u == user_of(now))


def content_weight(now: Now) -> float:
    """The share that features really have in the ranking."""
    usable = now.params.blend and not is_new(now) and not content.objection(now.data)
    return now.params.blend if usable else 0


def content_scores(now: Now) -> Floats:
    model, (rated, ratings) = content.model_of(now.data), ratings_of(now.data, user_of(now))
    return model.rating(model.X @ unit(model.weights(ratings) @ model.X[rated]))


def scores(now: Now) -> Floats:
    """The chosen user's, for every item. They may leave the scale, so that the best do not tie."""
    items = np.arange(len(now.data.items))
    predictions = unclipped(now, np.full(len(items), user_of(now)), items)
    if not (weight := content_weight(now)):
        return predictions
    return (1 - weight) * predictions + weight * content_scores(now)


def best_items(now: Now) -> Ints:
    return ranked(unrated(now.data, user_of(now)), scores(now))[:MOST_RECOMMENDED]
