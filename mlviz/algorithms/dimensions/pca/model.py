"""What PCA has found at a step, in the model's units."""

from typing import TypeAlias

import numpy as np

from mlviz.algorithms.dimensions.pca.params import Params
from mlviz.algorithms.moment import Moment
from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats
from mlviz.data.sample import Sample
from mlviz.scene.words import number, percent

Now: TypeAlias = Moment[Sample, Params]


def is_iterating(state: Variables) -> bool:
    """v is still on its way to an eigenvector."""
    return state.phase in ("initialise", "iterate")


def components(state: Variables) -> Floats:
    return np.asarray(state.V[: state.k])


def project(now: Now, X: Floats) -> Floats:
    return np.asarray((X - now.state.mu) @ components(now.state).T)


def kept_ratio(state: Variables) -> float:
    """Of the variance, on the components that have been found and are kept."""
    return float(state.lambdas[: state.k].sum() / state.total)


def current_variance(state: Variables) -> float:
    return max(float(state.variance), 0) if is_iterating(state) else 0


def explained_variance_ratio(state: Variables) -> float:
    """With the variance along v, while that is becoming a component that is kept."""
    current = current_variance(state) if len(state.V) < state.k else 0
    return kept_ratio(state) + float(current / state.total)


def kept_percent(state: Variables) -> str:
    """Nearly all is not rounded up to all."""
    ratio = kept_ratio(state)
    return f"{number(100 * ratio, 6)}%" if ratio > 0.999 else percent(ratio)
