"""The algorithms in this folder, in the order that the window lists them."""

from mlviz.algorithms.base import Family
from mlviz.algorithms.kernel.svm_explain import SVM

FAMILY = Family("Kernels", (SVM,))
