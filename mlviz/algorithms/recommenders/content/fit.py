"""Recommends the items whose features are most like a user's profile."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated

import numpy as np

from mlviz.algorithms.legacy import Ending, Steps, Streams
from mlviz.algorithms.recommenders.common import USER, chosen_user, ranked, ratings_of, unrated
from mlviz.algorithms.staged import unit
from mlviz.arrays import Floats, Ints
from mlviz.data.ratings import Ratings

MOST_STEPS = 10  # for adding ratings
MOST_COMPARED = 5  # items that get a step of their own
MOST_NUMBERS = 20_000_000  # (users + items) x features
MOST_WORK = 200_000_000  # ratings x features


@dataclass(frozen=True)
class Params:
    user: Annotated[int, USER] = 0


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The items' features, and the scale of the ratings."""

    data: Ratings
    names: tuple[str, ...]
    features: Floats  # items x features, each row of length 1 or 0
    scale: tuple[float, float, float]  # the lowest, mean and highest rating

    def liking(self, ratings: Floats) -> Floats:
        """Where all ratings are alike, each says only that the item was wanted."""
        low, mean, high = self.scale
        return ratings - mean if high > low else np.ones(len(ratings))

    def rating(self, cosines: Floats) -> Floats:
        return np.asarray(np.interp(cosines, (-1, 0, 1), self.scale))

    @cached_property
    def profiles(self) -> Floats:
        """Every user's, as `fit` builds one."""
        data, items = self.data.training, len(self.features)
        pairs, which = np.unique(data.user * items + data.item, return_inverse=True)
        liking = self.liking(np.bincount(which, data.value) / np.bincount(which))
        user, item = np.divmod(pairs, items)
        sums = [np.bincount(user, liking * f[item], len(data.users)) for f in self.features.T]
        return np.array(sums).T

    @cached_property
    def fitted(self) -> Floats:
        return self.guess(self.data.user, self.data.item)

    def guess(self, user: Ints, item: Ints) -> Floats:
        """An unknown user or item, -1, gets the mean rating."""
        parts = zip(unit(self.profiles).T, self.features.T, strict=True)
        cosines = sum(taste[user] * feature[item] for taste, feature in parts)
        return self.rating(cosines * ((user >= 0) & (item >= 0)))


@dataclass(frozen=True, eq=False)
class State:
    phase: str
    catalogue: Catalogue
    profile: Floats
    items: Ints  # that this step added, compared or ranked
    cosines: Floats | None = None  # of those items with the profile


def fit(data: Ratings, params: Params, random: Streams, start: State | None) -> Steps[State]:
    user = chosen_user(data, params.user)
    rated, ratings = ratings_of(data, user)

    # Each item is a row of its features
    shop = catalogue(data)
    X = shop.features
    profile = np.zeros(X.shape[1])
    yield State("describe", shop, profile, rated[:0])

    liking = shop.liking(ratings)
    for rows in batches(len(rated)):
        # Add liked items, subtract disliked
        items = rated[rows]
        profile = profile + liking[rows] @ X[items]
        yield State("add", shop, profile, items)

    new = unrated(data, user)
    for items in a_few(new, profile):
        # Compare an unrated item with the profile
        cosines = X[items] @ unit(profile)
        yield State("compare", shop, profile, items, cosines)

    # Recommend the highest cosines first
    cosines = X @ unit(profile)
    best = ranked(new, cosines)
    yield State("rank", shop, profile, best, cosines[best])
    return Ending.CONVERGED


def batches(n: int) -> list[Ints]:
    return np.array_split(np.arange(n), min(n, MOST_STEPS)) if n else []


def a_few(new: Ints, profile: Floats) -> list[Ints]:
    """The items compared so far, at each step."""
    few = new[:MOST_COMPARED]
    return [few[: n + 1] for n in range(len(few))] if profile.any() else []


def objection(data: Ratings) -> str:
    features = len(set().union(*data.tags))
    if not features:
        return "These items have no features. Type some, such as “comedy, space”, in the Data tab."
    most = min(MOST_NUMBERS // (len(data.users) + len(data.items)), MOST_WORK // len(data))
    if features > most:
        return f"The items have {features:,} different features; data of this size allows {most:,}."
    return ""


@lru_cache(maxsize=1)
def catalogue(data: Ratings) -> Catalogue:
    names = tuple(dict.fromkeys(tag for tags in data.tags for tag in tags))
    position = {name: n for n, name in enumerate(names)}
    has = np.zeros((len(data.items), len(names)), order="F")
    for item, tags in enumerate(data.tags):
        has[item, [position[tag] for tag in tags]] = 1
    values = data.training.value
    return Catalogue(data, names, unit(has), (values.min(), values.mean(), values.max()))
