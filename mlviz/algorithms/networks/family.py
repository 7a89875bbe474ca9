"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family

FAMILY = Family("Neural networks", ())
