"""Sums over all the ratings, worked for one user and then totalled over the users."""

from collections.abc import Iterator

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.recommenders.board import item_name
from mlviz.arrays import Floats, Ints
from mlviz.data.ratings import Ratings
from mlviz.maths import Expr, Formula, Index, Symbol, sqrt, total


def item_index(data: Ratings, items: Ints | list[int]) -> Index:
    return Index("i", "item", np.add(items, 1), 0, [item_name(data, item) for item in items])


def user_index(now: AnyMoment, users: Ints | list[int], chosen: int) -> Index:
    return now.rows.called("u").at(chosen).only(users)


def picked_user(now: AnyMoment, otherwise: int) -> int:
    return now.rows.chosen if now.row == now.rows.chosen else otherwise


class UserRatings:
    """The training ratings of the picked user, or of the first who has any."""

    def __init__(self, now: AnyMoment, usual: int) -> None:
        self.now, self.train = now, now.data.training
        user = picked_user(now, usual)
        self.user = user if (self.train.user == user).any() else int(self.train.user.min())
        self.rows = np.flatnonzero(self.train.user == self.user)
        self.items = self.train.item[self.rows]
        self.u, self.i = user_index(now, [self.user], self.user), item_index(now.data, self.items)
        self.r = self.each("r", "the user's rating of the item", self.train.value[None, self.rows])
        self.n = Symbol("n", "the number of training ratings", len(self.train))

    def each(self, tex: str, meaning: str, values: object) -> Symbol:
        return Symbol(tex, meaning, values, (self.u, self.i))

    def summed(self, tex: str, what: str, term: Expr, terms: Floats) -> tuple[Formula, Expr]:
        """The user's own sum, and the sum over all users. `terms` has one for each rating."""
        totals = np.bincount(self.train.user, terms, len(self.now.data.users))
        users, meaning = self.now.rows.called("u").at(self.user), f"sum of the user's {what}"
        own = Formula(tex, meaning, total(self.i, term), totals[[self.user]])
        return own, total(users, Symbol(tex, meaning, totals, users))

    def mean(self, computed: object) -> tuple[Formula, Formula]:
        own, summed = self.summed("S", "ratings", self.r, self.train.value)
        return own, Formula(r"\mu", "mean of all ratings", summed / self.n, computed)

    def rmse(self, predictions: Floats, computed: object) -> Iterator[Formula]:
        """From a prediction for every rating, those of the test set included."""
        trained = predictions[~self.now.data.is_test]
        r_hat = self.each(r"\hat{r}", "the predicted rating", trained[None, self.rows])
        squares = (self.train.value - trained) ** 2
        own, summed = self.summed(
            r"\text{RSS}", "squared residuals", (self.r - r_hat) ** 2, squares
        )
        yield own
        yield Formula(r"\text{RMSE}", "training RMSE", sqrt(summed / self.n), computed)
