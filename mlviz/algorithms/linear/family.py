"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.linear.logistic_explain import LOGISTIC_REGRESSION
from mlviz.algorithms.linear.regression_explain import LINEAR_REGRESSION

FAMILY = Family("Linear models", (LINEAR_REGRESSION, LOGISTIC_REGRESSION))
