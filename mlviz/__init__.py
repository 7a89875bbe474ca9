"""Step through classical machine learning. `train` and `show` are public; the rest is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlviz.api import show, train

__all__ = ["show", "train"]


def __getattr__(name: str) -> object:
    """Imports late, so that the command can take over Ctrl+C before the slow imports."""
    if name not in __all__:
        raise AttributeError(f"module 'mlviz' has no attribute {name!r}")
    return getattr(import_module("mlviz.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
