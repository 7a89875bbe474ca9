"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.neighbours.hnsw_explain import HNSW
from mlviz.algorithms.neighbours.knn_explain import KNN

FAMILY = Family("Neighbours", (KNN, HNSW))
