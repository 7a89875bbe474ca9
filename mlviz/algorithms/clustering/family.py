"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.clustering.dbscan_explain import DBSCAN
from mlviz.algorithms.clustering.hierarchical_explain import HIERARCHICAL
from mlviz.algorithms.clustering.kmeans_explain import K_MEANS
from mlviz.algorithms.clustering.mixture_explain import GAUSSIAN_MIXTURE

FAMILY = Family("Clustering", (K_MEANS, GAUSSIAN_MIXTURE, DBSCAN, HIERARCHICAL))
