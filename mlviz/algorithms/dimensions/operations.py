"""What the formulas of PCA and the SVD need beyond the usual operations."""

import numpy as np

from mlviz.maths import Expr, det, sqrt
from mlviz.maths.expressions import Operation
from mlviz.maths.functions import called

SEPARATE = 1e-4  # of the larger eigenvalue; the quadratic formula loses a smaller one to rounding


def trace(matrix: Expr) -> Expr:
    return Operation(np.trace, called(r"\operatorname{tr}"), matrix, whole=True)


def characteristic_root(matrix: Expr, larger: bool) -> Expr:
    """An eigenvalue of a 2 x 2 matrix, by the quadratic formula."""
    root = sqrt(trace(matrix) ** 2 - 4 * det(matrix))
    return (trace(matrix) + root if larger else trace(matrix) - root) / 2
