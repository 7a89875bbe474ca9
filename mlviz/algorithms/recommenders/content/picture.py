"""What the content-based recommender draws: a profile that builds up, and the items like it."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from mlviz.algorithms.recommenders import board
from mlviz.algorithms.recommenders.board import busiest, item_id, item_name, user_name
from mlviz.algorithms.recommenders.common import ranked
from mlviz.algorithms.recommenders.content.reading import Now, contributions, current_items, reasons
from mlviz.algorithms.staged import brief, fixed, part
from mlviz.arrays import Floats, Ints
from mlviz.scene.panels import Bar, Bars, Grid, Panel, Table
from mlviz.scene.scene import Scene
from mlviz.scene.words import number

MOST_ITEMS, MOST_FEATURES, MOST_RANKED = 9, 7, 5


def draw(now: Now) -> Scene:
    data, state = now.data, now.state
    ranking = (recommendations(now),) if len(compared(now)) else ()
    ratings = board.ratings_grid(data, state.user, current_items(now))
    return Scene(
        panels=partial(inside, now),
        figures=board.figures(data, state.model.fitted) if state.phase == "rank" else (),
        columns=((ratings,), (features(now), *ranking)),
        describe=board.describer(data),
    )


def compared(now: Now) -> Ints:
    """The items that have been compared with the profile so far, the most similar first."""
    state = now.state
    if state.phase == "compare":
        return ranked(state.unrated[state.unrated <= state.item], state.X @ state.profile)
    return np.asarray(state.ranking if state.phase == "rank" else state.unrated[:0])


def features(now: Now) -> Grid:
    data, state, names = now.data, now.state, now.state.model.names
    items = busiest(data.item, len(data.items), MOST_ITEMS, current_items(now))
    has = state.features[items]
    relevance = has.sum(axis=0) + MOST_ITEMS * has[np.isin(items, current_items(now))].any(axis=0)
    shown = np.sort(np.argsort(-relevance, kind="stable")[:MOST_FEATURES])
    has, profile = has[:, shown], state.profile[shown]
    extent = np.abs(profile).max() or 1
    figures = 3 if len(shown) <= 4 else 2
    rounded = profile.round(figures - 1 - int(np.floor(np.log10(extent))))
    touched = has & np.isin(items, current_items(now))[:, None]

    def text(row: int, feature: int) -> str:
        return (
            "✓" * int(has[row, feature]) if row < len(items) else number(rounded[feature], figures)
        )

    whole = len(items) == len(data.items) and len(shown) == len(names)
    return Grid(
        "features",
        "Item features, and the user profile" + ("" if whole else " (in part)"),
        np.vstack([0.25 * has, profile / extent]),
        text,
        (*(item_name(data, item) for item in items), "Profile"),
        tuple(brief(names[n], 10) for n in shown),
        touched=np.vstack([touched, touched.any(axis=0)]),
        row_ids=(*(item_id(data, item) for item in items), state.user),
    )


def recommendations(now: Now) -> Table:
    data, state, names = now.data, now.state, now.state.model.names
    items = compared(now)[:MOST_RANKED].tolist()

    def why(item: int) -> str:
        parts = contributions(now, item)
        signed = (
            ("+" if parts[n] > 0 else "−") + brief(names[n], 9)
            for n in reasons(now, item)
            if parts[n]
        )
        return " ".join(list(signed)[:2]) or "no evidence"

    return Table(
        "ranking",
        f"For {user_name(data, state.user)}",
        ("Item", "Cosine", "Why"),
        tuple((item_name(data, i), fixed(contributions(now, i).sum()), why(i)) for i in items),
        ids=tuple(item_id(data, item) for item in items),
        chosen=next((items.index(item) for item in current_items(now)), None),
    )


def inside(now: Now) -> tuple[Panel, ...]:
    state, names = now.state, now.state.model.names

    def bars(values: Floats, shown: Iterable[int]) -> tuple[Bar, ...]:
        return tuple(
            Bar(
                brief(names[n]),
                values[n],
                number(values[n], 2),
                "positive" if values[n] > 0 else "negative",
            )
            for n in shown
        )

    largest = np.sort(np.argsort(-np.abs(state.profile), kind="stable")[:14])
    title = f"{user_name(now.data, state.user)}'s profile" + part(
        len(largest), len(names), "features"
    )
    panels = [Bars("profile", title, bars(state.profile, largest))]
    for item in current_items(now) if len(compared(now)) else ():
        parts = bars(contributions(now, item), reasons(now, item)[:8])
        title = f"The parts of {item_name(now.data, item)}'s cosine"
        panels.append(
            Bars("parts", title + part(len(parts), len(reasons(now, item)), "features"), parts)
        )
    return tuple(panels)
