"""What the picture and the formulas of the content-based recommender both read from a step."""

import numpy as np

from mlviz.algorithms.moment import Moment
from mlviz.algorithms.recommenders.content.params import Params
from mlviz.algorithms.staged import unit
from mlviz.arrays import Floats, Ints
from mlviz.data.ratings import Ratings

Now = Moment[Ratings, Params]


def current_items(now: Now) -> Ints:
    """The items that this step is about."""
    state = now.state
    if state.phase == "rank":
        return np.asarray(state.ranking[: int(state.profile.any())])
    if state.phase == "compare":
        return np.array([state.item])
    return np.asarray(state.items if state.phase == "add" else state.rated[:0])


def contributions(now: Now, item: int) -> Floats:
    """Each feature's part of the item's cosine similarity."""
    return np.asarray(unit(now.state.profile) * now.state.X[item])


def reasons(now: Now, item: int) -> list[int]:
    """The item's features, those that count most for or against it first."""
    has = np.flatnonzero(now.state.X[item])
    return list(has[np.argsort(-np.abs(contributions(now, item)[has]), kind="stable")])
