"""Keeps PySide out of Python's imports."""

import builtins
from collections.abc import Iterator
from contextlib import contextmanager

import PySide6.QtCore  # noqa: F401  (it installs the hook)


@contextmanager
def plain_imports() -> Iterator[None]:
    """PySide hooks every import to read the module's source, for a feature that is not used here.

    That slows start-up, and it pokes at half-imported modules, which can break pydantic's import.
    """
    hooked = builtins.__import__
    builtins.__import__ = getattr(builtins, "__orig_import__", hooked)
    try:
        yield
    finally:
        builtins.__import__ = hooked
