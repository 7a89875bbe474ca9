"""The readable part of the ratings, as a grid to click and type into."""

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache, partial

import numpy as np

from mlviz.algorithms.example import BY_HAND
from mlviz.algorithms.recommenders.common import errors_of
from mlviz.algorithms.staged import brief
from mlviz.arrays import Bools, Floats, Ints
from mlviz.data.ratings import Ratings, Tags
from mlviz.data.samples import samples
from mlviz.data.typed import typed_number
from mlviz.scene.panels import Grid, Tip
from mlviz.scene.words import count, number

MOST_USERS, MOST_ITEMS = 14, 10


def films() -> Ratings:
    ratings = samples()["films"]
    assert isinstance(ratings, Ratings)
    return ratings


def typed_ratings(items: Mapping[Hashable, Tags], users: Mapping[str, str]) -> Ratings:
    """Each user has a digit for each item, or a dot for a gap."""
    rows = (
        (user, item, float(digit))
        for user, digits in users.items()
        for item, digit in zip(items, digits, strict=True)
        if digit != "."
    )
    return Ratings.of(BY_HAND, rows, items, users)


def _name(kind: str, name: object) -> str:
    """A bare number would be lost among the ratings."""
    return brief(f"{kind} {name}" if str(name).isdigit() else name)


def user_name(data: Ratings, user: int) -> str:
    return _name("User", data.users[user])


def item_name(data: Ratings, item: int) -> str:
    return _name("Item", data.items[item])


def item_id(data: Ratings, item: int) -> int:
    """After the users' ids, which are their positions."""
    return len(data.users) + int(item)


def _tip(data: Ratings, id: int) -> Tip | None:
    item = id - len(data.users)
    if id < 0 or item >= len(data.items):
        return None
    if item < 0:
        return Tip(f"{user_name(data, id)}\n{count(int(np.sum(data.user == id)), 'rating')}")
    return Tip(f"{item_name(data, item)}\n{brief(', '.join(data.tags[item]), 40)}".strip())


def describer(data: Ratings) -> Callable[[int], Tip | None]:
    return partial(_tip, data)


def is_tiny(data: Ratings) -> bool:
    """Whether the stage has space for every number."""
    return len(data.users) + len(data.items) <= 10


def busiest(positions: Ints, total: int, most: int, wanted: Ints) -> Ints:
    """Those with the most ratings, and any that are wanted, in their own order."""
    counts = np.bincount(positions, minlength=total)
    counts[wanted[:most]] += len(positions) + 1
    return np.sort(np.argsort(-counts, kind="stable")[:most])


def figures(data: Ratings, predictions: Floats) -> tuple[tuple[str, str], ...]:
    labels = {"rmse": "Training RMSE", "test_rmse": "Test RMSE"}
    return tuple(
        (labels[name], number(error)) for name, error in errors_of(data, predictions).items()
    )


def _flags(chosen: Ints, total: int) -> Bools:
    return np.bincount(chosen, minlength=total) > 0


def _cells(data: Ratings, users: Ints, items: Ints) -> Floats:
    """The mean of each pair's ratings, or NaN for a gap."""
    rows = _flags(users, len(data.users))[data.user] & _flags(items, len(data.items))[data.item]
    at = np.searchsorted(users, data.user[rows]), np.searchsorted(items, data.item[rows])
    sums, counts = np.zeros((2, len(users), len(items)))
    np.add.at(sums, at, data.value[rows])
    np.add.at(counts, at, 1)
    return np.asarray(sums / np.where(counts > 0, counts, np.nan))


@lru_cache(maxsize=2)
def _written(
    data: Ratings, users: tuple[int, ...], items: tuple[int, ...]
) -> tuple[Floats, dict[tuple[int, int], str]]:
    """The training ratings, and the text of each cell that is rated. Most steps share them."""
    chosen = np.array(users), np.array(items)
    known, given = _cells(data.training, *chosen), _cells(data, *chosen)
    return known, {
        (r, c): f"({number(given[r, c], 2)})" if np.isnan(known[r, c]) else number(known[r, c])
        for r, c in np.argwhere(~np.isnan(given)).tolist()
    }


def ratings_grid(
    data: Ratings,
    user: int,
    touched: Ints,
    predict: Callable[[Ints, Ints], Floats] | None = None,
    fitted: tuple[int | None, int | None] = (None, None),
) -> Grid:
    """`touched` are items in the chosen user's row. `predict` fills the gaps.

    `fitted` is a user or an item whose training ratings this step is worked for.
    """
    one_user, one_item = (np.array([] if n is None else [n], dtype=int) for n in fitted)
    users = busiest(data.user, len(data.users), MOST_USERS, np.r_[user, one_user])
    items = busiest(data.item, len(data.items), MOST_ITEMS, np.r_[touched[:1], one_item])
    known, written = _written(data, tuple(users.tolist()), tuple(items.tolist()))
    gaps, mean = np.isnan(known), data.training.value.mean()
    shown = np.where(gaps, mean, known)
    if predict:
        rows, columns = np.nonzero(gaps)
        shown[rows, columns] = predict(users[rows], items[columns])
    extent = np.abs(data.training.value - mean).max() or 1

    used = ~gaps & ((users == fitted[0])[:, None] | (items == fitted[1]))

    def text(row: int, column: int) -> str:
        return written.get((row, column)) or (
            number(shown.item(row, column), 2) if predict else "·"
        )

    def edit(row: int, column: int, typed: str) -> Ratings:
        value = typed_number(typed) if typed.strip() else None
        return data.rated(int(users[row]), int(items[column]), value)

    title = "Ratings"
    if len(users) < len(data.users) or len(items) < len(data.items):
        title = f"The most active of {len(data.users):,} users × {len(data.items):,} items"
    elif data.is_test.any():
        title = "Ratings; the test set is in brackets"
    return Grid(
        "ratings",
        title,
        (shown - mean) / extent * np.where(gaps, 0.55, 0.9),
        text,
        tuple("▶ " * (u == user) + user_name(data, u) for u in users.tolist()),
        tuple(item_name(data, item) for item in items),
        faint=gaps,
        touched=np.outer(users == user, np.isin(items, touched)) | used,
        row_ids=tuple(users.tolist()),
        column_ids=tuple(item_id(data, item) for item in items),
        click_row=lambda row: {"user": int(users[row])},
        edit=edit,
        hint="click a name, or type in a cell",
    )
