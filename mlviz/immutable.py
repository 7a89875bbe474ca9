"""Immutable dataclasses that are quick to define and to make."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform, overload

T = TypeVar("T")


@overload
def immutable(cls: type[T], /) -> type[T]: ...
@overload
def immutable(*, eq: bool = True, kw_only: bool = False) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: Any = None, /, *, eq: bool = True, kw_only: bool = False) -> Any:
    """As `dataclass(frozen=True)`, but it is mypy that refuses an assignment.

    That compiles six methods for each class, which came to an eighth of the launch, and its
    `__init__` takes four times as long. What a `fit` or a user's program is given stays frozen.
    """
    if cls is None:
        return partial(immutable, eq=eq, kw_only=kw_only)
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one would be made from its signature
    dataclass(cls, eq=False, repr=False, kw_only=kw_only)
    cls.__repr__ = _describe
    if eq:
        key = attrgetter("__class__", *(each.name for each in fields(cls) if each.compare))
        cls.__eq__ = lambda a, b: key(a) == key(b) if type(a) is type(b) else NotImplemented
        cls.__hash__ = lambda self: hash(key(self))
    return cls


def _describe(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self))
    return f"{type(self).__qualname__}({', '.join(shown)})"
