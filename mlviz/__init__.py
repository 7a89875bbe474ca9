"""Step through classical machine learning. `train` and `show` are public; the rest is internal."""

from mlviz.api import show, train

__all__ = ["show", "train"]
