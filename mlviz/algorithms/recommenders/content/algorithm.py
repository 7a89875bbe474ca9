"""The content-based recommender as the catalogue has it."""

from typing import Any

import numpy as np

from mlviz.algorithms.base import Algorithm, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand
from mlviz.algorithms.phase import phases_of
from mlviz.algorithms.recommenders.board import films, typed_ratings
from mlviz.algorithms.recommenders.common import errors_of
from mlviz.algorithms.recommenders.content import phases
from mlviz.algorithms.recommenders.content.fit import fit
from mlviz.algorithms.recommenders.content.model import Model, objection
from mlviz.algorithms.recommenders.content.params import Params
from mlviz.algorithms.recommenders.content.picture import draw
from mlviz.algorithms.recommenders.content.reading import Now
from mlviz.algorithms.staged import unit
from mlviz.arrays import Floats


def fitted(now: Now) -> Floats:
    """The followed user's ratings are predicted from as much of the profile as has been built."""
    model: Model = now.state.model
    if now.state.phase not in ("describe", "add"):
        return model.fitted
    found, own = model.fitted.copy(), now.data.user == now.state.user
    found[own] = model.rating(model.X[now.data.item[own]] @ unit(now.state.profile))
    return found


def learned(now: Now) -> dict[str, Any]:
    model = now.state.model
    return {
        "users": np.array(now.data.users, dtype=object),
        "feature_names": np.array(model.names, dtype=object),
        "profiles": model.profiles,
    }


FOUR_VIEWERS = typed_ratings(
    {
        "Moon Gag": ("space", "comedy"),
        "Star Run": ("space", "action"),
        "Orbit": ("space",),
        "Chase": ("action",),
        "Pie Fight": ("comedy",),
    },
    {"Ann": "..451", "Ben": "5..2.", "Cleo": ".4..1", "Dev": "..1.4"},
)
ALGORITHM = Algorithm(
    id="content-recommender",
    fit=fit,
    kind="ratings",
    params=Params,
    objection=lambda data, params: objection(data),
    tagline="Recommends items with the features of those that a user liked.",
    loss=Loss(
        "profile norm",
        lambda state: float(np.linalg.norm(state.profile)),
        "Find the unrated item whose features have the highest cosine similarity with the user's "
        "profile.",
    ),
    phases=phases_of(phases),
    draw=draw,
    meanings={
        "features": "which features each item has, a row for each item",
        "rated": "the items that the user has rated, counted from 0",
        "r": "the user's ratings of those items",
        "mu": "the mean of all ratings",
        "unrated": "the items that the user has not rated",
        "implicit": "whether all ratings are alike, and say only that an item was wanted",
        "X": "the items' feature vectors, each of length 1",
        "profile": "the user's profile, with an entry for each feature",
        "batch": "which of the user's ratings this step adds",
        "items": "the items that this step adds",
        "w": "their weights",
        "item": "the item that is compared, counted from 0",
        "length": "the profile's norm",
        "cosine": "its cosine similarity with the profile",
        "cosines": "each item's cosine similarity with the profile",
        "ranking": "the unrated items, the most similar first",
    },
    marks={"X": "features", "profile": "features", "mu": "ratings"},
    conclude=lambda now: (
        "Each user's profile is a weighted sum of their rated items: there is nothing to iterate."
    ),
    example=Example(films(), speed=0.5),
    presets={
        BY_HAND: by_hand(FOUR_VIEWERS),
        "A comedy lover": Example(films(), {"user": 8}, speed=1),
        "Cold start: a new user": Example(films(), {"user": 9}, speed=1),
    },
    learned=learned,
    metrics=lambda now: errors_of(now.data, fitted(now)),
    predict=lambda now, pairs: now.state.model.predict(*now.data.positions(pairs)),
    fitted=fitted,
)
