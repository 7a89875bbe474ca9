"""What matrix factorization draws: gaps that fill in, as users and items take turns to move."""

from functools import partial

import numpy as np

from mlviz.algorithms.recommenders import board
from mlviz.algorithms.recommenders.board import busiest, item_id, item_name, user_name
from mlviz.algorithms.recommenders.common import ranked
from mlviz.algorithms.recommenders.factors.reading import (
    NEGLIGIBLE,
    Now,
    best_items,
    content_weight,
    fitted,
    is_new,
    predict,
    scores,
    user_of,
    worked_item,
    worked_user,
)
from mlviz.algorithms.staged import fixed, flat, map_bounds, part, unit
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Arrow, Dots, Labels, Lines, Mark
from mlviz.scene.panels import Bar, Bars, Plot, Table
from mlviz.scene.scene import Scene
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import number

USERS, ITEMS = 0, 4  # their colours
MOST_DOTS, MOST_NAMED = 400, 14
MOST_TABULATED = 2  # factors


def draw(now: Now) -> Scene:
    data, phase = now.data, now.state.phase
    worked = (
        worked_user(now) if phase == "users" else None,
        worked_item(now) if phase in ("popularity", "items") else None,
    )
    top = best_items(now)[: int(phase == "recommend")]
    ratings = board.ratings_grid(data, user_of(now), top, partial(predict, now), worked)
    tabulated = board.is_tiny(data) and now.params.n_components <= MOST_TABULATED
    return Scene(
        panels=lambda: (similar_users(now), similar_items(now), predictions_plot(now)),
        figures=board.figures(data, fitted(now)),
        columns=(
            (ratings, parameters(now, *worked)) if tabulated else (ratings,),
            (factor_map(now), recommendations(now)),
        ),
        describe=board.describer(data),
    )


def parameters(now: Now, user: int | None, item: int | None) -> Table:
    data, state = now.data, now.state
    names = [user_name(data, n) for n in range(len(state.P))]
    names += [item_name(data, n) for n in range(len(state.Q))]
    values = np.column_stack([np.r_[state.b, state.c], np.vstack([state.P, state.Q])])
    return Table(
        "parameters",
        "Biases b, c and factors p, q",
        ("", "bias", *(f"factor {n + 1}" for n in range(state.Q.shape[1]))),
        tuple((name, *map(number, row)) for name, row in zip(names, values.round(9), strict=True)),
        (USERS,) * len(state.P) + (ITEMS,) * len(state.Q),
        ids=tuple(range(len(names))),
        chosen=user if item is None else item_id(data, item),
    )


def recommendations(now: Now) -> Bars:
    data, mean, low, high = now.data, now.state.mu, now.state.low, now.state.high
    values = np.clip(scores(now), low, high)
    how = " (by popularity)" if is_new(now) else ""
    if now.params.blend and not how:
        how = (
            f" ({content_weight(now):.0%} content)"
            if content_weight(now)
            else " (no usable features)"
        )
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
    title = "Recommended for" if bars else "Nothing is left for"
    return Bars("ranking", f"{title} {user_name(data, user_of(now))}{how}", bars)


def factor_map(now: Now) -> Plot:
    data, state, user, k = now.data, now.state, user_of(now), now.params.n_components
    P, Q, best = flat(state.P), flat(state.Q), best_items(now)
    if k == 1:  # each gets a line of its own, so that the names do not collide
        P[:, 1], Q[:, 1] = np.linspace(-0.1, -0.7, len(P)), np.linspace(0.7, 0.1, len(Q))
    users = busiest(data.user, len(P), MOST_DOTS, np.array([user]))
    items = busiest(data.item, len(Q), MOST_DOTS, best)
    named = busiest(data.item, len(Q), MOST_NAMED, best)
    people = users if board.is_tiny(data) else np.array([user])
    names = (*(item_name(data, i) for i in named), *(user_name(data, u) for u in people))
    colours = np.repeat([ITEMS, USERS], [len(named), len(people)])
    size, who = 11 if len(users) + len(items) < 80 else 5, user_name(data, user)
    marks: list[Mark] = [
        Arrow("chosen", P[user] * [0, k == 1], P[user], "accent", legend=who),
        Dots(
            "users",
            P[users],
            USERS,
            "point",
            size,
            glide=True,
            ids=users,
            legend="user",
            out_of=len(P),
        ),
        Dots(
            "items",
            Q[items],
            ITEMS,
            "point",
            size,
            glide=True,
            ids=item_id(data, 0) + items,
            legend="item",
            out_of=len(Q),
        ),
        Labels("names", np.vstack([Q[named], P[people]]), names, colours, glide=True),
    ]
    # At least this large, so that the first small factors are seen to grow.
    least = 0.7 * np.array([[-1, -1], [1, 1]])
    bounds = map_bounds(P[users], Q[items], least)
    title = "Latent factors" + part(min(k, 2), k, "factors")
    y_label = "factor 2" if k > 1 else "height only separates the names"
    return Plot("map", title, tuple(marks), bounds, "factor 1", y_label, True, ticks=False)


def most_similar(factors: Floats, one: int) -> list[tuple[int, float]]:
    """The others, by the cosine of their factors. One without factors is like no other."""
    directions = unit(factors)
    cosines, placed = directions @ directions[one], np.abs(factors).sum(axis=1) > NEGLIGIBLE
    others = np.flatnonzero(placed & placed[one] & (np.arange(len(factors)) != one))
    return [(other, cosines[other]) for other in ranked(others, cosines)[:3].tolist()]


def similar_users(now: Now) -> Table:
    data, found = now.data, most_similar(now.state.P, user_of(now))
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
    nearest = (most_similar(now.state.Q, item) for item in items)
    cells = [(item_name(data, f[0][0]), fixed(f[0][1])) if f else ("–", "–") for f in nearest]
    return Table(
        "items",
        "Similar items",
        ("Item", "Most similar", "Cosine"),
        tuple((item_name(data, item), *rest) for item, rest in zip(items, cells, strict=True)),
        ids=tuple(item_id(data, item) for item in items),
    )


def predictions_plot(now: Now) -> Plot:
    data, low, high = now.data, now.state.low, now.state.high
    ends = np.array([[low, low], [high, high]])
    marks: list[Mark] = [Lines("exact", (ends,), "muted", 1.2, dashed=True)]
    for legend, rows in (("training", ~data.is_test), ("test", data.is_test)):
        few = np.flatnonzero(rows)[some_rows(int(rows.sum()), MOST_DOTS)]
        xy = np.column_stack([data.value[few], predict(now, data.user[few], data.item[few])])
        is_test = legend == "test"
        marks.append(
            Dots(
                legend,
                xy,
                "ink" if is_test else "muted",
                "hollow" if is_test else "dot",
                7,
                glide=True,
                ids=data.user[few],
                legend=legend,
                out_of=int(rows.sum()),
            )
        )
    bounds = Bounds.around(np.column_stack([data.value, data.value]), 0.08)
    return Plot(
        "predictions",
        "Predicted against true ratings",
        tuple(marks),
        bounds,
        "rating",
        "prediction",
        height=210,
    )
