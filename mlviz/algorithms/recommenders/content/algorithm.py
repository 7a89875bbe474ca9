"""The content recommender: a profile that builds up, and the items that match it."""

from typing import Any, TypeAlias

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Example, Formula, Moment, Phase
from mlviz.algorithms.recommenders.board import (
    busiest,
    describer,
    figures,
    films,
    item_id,
    item_name,
    ratings_grid,
    user_name,
)
from mlviz.algorithms.recommenders.common import chosen_user, errors_of, ratings_of
from mlviz.algorithms.recommenders.content.fit import Params, State, fit, objection
from mlviz.algorithms.staged import Told, brief, fixed, part, staged, unit
from mlviz.arrays import Floats, Ints
from mlviz.data.ratings import Ratings
from mlviz.scene.panels import Bar, Bars, Grid, Panel, Table
from mlviz.scene.words import column, count, number, term, tex

Now: TypeAlias = Moment[Ratings, Params, State]
MOST_ITEMS, MOST_FEATURES, MOST_PICKS = 9, 7, 5
COSINE = r"\cos(p, x) = \frac{p \cdot x}{\|p\| \, \|x\|}"


def explain(now: Now) -> Any:
    data, state, user = now.data, now.state, user_of(now)
    ranking = (picks(now),) if state.cosines is not None and len(state.items) else ()
    return staged(
        TELL[state.phase](now),
        ((ratings_grid(data, user, in_hand(now)),), (features(now), *ranking)),
        lambda: inside(now),
        figures(data, state.catalogue.fitted),
        describer(data),
    )


def user_of(now: Now) -> int:
    return chosen_user(now.data, now.params.user)


def in_hand(now: Now) -> Ints:
    """The items that this step is about."""
    state = now.state
    if state.phase == "rank":
        return state.items[: int(state.profile.any())]
    return state.items[-1:] if state.phase == "compare" else state.items


def contributions(now: Now, item: int) -> Floats:
    """Each feature's part of the item's cosine."""
    return np.asarray(unit(now.state.profile) * now.state.catalogue.features[item])


def reasons(now: Now, item: int) -> list[int]:
    """The item's features, those that count most for or against it first."""
    has = np.flatnonzero(now.state.catalogue.features[item])
    return list(has[np.argsort(-np.abs(contributions(now, item)[has]), kind="stable")])


def features(now: Now) -> Grid:
    data, state, shop = now.data, now.state, now.state.catalogue
    items = busiest(data.item, len(data.items), MOST_ITEMS, in_hand(now))
    has = shop.features[items] > 0
    telling = has.sum(axis=0) + MOST_ITEMS * has[np.isin(items, in_hand(now))].any(axis=0)
    shown = np.sort(np.argsort(-telling, kind="stable")[:MOST_FEATURES])
    has, profile = has[:, shown], state.profile[shown]
    reach = np.abs(profile).max() or 1
    rounded = profile.round(1 - int(np.floor(np.log10(reach))))
    touched = has & np.isin(items, in_hand(now))[:, None]

    def text(row: int, feature: int) -> str:
        return "✓" * int(has[row, feature]) if row < len(items) else number(rounded[feature], 2)

    whole = len(items) == len(data.items) and len(shown) == len(shop.names)
    return Grid(
        "features",
        "Features, and the profile" + ("" if whole else " (in part)"),
        np.vstack([0.25 * has, profile / reach]),
        text,
        (*(item_name(data, item) for item in items), "Profile"),
        tuple(brief(shop.names[n], 10) for n in shown),
        touched=np.vstack([touched, touched.any(axis=0)]),
        row_ids=(*(item_id(data, item) for item in items), user_of(now)),
    )


def picks(now: Now) -> Table:
    data, state, names = now.data, now.state, now.state.catalogue.names
    assert state.cosines is not None
    order = np.argsort(-state.cosines, kind="stable")[:MOST_PICKS]
    items = state.items[order].tolist()

    def why(item: int) -> str:
        parts = contributions(now, item)
        signed = (
            ("+" if parts[n] > 0 else "−") + brief(names[n], 9)
            for n in reasons(now, item)
            if parts[n]
        )
        return " ".join(list(signed)[:2]) or "no evidence"

    return Table(
        "picks",
        f"For {user_name(data, user_of(now))}",
        ("Item", "Cosine", "Why"),
        tuple(
            (item_name(data, i), fixed(c), why(i))
            for i, c in zip(items, state.cosines[order], strict=True)
        ),
        ids=tuple(item_id(data, item) for item in items),
        chosen=next((items.index(item) for item in in_hand(now)), None),
    )


def inside(now: Now) -> tuple[Panel, ...]:
    state, names = now.state, now.state.catalogue.names

    def bars(values: Floats, shown: Any) -> tuple[Bar, ...]:
        return tuple(
            Bar(
                brief(names[n]),
                values[n],
                number(values[n], 2),
                "positive" if values[n] > 0 else "negative",
            )
            for n in shown
        )

    strongest = np.sort(np.argsort(-np.abs(state.profile), kind="stable")[:14])
    title = f"{user_name(now.data, user_of(now))}'s profile" + part(
        len(strongest), len(names), "features"
    )
    panels = [Bars("profile", title, bars(state.profile, strongest))]
    for item in in_hand(now) if state.cosines is not None else ():
        parts = bars(contributions(now, item), reasons(now, item)[:8])
        panels.append(Bars("parts", f"The parts of {item_name(now.data, item)}'s cosine", parts))
    return tuple(panels)


