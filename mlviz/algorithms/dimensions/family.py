"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.dimensions.pca_explain import PCA
from mlviz.algorithms.dimensions.svd_explain import SVD
from mlviz.algorithms.dimensions.tsne_explain import T_SNE

FAMILY = Family("Fewer dimensions", (PCA, SVD, T_SNE))
