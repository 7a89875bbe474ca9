"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.linear.logistic_explain import LOGISTIC_REGRESSION

FAMILY = Family("Linear models", (LOGISTIC_REGRESSION,))
