"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.descent.race_explain import OPTIMIZERS

FAMILY = Family("Optimization", (OPTIMIZERS,))
