"""Checks what a Python caller passes as X and y."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.arrays import Floats, Ints
from mlviz.data.points import Points


def as_matrix(X: Any, features: int | None = None) -> Floats:
    try:
        if np.iscomplexobj(X):
            raise TypeError("it holds complex numbers")
        matrix = np.array(X, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"X must be rows of numbers, all of one length: {error}") from None
    if matrix.shape == (0,):
        return np.zeros((0, features or 2))
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise ValueError(
            "X must have a row for each point and a column for each feature, "
            f"not shape {matrix.shape}."
        )
    if features not in (None, matrix.shape[1]):
        raise ValueError(
            f"X has {matrix.shape[1]} columns, but the model was trained on {features}."
        )
    if not np.isfinite(matrix).all():
        row, column = np.argwhere(~np.isfinite(matrix))[0]
        raise ValueError(f"X must be finite, but X[{row}, {column}] is {matrix[row, column]}.")
    return matrix


def as_classes(y: Any, rows: int) -> tuple[NDArray[Any], Ints]:
    """The distinct labels as they were given, and each row's position among them."""
    given = np.asarray(y, dtype=object)
    if given.shape not in ((rows,), (rows, 1)):
        raise ValueError(
            f"y must have one label for each of X's {rows} rows, not shape {given.shape}."
        )
    values = given.ravel().tolist()
    for row, value in enumerate(values):
        if value is None or (isinstance(value, float | np.floating) and not np.isfinite(value)):
            raise ValueError(f"y must be finite and have no gaps, but y[{row}] is {value}.")
    try:
        distinct = sorted(set(values), key=lambda value: (isinstance(value, str), value))
    except TypeError:
        raise ValueError("The labels in y must be numbers or text.") from None
    position = {value: k for k, value in enumerate(distinct)}
    # NumPy would turn numbers into text if the two were mixed.
    mixed = len({isinstance(value, str) for value in distinct}) > 1
    labels = np.array(distinct, dtype=object if mixed else None)
    return labels, np.array([position[value] for value in values], dtype=int)


def as_targets(y: Any, rows: int) -> Floats:
    try:
        if np.iscomplexobj(y):
            raise TypeError("it holds complex numbers")
        targets = np.array(y, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"For regression, y must be numbers: {error}") from None
    if targets.shape not in ((rows,), (rows, 1)):
        raise ValueError(
            f"y must have one number for each of X's {rows} rows, not shape {targets.shape}."
        )
    targets = targets.ravel()
    if len(bad := np.flatnonzero(~np.isfinite(targets))):
        raise ValueError(f"y must be finite, but y[{bad[0]}] is {targets[bad[0]]}.")
    return targets


def as_points(X: Any, y: Any, regression: bool = False) -> tuple[Points, NDArray[Any] | None]:
    matrix = as_matrix(X)
    names = tuple(map(str, getattr(X, "columns", ())))
    if regression:
        targets = as_targets([] if y is None else y, len(matrix))
        return Points.with_targets(matrix, targets, names), None
    if y is None:
        return Points.of(matrix, np.zeros(len(matrix), dtype=int), names), None
    labels, classes = as_classes(y, len(matrix))
    return Points.of(matrix, classes, names, tuple(map(str, labels))), labels
