"""Describes an algorithm's parameters once, for the form, the validation and `mlviz list`."""

import json
import math
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, field
from difflib import get_close_matches
from functools import cache
from numbers import Real
from typing import Any, TypeVar, get_type_hints

import numpy as np

from mlviz.immutable import immutable

P = TypeVar("P")
Positions = tuple[tuple[float, ...], ...]


@immutable
class Setting:
    label: str  # without one it has no control, and is set by a click or drag in the picture
    help: str
    _: KW_ONLY
    main: bool = False  # shown without unfolding
    live: bool = False  # a playing run can carry on after it changes
    look: bool = False  # only the picture and the words read it, so a change trains nothing again
    # A change leaves the steps before this phase as they are; `fit` is given the last of them.
    redo_from: str = ""
    needs_categories: bool = False  # shown only while the data has some
    public: bool = True  # False keeps it to the window, out of Python and the command line
    # Shown only while each of these other settings has one of the given values.
    when: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)

    def accepts(self) -> str:
        raise NotImplementedError

    def tidy(self, value: Any) -> Any:
        """The value in its stored form. Raises ValueError or TypeError if it is not accepted."""
        raise NotImplementedError

    def check(self, name: str, value: Any) -> Any:
        try:
            return self.tidy(value)
        except (ValueError, TypeError, OverflowError):
            raise ValueError(f"{name} must be {self.accepts()}, not {value!r}.") from None

    def applies(self, params: Any) -> bool:
        return all(getattr(params, name) in values for name, values in self.when.items())


@immutable(kw_only=True)
class Number(Setting):
    slider: tuple[float, float]  # the telling range; any valid value can be typed
    log: bool = False
    whole: bool = False
    least: float | None = None  # by default, anything above 0
    most: float = 1e12
    words: tuple[str, ...] = ()
    none: str = ""  # what None means, if it is accepted

    def accepts(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        low = "above 0 and up" if self.least is None else f"from {self.least:g}"
        others = [*map(repr, self.words), *([f"None ({self.none})"] if self.none else [])]
        return ", or ".join([f"{kind} {low} to {self.most:g}", *others])

    def tidy(self, value: Any) -> float | str | None:
        if isinstance(value, str) and value in self.words:
            return value
        if self.none and (value is None or str(value).lower() in ("none", self.none)):
            return None
        if isinstance(value, bool) or not isinstance(value, Real):
            raise TypeError
        number = float(value)
        high_enough = number > 0 if self.least is None else number >= self.least
        if not (high_enough and number <= self.most) or (self.whole and number % 1):
            raise ValueError
        return math.floor(number) if self.whole else number


@immutable(kw_only=True)
class Choice(Setting):
    options: Mapping[str, str]  # value: label

    def accepts(self) -> str:
        return f"one of {', '.join(map(repr, self.options))}"

    def tidy(self, value: Any) -> Any:
        word = str(value).lower()
        if word not in self.options:
            raise ValueError
        return word


@immutable(kw_only=True)
class Starts(Choice):
    """A way to choose starting positions, or the positions themselves in the user's units."""

    count: str  # the setting that says how many there are

    def accepts(self) -> str:
        return f"{super().accepts()}, or a list of positions"

    def tidy(self, value: Any) -> str | Positions:
        if isinstance(value, str):
            return str(super().tidy(value))
        return tuple(map(tuple, _coordinates(value, dimensions=2)))


@immutable
class Place(Setting):
    """One position on the canvas, or None for the usual one."""

    def accepts(self) -> str:
        return "a pair of numbers"

    def tidy(self, value: Any) -> tuple[float, float] | None:
        if value is None:
            return None
        x, y = _coordinates(value, dimensions=1)
        return x, y


@immutable
class Flag(Setting):
    def accepts(self) -> str:
        return "True or False"

    def tidy(self, value: Any) -> bool:
        return bool(("false", "true").index(str(value).lower()))


@immutable(kw_only=True)
class Switches(Setting):
    """Any number of the options."""

    options: Mapping[str, str]  # value: label

    def accepts(self) -> str:
        return f"a list of any of {', '.join(map(repr, self.options))}"

    def tidy(self, value: Any) -> tuple[str, ...]:
        given = value.replace(",", " ").split() if isinstance(value, str) else list(value or ())
        if not set(given) <= set(self.options):
            raise ValueError
        return tuple(option for option in self.options if option in given)


@immutable(kw_only=True)
class Layers(Setting):
    """The number of units in each layer."""

    most_layers: int = 6
    most_units: int = 512

    def accepts(self) -> str:
        return f"up to {self.most_layers} whole numbers from 1 to {self.most_units}"

    def tidy(self, value: Any) -> tuple[int, ...]:
        size = Number("", "", slider=(1, 1), whole=True, least=1, most=self.most_units)
        sizes = [] if value is None else np.atleast_1d(np.asarray(value, dtype=object)).tolist()
        if len(sizes) > self.most_layers:
            raise ValueError
        return tuple(int(size.tidy(units) or 0) for units in sizes)


@immutable(kw_only=True)
class Text(Setting):
    longest: int = 500

    def accepts(self) -> str:
        return f"text of up to {self.longest} characters"

    def tidy(self, value: Any) -> str:
        if not isinstance(value, str) or len(value) > self.longest:
            raise ValueError
        return value


TASK = Choice(
    "Task",
    "Whether to predict a class or a number.",
    options={"classification": "Classification", "regression": "Regression"},
    main=True,
)


CATEGORICAL = Choice(
    "Categories",
    "Whether the method takes a category as one feature, or as a 0/1 column for each value.",
    options={"native": "Native", "one-hot": "One-hot"},
    main=True,
    needs_categories=True,
)


def _coordinates(value: Any, dimensions: int) -> Any:
    array = np.asarray(value, dtype=float)
    if array.ndim != dimensions or not array.size or not np.isfinite(array).all():
        raise ValueError
    return array.tolist()


@cache
def settings_of(params: Any) -> dict[str, Setting]:
    hints = get_type_hints(params, include_extras=True)
    return {name: hint.__metadata__[0] for name, hint in hints.items()}


def public_settings(params: Any) -> dict[str, Setting]:
    return {name: setting for name, setting in settings_of(params).items() if setting.public}


def public_params(params: Callable[..., P], values: Mapping[str, Any]) -> P:
    """From a caller's values, which may not name a setting that is the window's alone."""
    known = list(public_settings(params))
    for name in values:
        if name not in known:
            raise ValueError(unknown("parameter", name, known))
    return make_params(params, values)


def make_params(params: Callable[..., P], values: Mapping[str, Any]) -> P:
    """Raises ValueError for an unknown name or a value that is not accepted."""
    settings = settings_of(params)
    for name in values:
        if name not in settings:
            raise ValueError(unknown("parameter", name, list(settings)))
    return params(**{name: settings[name].check(name, value) for name, value in values.items()})


def unknown(kind: str, name: str, known: list[str]) -> str:
    close = get_close_matches(str(name), known, n=1)
    guess = f" Did you mean {close[0]!r}?" if close else ""
    return f"There is no {kind} {name!r}.{guess} Choose from: {', '.join(known)}."


def read_value(text: str) -> Any:
    """Typed text as a number, a list such as 1,2 or [[0,0],[1,1]], or else a word."""
    try:
        if "," in text:
            listed = json.loads(f"[{text.replace('(', '[').replace(')', ']')}]")
            return listed[0] if len(listed) == 1 else listed
        return int(text) if text.lstrip("+-").isdecimal() else float(text)
    except ValueError:
        return None if text.lower() in ("none", "null") else text