def tell_describe(now: Now) -> Told:
    shop = now.state.catalogue
    return (
        f"Each item is described by which of {count(len(shop.names), 'feature')} it has. "
        f"{user_name(now.data, user_of(now))}'s profile has a number for each, starting at 0. "
        "Click a name to choose someone else.",
        Formula(
            r"x_i = \frac{\text{features}_i}{\|\text{features}_i\|}",
            rf"x_1 = {column(shop.features[0])}",
        ),
    )


def tell_add(now: Now) -> Told:
    data, state, shop = now.data, now.state, now.state.catalogue
    rated, ratings = ratings_of(data, user_of(now))
    item, (low, mean, high) = state.items[-1], shop.scale
    rating = ratings[rated == item]
    (liking,), who = shop.liking(rating), user_name(data, user_of(now))
    how = f"{number(abs(liking), 2)} {'above' if liking >= 0 else 'below'} everyone's average"
    effect = f"{brief(', '.join(data.tags[item]), 36)} {'rise' if liking >= 0 else 'fall'}"
    effect = f"so in the profile {effect}{'s' * (len(data.tags[item]) == 1)}"
    others = len(state.items) - 1
    return (
        f"{who} gave {item_name(data, item)} {number(rating[0])}, "
        f"{how if high > low else 'which like every rating counts as a liking'}, "
        f"{effect if data.tags[item] else 'but it has no features to learn from'}."
        + (f" The same is done for {count(others, 'more rating')}." if others else ""),
        Formula(
            r"p \leftarrow p + (r_i - \bar r) \, x_i",
            rf"r_i - \bar r = {tex(rating[0])} - {term(mean)} = {tex(liking)}"
            if high > low
            else r"p + x_i",
        ),
    )


def verdict(now: Now, item: int) -> tuple[str, Formula]:
    """An item's cosine and the reasons for it."""
    state, parts = now.state, contributions(now, item)
    names, cosine = state.catalogue.names, parts.sum()
    why = ", ".join(
        f"{fixed(parts[n], '+')} for {brief(names[n], 14)}" for n in reasons(now, item)[:3]
    )
    size = float(np.linalg.norm(state.profile))
    numbers = rf"\frac{{{tex(cosine * size)}}}{{{tex(size)} \cdot 1}} = {tex(cosine, 2)}"
    return f"a cosine of {fixed(cosine)}: {why or 'it has no features'}", Formula(COSINE, numbers)


def tell_compare(now: Now) -> Told:
    (item,) = in_hand(now)
    said, formula = verdict(now, item)
    return f"{item_name(now.data, item)} is not rated yet. With the profile it has {said}.", formula


def tell_rank(now: Now) -> Told:
    data, state, who = now.data, now.state, user_name(now.data, user_of(now))
    if not len(state.items):
        return f"{who} has rated every item, so there is none left to recommend.", Formula(COSINE)
    if not state.profile.any():
        return (
            f"{who}'s profile is empty, so every item scores 0 and none can be recommended. "
            "Type a high or low rating into their row.",
            Formula(COSINE, "p = 0"),
        )
    best = state.items[0]
    said, formula = verdict(now, best)
    lead = "The top pick" if contributions(now, best).sum() > 0 else "The least bad pick"
    return f"{lead} for {who} is {item_name(data, best)}, with {said}.", formula


TELL = {"describe": tell_describe, "add": tell_add, "compare": tell_compare, "rank": tell_rank}


def learned(now: Now) -> dict[str, Any]:
    shop = now.state.catalogue
    return {
        "users": np.array(now.data.users, dtype=object),
        "feature_names": np.array(shop.names, dtype=object),
        "profiles": shop.profiles,
    }


ALGORITHM = Algorithm(
    id="content-recommender",
    tagline="Recommends items with the features of those that a user liked.",
    needs="ratings",
    params=Params,
    phases={
        "describe": Phase("Describe the items"),
        "add": Phase("Add to the profile"),
        "compare": Phase("Compare an item"),
        "rank": Phase("Rank the items"),
    },
    fit=fit,
    explain=explain,
    conclude=lambda now: (
        "Each user's profile is the sum of their own rated items: there is nothing to iterate."
    ),
    track=lambda state: {"curve": float(np.linalg.norm(state.profile))},
    curve_label="length of the profile",
    learned=learned,
    metrics=lambda now: errors_of(now.data, now.state.catalogue.fitted),
    example=Example(films(), speed=0.5),
    presets={
        "A comedy lover": Example(films(), {"user": 8}, speed=1),
        "A new user": Example(films(), {"user": 9}, speed=1),
    },
    objection=lambda data, params: objection(data),
    fitted=lambda state: state.catalogue.fitted,
    predict=lambda now, pairs: now.state.catalogue.guess(*now.data.positions(pairs)),
    carries_on=False,
)
