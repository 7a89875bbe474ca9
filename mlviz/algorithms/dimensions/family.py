"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.dimensions.pca_explain import PCA
from mlviz.algorithms.dimensions.svd_explain import SVD

FAMILY = Family("Fewer dimensions", (PCA, SVD))
