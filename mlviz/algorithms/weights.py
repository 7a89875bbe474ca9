"""Reads a linear model from variables, wherever its code keeps the bias."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlviz.algorithms.roles import Option, as_array, flattened, stem
from mlviz.arrays import Floats

BIAS = re.compile(r"b|bias|intercept|(?-i:c)|b_?0|w_?0|theta_?0|beta_?0|offset", re.IGNORECASE)
MOST_FITTED = 200  # rows, to tell whether an array is the data rescaled


@dataclass(frozen=True, eq=False)
class Weights:
    """The scores are [X, 1] @ mapping @ values."""

    names: tuple[str, ...]
    values: Floats  # as the code has them, and then any separate bias; a column for each score
    mapping: Floats  # from a row and a 1 to what the values multiply

    def design(self, X: Floats) -> Floats:
        return np.asarray(X @ self.mapping[:-1] + self.mapping[-1])

    def scores(self, X: Floats) -> Floats:
        whole = self.mapping @ self.values
        return np.asarray(X @ whole[:-1] + whole[-1])


def mapping_to(variables: Mapping[str, Any], X: Floats, width: int) -> Floats | None:
    """How the code has rescaled the rows, or added a column of ones, if some variable shows it."""
    for name, value in variables.items():
        if not re.match(r"x|z$|a$|data|design|phi|features|inputs", stem(name), re.IGNORECASE):
            continue
        array = as_array(value)
        if array is None or array.shape != (len(X), width) or not np.isfinite(array).all():
            continue
        if width > X.shape[1] or not np.array_equal(array, X):
            given = np.column_stack([X[:MOST_FITTED], np.ones(min(len(X), MOST_FITTED))])
            if np.linalg.matrix_rank(given) < given.shape[1]:
                return None
            mapping: Floats = np.linalg.lstsq(given, array[:MOST_FITTED])[0]
            if np.allclose(given @ mapping, array[:MOST_FITTED]):
                return np.where(np.abs(mapping - mapping.round()) < 1e-11, mapping.round(), mapping)
    return None


def weights_of(
    option: Option, variables: Mapping[str, Any], X: Floats, classes: int, bias_last: bool = False
) -> Weights:
    """`bias_last` settles it where there is one weight too many, and no variable shows which."""
    d, values = X.shape[1], option.value.astype(float)
    if values.squeeze().ndim <= 1:
        values = values.reshape(-1, 1)
    elif values.shape[1] != classes or (len(values) == classes and stem(option.name) == "coef"):
        values = values.T  # scikit-learn's has a row for each class
    names, identity = [option.name], np.eye(d + 1)
    mapping = mapping_to(variables, X, len(values))
    if mapping is None:
        mapping = identity[:, :d] if len(values) == d else np.roll(identity, 1 - bias_last, axis=1)
    biases = [
        (name, bias)
        for name, value in flattened(variables)
        if BIAS.fullmatch(stem(name)) and name != option.name
        for bias in [np.array(float(value)) if isinstance(value, int) else as_array(value)]
        if bias is not None and bias.size == values.shape[1]
    ]
    if option.name.endswith("[0]") and isinstance(whole := variables.get(option.name[:-3]), tuple):
        second = as_array(float(whole[1]) if isinstance(whole[1], int) else whole[1])
        if second is not None and second.size == values.shape[1] and not biases:
            biases = [(f"{option.name[:-3]}[1]", second)]
    if biases and len(values) == d:
        name, bias = min(biases, key=lambda each: each[0][:4] != option.name[:4])
        names.append(name)
        values = np.vstack([values, bias.reshape(1, -1)])
        mapping = np.column_stack([mapping, identity[:, -1]])
    return Weights(tuple(names), values, mapping)
