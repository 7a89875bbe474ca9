"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.dimensions.pca_explain import PCA

FAMILY = Family("Fewer dimensions", (PCA,))
