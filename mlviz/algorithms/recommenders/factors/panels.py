"""The panels of matrix factorization."""

from typing import TypeAlias

import numpy as np

from mlviz.algorithms.legacy import Moment
from mlviz.algorithms.recommenders.board import busiest, item_id, item_name, user_name
from mlviz.algorithms.recommenders.common import chosen_user, ranked, ratings_of, unrated
from mlviz.algorithms.recommenders.content import fit as content
from mlviz.algorithms.recommenders.factors.fit import Params, State
from mlviz.algorithms.staged import fixed, flat, map_bounds, part, unit
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.ratings import Ratings
from mlviz.scene.marks import Arrow, Dots, Labels, Lines, Mark
from mlviz.scene.panels import Bar, Bars, Plot, Table
from mlviz.scene.words import number

Now: TypeAlias = Moment[Ratings, Params, State]
USERS, ITEMS = 0, 4  # their colours
MOST_DOTS, MOST_NAMED, MOST_PICKS = 400, 14, 4


def user_of(now: Now) -> int:
    return chosen_user(now.data, now.params.user)


def is_new(now: Now) -> bool:
    return not np.any(now.data.training.user == user_of(now))


def blend(now: Now) -> float:
    """The share that features really have in the ranking."""
    usable = now.params.blend and not is_new(now) and not content.objection(now.data)
    return now.params.blend if usable else 0


def scores(now: Now) -> Floats:
    """The chosen user's, for every item. They may leave the scale, so that the best do not tie."""
    data, user, items = now.data, user_of(now), np.arange(len(now.data.items))
    mean, spread, *_ = now.state.scale
    guesses: Floats = mean + spread * now.state.score(np.full(len(items), user), items)
    if not (share := blend(now)):
        return guesses
    shop, (rated, ratings) = content.catalogue(data), ratings_of(data, user)
    profile = shop.liking(ratings) @ shop.features[rated]
    return np.asarray((1 - share) * guesses + share * shop.rating(shop.features @ unit(profile)))


def best_items(now: Now) -> Ints:
    return ranked(unrated(now.data, user_of(now)), scores(now))[:MOST_PICKS]


def picks(now: Now) -> Bars:
    data, (mean, _, low, high) = now.data, now.state.scale
    values = np.clip(scores(now), low, high)
    how = " (by popularity)" if is_new(now) else ""
    if now.params.blend and not how:
        how = f" ({blend(now):.0%} features)" if blend(now) else " (no usable features)"
    bars = tuple(
        Bar(
            item_name(data, item),
            values[item] - low,
            number(values[item], 2),
            "positive" if values[item] > mean else "negative",
            item_id(data, item),
        )
        for item in best_items(now)
    )
    title = "Top picks for" if bars else "Nothing is left for"
    return Bars("picks", f"{title} {user_name(data, user_of(now))}{how}", bars)


def factor_map(now: Now) -> Plot:
    data, state, user, k = now.data, now.state, user_of(now), now.params.n_components
    P, Q, best = flat(state.users[:, 1:]), flat(state.items[:, 1:]), best_items(now)
    users = busiest(data.user, len(P), MOST_DOTS, np.array([user]))
    items = busiest(data.item, len(Q), MOST_DOTS, best)
    named = busiest(data.item, len(Q), MOST_NAMED, best)
    size, who = 11 if len(users) + len(items) < 80 else 5, user_name(data, user)
    marks: list[Mark] = [
        Arrow("taste", np.zeros(2), P[user], "accent", legend=who),
        Dots("users", P[users], USERS, "point", size, glide=True, ids=users, legend="user"),
        Dots(
            "items",
            Q[items],
            ITEMS,
            "point",
            size,
            glide=True,
            ids=item_id(data, 0) + items,
            legend="item",
        ),
        Labels("names", Q[named], tuple(item_name(data, i) for i in named), ITEMS, glide=True),
    ]
    # At least this large, so that the first small factors are seen to grow.
    least = 0.7 * np.array([[-1, -1], [1, 1]])
    bounds = map_bounds(P[users], Q[items], least)
    title = "Users point to what they like" + part(min(k, 2), k, "factors")
    return Plot(
        "map", title, tuple(marks), bounds, "factor 1", "factor 2" * (k > 1), True, ticks=False
    )


def alike(factors: Floats, one: int) -> list[tuple[int, float]]:
    """The others, by the cosine of their factors. One without factors is like no other."""
    directions = unit(factors)
    cosines, placed = directions @ directions[one], np.abs(directions).sum(axis=1) > 0
    others = np.flatnonzero(placed & placed[one] & (np.arange(len(factors)) != one))
    return [(other, cosines[other]) for other in ranked(others, cosines)[:3].tolist()]


def similar_users(now: Now) -> Table:
    data, found = now.data, alike(now.state.users[:, 1:], user_of(now))
    return Table(
        "users",
        f"Users like {user_name(data, user_of(now))}" + ("" if found else ": none yet"),
        ("User", "Cosine"),
        tuple((user_name(data, user), fixed(cosine)) for user, cosine in found),
        ids=tuple(user for user, _ in found),
        click=lambda row: {"user": found[row][0]},
    )


def similar_items(now: Now) -> Table:
    data = now.data
    items = busiest(data.item, len(data.items), 9, best_items(now)).tolist()
    nearest = (alike(now.state.items[:, 1:], item) for item in items)
    cells = [(item_name(data, f[0][0]), fixed(f[0][1])) if f else ("–", "–") for f in nearest]
    return Table(
        "items",
        "Similar items",
        ("Item", "Most like", "Cosine"),
        tuple((item_name(data, item), *rest) for item, rest in zip(items, cells, strict=True)),
        ids=tuple(item_id(data, item) for item in items),
    )


def guesses_plot(now: Now) -> Plot:
    data, (*_, low, high) = now.data, now.state.scale
    ends = np.array([[low, low], [high, high]])
    marks: list[Mark] = [Lines("exact", (ends,), "muted", 1.2, dashed=True)]
    for legend, rows in (("training", ~data.is_test), ("held out", data.is_test)):
        few = np.flatnonzero(rows)[:: rows.sum() // MOST_DOTS + 1]
        xy = np.column_stack([data.value[few], now.state.guess(data.user[few], data.item[few])])
        held = legend == "held out"
        marks.append(
            Dots(
                legend,
                xy,
                "ink" if held else "muted",
                "hollow" if held else "dot",
                7,
                glide=True,
                ids=data.user[few],
                legend=legend,
            )
        )
    bounds = Bounds.around(np.column_stack([data.value, data.value]), 0.08)
    return Plot(
        "guesses", "Guesses against ratings", tuple(marks), bounds, "rating", "guess", height=210
    )
