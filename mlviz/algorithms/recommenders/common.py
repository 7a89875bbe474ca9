"""What both recommenders share, short of drawing."""

import numpy as np

from mlviz.algorithms.settings import Number
from mlviz.arrays import Floats, Ints
from mlviz.data.ratings import Ratings

USER = Number("", "The user to recommend for.", slider=(0, 9), whole=True, least=0, public=False)


def chosen_user(data: Ratings, wanted: int) -> int:
    return wanted if wanted < len(data.users) else 0


def ratings_of(data: Ratings, user: int) -> tuple[Ints, Floats]:
    """The items that a user rated in training, each with the mean of its ratings."""
    rows = data.training.user == user
    items, which = np.unique(data.training.item[rows], return_inverse=True)
    return items, np.bincount(which, data.training.value[rows]) / np.bincount(which)


def unrated(data: Ratings, user: int) -> Ints:
    rated = data.training.item[data.training.user == user]
    return np.flatnonzero(np.bincount(rated, minlength=len(data.items)) == 0)


def ranked(items: Ints, scores: Floats) -> Ints:
    """The best first, by a score that every item has."""
    return np.asarray(items[np.argsort(-scores[items], kind="stable")])


def rmse(errors: Floats) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def errors_of(data: Ratings, predictions: Floats) -> dict[str, float]:
    """From a prediction for every row."""
    errors, test = predictions - data.value, data.is_test
    return {"rmse": rmse(errors[~test])} | ({"test_rmse": rmse(errors[test])} if test.any() else {})
