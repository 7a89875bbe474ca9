"""What a variable stands for in the picture, going by its shape, and by its name among rivals."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mlviz.arrays import Floats

MOST_GROUPS = 20
MOST_ITEMS = 200_000  # of a list that is made into an array
NOTHING = "nothing"
# In each, an earlier name wins. Without one of them, only a shape that leaves no doubt is drawn.
NAMES = {
    "centroids": r"centroids?|cent(er|re)s|cluster_cent(er|re)s|means?|mus?|medoids|prototypes|C",
    "colours": r"labels?|assign\w*|clusters?(_?(ids?|labels|idx))?|gamma|resp\w*|z|idx|c|r",
    "boundary": r"w|weights?|theta|beta|coefs?|coefficients|params|slope|m|a|w_?1|theta_?1|b_?1",
    "sizes": r"(sample_)?weights?|w|D|alphas?|dist(ribution)?",
    "directions": r"components?|v|vec(tor)?s?|directions?|eig\w*vec\w*|u|w|pc\w*",
}
NAME_PATTERNS = {
    role: re.compile("|".join(f"({name})" for name in re.split(r"\|(?![^(]*\))", names)), re.I)
    for role, names in NAMES.items()
}
PASSING = re.compile(
    r"old|prev|last|init|grad|delta|^d[wb]$|diff|cov|sigma|sum|dist|tmp|temp|std|pred|cost|loss"
    r"|hist|error|score|acc"
)


class Option(NamedTuple):
    name: str
    value: Floats
    roles: tuple[str, ...]  # that its shape allows


def as_array(value: Any) -> Floats | None:
    """Lists of numbers count too, and so do dicts of them that are numbered."""
    if type(value) is np.ndarray:
        return value
    if isinstance(value, dict) and value and all(isinstance(key, int) for key in value):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, list | tuple) and not 0 < len(value) <= MOST_ITEMS:
        return None
    if isinstance(value, list | tuple | float):
        with suppress(ValueError, TypeError, OverflowError):
            array = np.array(value)
            return array if array.dtype.kind in "biuf" else None
    return None


def flattened(variables: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """With the parts of a dict such as {"w": w, "b": b}, and of a tuple such as (w, b)."""
    for name, value in variables.items():
        yield name, value
        if isinstance(value, dict) and len(value) <= 8:
            yield from ((f"{name}[{k!r}]", v) for k, v in value.items() if isinstance(k, str))
        elif isinstance(value, tuple) and len(value) <= 6 and as_array(value) is None:
            yield from ((f"{name}[{n}]", part) for n, part in enumerate(value))


@lru_cache(maxsize=1024)
def stem(name: str) -> str:
    """`self.coef_`, `params['coef']` and `new_coef` are all "coef"."""
    last = re.sub(r"^.*\['(.*)'\]$", r"\1", name).rpartition(".")[2].strip("_")
    return re.sub(r"^(new|best|final|cur(rent)?)_|_(new|best|final|hat)$", "", last)


def allowed_roles(value: Floats, n: int, d: int, groups: int) -> tuple[str, ...]:
    """`groups` is the number of classes: 0 in regression, and -1 with no target."""
    shape, roles = value.squeeze().shape, []
    if value.ndim == 2 and value.shape[1] == d and len(value) <= MOST_GROUPS and groups:
        roles.append("centroids")
    if shape == (n,):
        roles += ["colours"] * _are_labels(value) + ["sizes"] * bool(value.dtype.kind == "f")
    elif len(shape) == 2 and n in shape and min(shape) <= MOST_GROUPS and _are_shares(value, n):
        roles.append("colours")
    one_score = groups in (0, 2) and value.size in (d, d + 1) and len(shape) <= 1
    each_class = groups >= 2 and sorted(shape) in (sorted([groups, d]), sorted([groups, d + 1]))
    if one_score or each_class:
        roles.append("boundary")
    if groups < 0 and d > 1 and d in shape and max(shape) == d:
        roles.append("directions")
    return tuple(roles)


def _are_labels(value: Floats) -> bool:
    whole = value.dtype.kind != "f" or bool((value == value.round()).all())
    return whole and bool(value.min() >= -1 and value.max() < MOST_GROUPS)


def _are_shares(value: Floats, n: int) -> bool:
    return bool(np.allclose(value.sum(axis=int(len(value) == n)), 1) and value.min() >= 0)


def options_of(variables: Mapping[str, Any], X: Floats, y: Floats, groups: int) -> list[Option]:
    """The data itself is no option."""
    (n, d), found = X.shape, []
    for name, value in flattened(variables):
        if type(value) is int and not value and NAME_PATTERNS["boundary"].fullmatch(stem(name)):
            value = 0.0  # a slope that starts as `m = 0`
        if (array := as_array(value)) is None or not array.size or array.ndim > 2:
            continue
        is_data = array.shape == X.shape and np.array_equal(array, X)
        is_data |= groups >= 0 and stem(name)[:1] in "yYt" and np.array_equal(array > 0, y > 0)
        if not is_data and (roles := allowed_roles(array, n, d, groups)):
            found.append(Option(name, array, roles))
    return found


def assign(
    options: list[Option], groups: int, chosen: Mapping[str, str], preferred: frozenset[str]
) -> dict[str, Option]:
    """One variable for each role. `chosen` are the user's corrections, by variable."""
    found: dict[str, Option] = {}
    if NOTHING in chosen.values():  # or what is returned would be drawn in its place
        options = [each for each in options if each.name in chosen or each.name[:6] != "return"]
    for role in NAMES:
        taken = {option.name for option in found.values()}
        suited = [each for each in options if role in each.roles and each.name not in taken]
        picked = [each for each in suited if chosen.get(each.name) == role]
        ranked = [
            (each.name not in preferred, rank, n)
            for n, each in enumerate(suited)
            if each.name not in chosen
            and (rank := _rank(each, role, groups, preferred)) is not None
        ]
        if picked or ranked:
            found[role] = picked[0] if picked else suited[min(ranked)[-1]]
    return found


def _rank(option: Option, role: str, groups: int, preferred: frozenset[str]) -> float | None:
    """Lower is likelier, and None is not drawn unless it is asked for."""
    word, value = stem(option.name), option.value
    match = NAME_PATTERNS[role].fullmatch(word)
    if role == "directions":
        lengths = np.linalg.norm(np.atleast_2d(value), axis=1), np.linalg.norm(value, axis=0)
        match = match if any(np.allclose(length, 1) for length in lengths) else None
    if (role == "colours" and groups >= 0) or (role == "sizes" and not value.min() >= 0):
        return None  # colours would hide the classes
    if match:
        return (match.lastindex or 0) + (word != option.name.rpartition(".")[2].strip("_")) / 2
    if any(NAME_PATTERNS[other].fullmatch(word) for other in option.roles):
        return None
    is_evident = {
        "centroids": groups < 0 and len(value) > 1 and not np.array_equal(value, value.T),
        "colours": value.dtype.kind in "iu",
        "boundary": option.name in preferred and value.dtype.kind == "f" and "." not in option.name,
        "sizes": bool(np.isclose(value.sum(), 1)),
    }
    return 100 if is_evident.get(role) and not PASSING.search(word.lower()) else None
