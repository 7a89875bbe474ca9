"""Reads a DataFrame, or anything else with named `columns`, without importing pandas."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.arrays import Floats
from mlviz.data.features import Feature, in_a_row, one_hot


def names_of(X: Any) -> tuple[str, ...]:
    return tuple(map(str, getattr(X, "columns", ())))


def is_gap(value: Any) -> bool:
    """None, NaN, NaT, pandas' NA or NumPy's masked. None but the first is equal to itself."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


def cells_of(X: Any) -> NDArray[Any]:
    return np.asarray(X.to_numpy() if hasattr(X, "to_numpy") else X, dtype=object)


def text_features(X: Any) -> tuple[Feature, ...]:
    """Each column of a DataFrame that holds text, as a feature. Empty if all are numbers."""
    names = names_of(X)
    with suppress(TypeError, ValueError):
        np.asarray(X if names and not np.iscomplexobj(X) else (), dtype=float)
        return ()
    columns = zip(names, _without_gaps(cells_of(X), names).T, strict=True)
    found = in_a_row([(name, _values(column)) for name, column in columns])
    return found if any(feature.values for feature in found) else ()


def _values(column: NDArray[Any]) -> list[str]:
    with suppress(TypeError, ValueError):
        column.astype(float)
        return []
    return sorted(set(map(str, column))) if any(isinstance(v, str) for v in column) else []


def _without_gaps(cells: NDArray[Any], names: tuple[str, ...]) -> NDArray[Any]:
    for name, column in zip(names, cells.T, strict=True):
        if (row := next((n for n, value in enumerate(column) if is_gap(value)), None)) is not None:
            raise ValueError(f"X must have no gaps, but row {row} of {name!r} is {column[row]}.")
    return cells


def in_training_order(X: Any, names: tuple[str, ...]) -> Any:
    """Columns are matched by name. With no name in common, they are taken in order."""
    given = names_of(X)
    if given == names or set(given).isdisjoint(names):
        return X
    for name in names:
        if given.count(name) != 1:
            how_many = "more than one column" if name in given else "no column"
            raise ValueError(f"X has {how_many} {name!r}. The model was trained on {list(names)}.")
    return cells_of(X)[:, [given.index(name) for name in names]]


def encoded(X: Any, features: tuple[Feature, ...]) -> Floats:
    """Rows with a cell for each feature, as one-hot columns and numbers."""
    cells, names = cells_of(X), tuple(feature.name for feature in features)
    if cells.ndim != 2 or cells.shape[1] != len(features):
        raise ValueError(f"X must have the columns {list(names)}, not shape {cells.shape}.")
    columns = zip(features, _without_gaps(cells, names).T, strict=True)
    return one_hot(features, [_numbers(feature, column) for feature, column in columns])


def _numbers(feature: Feature, column: NDArray[Any]) -> Floats:
    if feature.values:
        positions = {value: feature.position_of(str(value)) for value in set(column)}
        return np.array([positions[value] for value in column], dtype=float)
    try:
        return column.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The column {feature.name!r} must hold numbers or text: {error}"
        ) from None
