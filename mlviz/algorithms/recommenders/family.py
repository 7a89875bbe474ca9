"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.recommenders.content_explain import CONTENT_RECOMMENDER
from mlviz.algorithms.recommenders.factors_explain import MATRIX_FACTORIZATION

FAMILY = Family("Recommenders", (CONTENT_RECOMMENDER, MATRIX_FACTORIZATION))
