"""Recommends the items whose features are most similar to a user's profile."""

import numpy as np

from mlviz.algorithms.base import Steps, Streams
from mlviz.algorithms.recommenders.common import chosen_user, ranked, ratings_of, unrated
from mlviz.algorithms.recommenders.content.model import model_of
from mlviz.algorithms.recommenders.content.params import Params
from mlviz.algorithms.staged import unit
from mlviz.algorithms.variables import Variables, hidden
from mlviz.arrays import Bools, Floats, Ints, read_only
from mlviz.data.ratings import Ratings

MOST_BATCHES = 10
MOST_COMPARED = 5  # items that get a step of their own


def recommend(
    features: Bools, rated: Ints, r: Floats, mu: float, unrated: Ints, implicit: bool
) -> Steps:
    # An item is a vector of its features, of
    # length 1. The user's profile starts at 0
    X = unit_rows(features)
    profile = np.zeros(X.shape[1])
    yield "describe"

    for batch in batches(len(rated)):
        # Add each rated item, weighted by how far
        # its rating is from the mean rating
        items = rated[batch]
        w = r[batch] - mu
        if implicit:
            w = np.ones(len(items))
        profile = profile + w @ X[items]
        yield "add"

    for item in first_few(unrated, profile):
        # Cosine similarity with the profile
        length = np.linalg.norm(profile)
        cosine = X[item] @ profile / length
        yield "compare"

    # Recommend the most similar items first
    cosines = X @ unit(profile)
    ranking = ranked(unrated, cosines)
    yield "rank"


def unit_rows(features: Bools) -> Floats:
    return read_only(unit(features))


def first_few(items: Ints, profile: Floats) -> Ints:
    """None if the profile is 0, since it then has no direction."""
    return items[: MOST_COMPARED if profile.any() else 0]


def batches(n: int) -> list[Ints]:
    """The ratings one at a time, or in groups if there are many."""
    return np.array_split(np.arange(n), min(n, MOST_BATCHES)) if n else []


@hidden
def fit(data: Ratings, params: Params, random: Streams, start: Variables | None) -> Steps:
    user, model = chosen_user(data, params.user), model_of(data)
    (rated, r), (_, mu, _) = ratings_of(data, user), model.scale
    yield from recommend(model.features, rated, r, mu, unrated(data, user), model.is_implicit)
