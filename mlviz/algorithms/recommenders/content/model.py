"""The items' features, and every user's profile, for predicting any rating."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from mlviz.algorithms.staged import unit
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.ratings import Ratings

MOST_NUMBERS = 20_000_000  # (users + items) x features
MOST_WORK = 200_000_000  # ratings x features


@dataclass(frozen=True, eq=False)
class Model:
    data: Ratings
    names: tuple[str, ...]
    features: Bools  # items x features
    scale: tuple[float, float, float]  # the lowest, mean and highest rating

    @property
    def is_implicit(self) -> bool:
        """Where all ratings are alike, each says only that the item was wanted."""
        return self.scale[0] == self.scale[2]

    def weights(self, ratings: Floats) -> Floats:
        return np.ones(len(ratings)) if self.is_implicit else ratings - self.scale[1]

    def rating(self, cosines: Floats) -> Floats:
        return np.asarray(np.interp(cosines, (-1, 0, 1), self.scale))

    @cached_property
    def X(self) -> Floats:
        return unit(self.features)

    @cached_property
    def profiles(self) -> Floats:
        """Every user's, as `fit` builds one."""
        data, items = self.data.training, len(self.X)
        pairs, which = np.unique(data.user * items + data.item, return_inverse=True)
        weights = self.weights(np.bincount(which, data.value) / np.bincount(which))
        user, item = np.divmod(pairs, items)
        sums = [np.bincount(user, weights * x[item], len(data.users)) for x in self.X.T]
        return np.array(sums).T

    @cached_property
    def fitted(self) -> Floats:
        return self.predict(self.data.user, self.data.item)

    def predict(self, user: Ints, item: Ints) -> Floats:
        """An unknown user or item, -1, gets the mean rating."""
        parts = zip(unit(self.profiles).T, self.X.T, strict=True)
        cosines = sum(p[user] * x[item] for p, x in parts)
        return self.rating(cosines * ((user >= 0) & (item >= 0)))


@lru_cache(maxsize=1)
def model_of(data: Ratings) -> Model:
    names = tuple(dict.fromkeys(tag for tags in data.tags for tag in tags))
    position = {name: n for n, name in enumerate(names)}
    features = np.zeros((len(data.items), len(names)), dtype=bool, order="F")
    for item, tags in enumerate(data.tags):
        features[item, [position[tag] for tag in tags]] = True
    values = data.training.value
    return Model(data, names, features, (values.min(), values.mean(), values.max()))


def objection(data: Ratings) -> str:
    features = len(set().union(*data.tags))
    if not features:
        return "These items have no features. Type some, such as “comedy, space”, in the Data tab."
    most = min(MOST_NUMBERS // (len(data.users) + len(data.items)), MOST_WORK // len(data))
    if features > most:
        return f"The items have {features:,} different features; data of this size allows {most:,}."
    return ""
