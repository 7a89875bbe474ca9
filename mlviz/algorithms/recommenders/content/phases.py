"""What the content-based recommender says and works out at each kind of step."""

from collections.abc import Iterator

import numpy as np

from mlviz.algorithms.phase import Account, phase
from mlviz.algorithms.recommenders.board import item_name, user_name
from mlviz.algorithms.recommenders.common import errors_of
from mlviz.algorithms.recommenders.content.reading import Now, contributions, current_items, reasons
from mlviz.algorithms.recommenders.formulas import UserRatings, item_index
from mlviz.algorithms.staged import brief, fixed
from mlviz.arrays import Floats
from mlviz.maths import Formula, Index, Symbol, argmax, norm, total
from mlviz.scene.words import count, number

COSINE = r"\cos(p, x_{<i>})"
MOST_DESCRIBED = 2  # items


def _labels(now: Now) -> list[str]:
    return [brief(name) for name in now.state.model.names]


def _item(now: Now, i: Index) -> Symbol:
    rows = now.code.X[i.numbers - 1]
    return Symbol("x", "the item's feature vector", rows, i, labels=_labels(now))


def _profile(now: Now) -> Symbol:
    return Symbol("p", "the user's profile", now.code.profile, labels=_labels(now))


def _mean(now: Now) -> Symbol:
    return Symbol(r"\mu", "the mean of all ratings", now.code.mu)


@phase("Build the feature vectors")
def describe(now: Now) -> Account:
    state, code = now.state, now.code
    yield (
        f"Each item is a vector that says which of {count(len(state.profile), 'feature')} it has. "
        f"{user_name(now.data, state.user)}'s profile has an entry for each, starting at 0. "
        "Click a name to choose someone else."
    )
    described = np.flatnonzero(state.features.any(axis=1))
    if now.row is not None and (picked := now.row - len(now.data.users)) in described:
        described = np.array([picked])
    i, labels = item_index(now.data, described[:MOST_DESCRIBED]), _labels(now)
    meaning = "1 for each feature that the item has"
    f = Symbol("f", meaning, code.features[i.numbers - 1], i, labels=labels)
    meaning = "feature vector, scaled to length 1"
    yield Formula("x", meaning, f / norm(f), code.X[i.numbers - 1], each=i, labels=labels)
    yield from UserRatings(now, state.user).mean(code.mu)


@phase("Update the user profile")
def add(now: Now) -> Account:
    data, state, code = now.data, now.state, now.code
    item, weight, others = state.items[-1], state.w[-1], len(state.items) - 1
    side = "above" if weight >= 0 else "below"
    how = f"which is {number(abs(weight), 2)} {side} the mean of all ratings"
    tags, moves = brief(", ".join(data.tags[item]), 30), "rise" if weight > 0 else "fall"
    effect = f"so the profile's entries for “{tags}” {moves}"
    if len(data.tags[item]) == 1:
        effect = f"so the profile's entry for “{tags}” {moves}s"
    if not weight:
        effect = "so the profile stays as it is"
    yield (
        f"{user_name(data, state.user)} gave {item_name(data, item)} "
        f"a rating of {number(state.r[state.batch[-1]])}, "
        f"{'which like every rating has a weight of 1' if state.implicit else how}, "
        f"{effect if data.tags[item] else 'but it has no features to learn from'}."
        + (f" The same is done for {count(others, 'more rating')}." if others else "")
    )
    i, labels = item_index(data, state.items).only(slice(None), r"i \in B"), _labels(now)
    w = Symbol("w", "the item's weight", code.w, i)
    if not state.implicit:
        r = Symbol("r", "the user's rating of the item", code.r[state.batch], i)
        yield (w := Formula("w", "weight: the mean-centred rating", r - _mean(now), code.w, each=i))
    old = Symbol(r"p^{\text{old}}", "the profile before", code.before.profile, labels=labels)
    if others:
        meaning, new = "the user's profile, after the batch B", old + total(i, w * _item(now, i))
        yield Formula("p", meaning, new, code.profile, labels=labels)
    else:
        # The profile has no subscript i, so the one item's terms do not run over it.
        w = Symbol("w_{i}", w.meaning, w.value[0])
        x = Symbol("x_{i}", "the item's feature vector", code.X[item], labels=labels)
        yield Formula("p", "the user's profile", old + w * x, code.profile, labels=labels)
    yield Formula(r"\ell", now.loss_name, norm(_profile(now)), now.loss)


