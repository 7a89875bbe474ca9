"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.bayes.discriminant_explain import DISCRIMINANT_ANALYSIS
from mlviz.algorithms.bayes.naive_explain import NAIVE_BAYES

FAMILY = Family("Bayes", (NAIVE_BAYES, DISCRIMINANT_ANALYSIS))
