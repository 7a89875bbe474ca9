"""Refers to a variable of the code, so that a symbol's value and its name cannot disagree."""

from collections.abc import Mapping
from typing import Any

import numpy as np


class Code:
    """`code.W[1]` is that variable's value together with the text "W[1]".

    An array or a slice as the subscript, and `.T`, select and arrange without changing the name.
    """

    def __init__(self, value: Any, text: str = "") -> None:
        self._value, self._text = value, text

    def __getattr__(self, name: str) -> "Code":
        if name.startswith("_"):
            raise AttributeError(name)
        plain = name == "T" or (name == "before" and not self._text)
        text = self._text if plain else f"{self._text}.{name}".lstrip(".")
        return Code(getattr(self._value, name), text)

    def __getitem__(self, key: Any) -> "Code":
        keys = tuple(map(value_of, key if isinstance(key, tuple) else (key,)))
        whole = all(isinstance(each, int | np.integer) for each in keys)
        text = f"{self._text}[{', '.join(map(str, keys))}]" if whole else self._text
        subscripted = self._value
        if not whole and not isinstance(subscripted, Mapping):
            subscripted = np.asarray(subscripted)
        return Code(subscripted[keys if len(keys) > 1 else keys[0]], text)


def value_of(thing: Any) -> Any:
    return thing._value if isinstance(thing, Code) else thing


def text_of(thing: Any) -> str:
    return thing._text if isinstance(thing, Code) else ""