def _account_of(now: Now, item: int) -> str:
    parts, names = contributions(now, item), now.state.model.names
    why = (f"{fixed(parts[n], '+')} for “{brief(names[n], 12)}”" for n in reasons(now, item)[:3])
    return f"a cosine similarity of {fixed(parts.sum())}: {', '.join(why) or 'it has no features'}"


def _cosine(p: Symbol, x: Symbol, computed: object, tex: str = COSINE, of: str = "") -> Formula:
    if not (x.value.any() and p.value.any()):
        return Formula(tex, f"cosine similarity{of}, which is 0 for a zero vector", p @ x, computed)
    return Formula(tex, f"cosine similarity{of}", p @ x / (norm(p) * norm(x)), computed)


def _prediction(now: Now, cosine: Formula, predicted: Floats) -> Formula:
    state, mu = now.state, _mean(now)
    low, _, high = state.model.scale
    if cosine.value.item() >= 0:
        span = Symbol(r"r_{\max}", "the highest rating", high) - mu
    else:
        span = mu - Symbol(r"r_{\min}", "the lowest rating", low)
    meaning = "predicted rating: mlviz's own mapping of a cosine onto the rating scale"
    return Formula(r"\hat{r}", meaning, mu + cosine * span, predicted)


def _training_error(now: Now) -> Iterator[Formula]:
    """With the first of the user's predictions worked out."""
    model, own = now.state.model, UserRatings(now, now.state.user)
    users, i = np.array([own.user]), own.i.only([0])
    p = Symbol("p", "the user's profile", model.profiles[users], own.u, labels=_labels(now))
    tex = r"\cos(p_{<u>}, x_{<i>})"
    yield (cosine := _cosine(p, _item(now, i), None, tex, " of a rated item, for the RMSE"))
    yield _prediction(now, cosine, model.predict(users, own.items[:1])[None])
    yield from own.rmse(model.fitted, errors_of(now.data, model.fitted)["rmse"])


def _tie(now: Now) -> str:
    best, *rest = now.state.ranking
    tied = [item for item in rest if np.isclose(now.state.cosines[item], now.state.cosines[best])]
    if not tied:
        return ""
    others = item_name(now.data, tied[0]) if len(tied) == 1 else f"{len(tied):,} others"
    return f" It ties with {others}{', and is listed first' * bool(best < min(tied))}."


@phase("Compute a cosine similarity")
def compare(now: Now) -> Account:
    item = now.state.item
    yield (
        f"{item_name(now.data, item)} is not rated yet. With the profile it has "
        f"{_account_of(now, item)}."
    )
    i = item_index(now.data, [item])
    yield (cosine := _cosine(_profile(now), _item(now, i), now.code.cosine[None]))
    yield _prediction(
        now, cosine, now.state.model.predict(np.array([now.state.user]), i.numbers - 1)
    )


@phase("Rank the unrated items")
def rank(now: Now) -> Account:
    data, state, who = now.data, now.state, user_name(now.data, now.state.user)
    if not len(state.ranking):
        yield f"{who} has rated every item, so there is none left to recommend."
    elif not state.profile.any():
        yield (
            f"{who}'s profile is 0, so every item scores 0: the cold-start problem. Type a high or "
            "low rating into their row."
        )
    else:
        best = state.ranking[0]
        lead = "The top recommendation" if state.cosines[best] > 0 else "The least dissimilar item"
        yield f"{lead} for {who} is {item_name(data, best)}, with {_account_of(now, best)}." + _tie(
            now
        )
    for item in current_items(now):
        yield _cosine(_profile(now), _item(now, item_index(data, [item])), now.code.cosines[[item]])
        i = item_index(data, state.unrated)
        best = argmax(i, Symbol(COSINE, "cosine similarity", now.code.cosines[state.unrated], i))
        yield Formula("i^*", "the item to recommend", best, np.searchsorted(state.unrated, item))
    yield Formula(r"\ell", now.loss_name, norm(_profile(now)), now.loss)
    yield from _training_error(now)
