"""Checks what a Python caller passes as X and y."""

import math
from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.arrays import Floats, Ints
from mlviz.data.corpus import Corpus
from mlviz.data.frames import cells_of, encoded, in_training_order, is_gap, names_of, text_features
from mlviz.data.points import Points
from mlviz.data.ratings import Ratings, Tags, read_tags


def _refuse_gaps(given: Any, name: str) -> None:
    """Those that turning it into an array would hide, or fail on."""
    if np.ma.is_masked(given):
        place = ", ".join(map(str, np.argwhere(given.mask)[0]))
        raise ValueError(f"{name} must have no gaps, but {name}[{place}] is masked.")
    if hasattr(given, "isna") and (gaps := np.argwhere(np.asarray(given.isna()))).size:
        place, value = ", ".join(map(str, gaps[0])), cells_of(given)[tuple(gaps[0])]
        raise ValueError(f"{name} must be finite and have no gaps, but {name}[{place}] is {value}.")


def as_matrix(X: Any, features: int | None = None) -> Floats:
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix, and mlviz needs a dense one: pass X.toarray().")
    _refuse_gaps(X, "X")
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
    _refuse_gaps(y, "y")
    if isinstance(y, np.ndarray) and y.dtype.kind in "iub" and y.shape == (rows,):
        return np.unique(y, return_inverse=True)
    given = np.asarray(y, dtype=object)
    if given.shape not in ((rows,), (rows, 1)):
        raise ValueError(
            f"y must have one label for each of X's {rows} rows, not shape {given.shape}."
        )
    values = given.ravel().tolist()
    for row, value in enumerate(values):
        if isinstance(value, list | np.ndarray):
            raise ValueError("The labels in y must be numbers or text.")
        if is_gap(value) or (isinstance(value, float | np.floating) and np.isinf(value)):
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
    _refuse_gaps(y, "y")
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
    features, labels = text_features(X), None
    matrix = as_matrix(encoded(X, features) if features else X)
    names = tuple(name for feature in features for name in feature.column_names) or names_of(X)
    if regression:
        points = Points.with_targets(matrix, as_targets([] if y is None else y, len(matrix)), names)
    elif y is None:
        points = Points.of(matrix, np.zeros(len(matrix), dtype=int), names)
    else:
        labels, classes = as_classes(y, len(matrix))
        points = Points.of(matrix, classes, names, tuple(map(str, labels)))
    return points.with_categories(features), labels


def as_rows_like(X: Any, points: Points, named: bool) -> Floats:
    """More rows, to predict for. `named` says that the points came with their columns' names."""
    features = points.given_features
    if named:
        X = in_training_order(X, tuple(feature.name for feature in features))
    return as_matrix(encoded(X, features) if points.categories else X, points.features.shape[1])


def _rows(X: Any, meant: str) -> list[Any]:
    if isinstance(X, str | bytes | Mapping) or not isinstance(X, Iterable):
        raise ValueError(f"X must be a list of {meant}, not {type(X).__name__}.")
    return list(X.to_numpy(dtype=object) if hasattr(X, "to_numpy") else X)


def as_texts(X: Any) -> tuple[str, ...]:
    texts = _rows(X, "strings")
    for row, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"X must be a list of strings, but X[{row}] is {text!r}.")
    return tuple(map(str, texts))


def as_corpus(X: Any, y: Any) -> tuple[Corpus, NDArray[Any] | None]:
    texts = as_texts(X)
    if y is None:
        return Corpus.of("Your documents", texts), None
    labels, classes = as_classes(y, len(texts))
    return Corpus("Your documents", texts, classes, tuple(map(str, labels))), labels


def _tuples(X: Any, meant: str, lengths: tuple[int, ...]) -> list[tuple[Any, ...]]:
    rows = []
    for n, row in enumerate(_rows(X, meant)):
        parts = tuple(row) if isinstance(row, tuple | list | np.ndarray) else ()
        parts = tuple(part.item() if isinstance(part, np.generic) else part for part in parts)
        named = all(isinstance(name, str | Real) and name == name for name in parts[:2])
        if len(parts) not in lengths or not named:
            raise ValueError(f"X must be a list of {meant}, but X[{n}] is {row!r}.")
        rows.append(parts)
    return rows


def as_pairs(X: Any) -> list[tuple[Any, ...]]:
    return _tuples(X, "(user, item) pairs", (2,))


def as_ratings(X: Any) -> Ratings:
    """A row may end in a fourth part: its item's features."""
    rows = _tuples(X, "(user, item, rating)", (3, 4))
    tags: dict[Hashable, Tags] = {}
    for n, (_, item, value, *features) in enumerate(rows):
        if not isinstance(value, Real) or not math.isfinite(value):
            raise ValueError(f"A rating must be a finite number, but X[{n}] has {value!r}.")
        given = features[0] if features else ""
        if not isinstance(given, Iterable):
            raise ValueError(f"An item's features are words, but X[{n}] has {given!r}.")
        text = given if isinstance(given, str) else ",".join(map(str, given))
        tags[item] = tags.get(item) or read_tags(text)
    return Ratings.of("Your ratings", ((u, i, float(value)) for u, i, value, *_ in rows), tags)
