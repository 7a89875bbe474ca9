"""The two public functions."""

import os
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.registry import USUAL_CLASSIFIER, find
from mlviz.algorithms.settings import public_params
from mlviz.data.frames import names_of
from mlviz.data.inputs import as_corpus, as_matrix, as_points, as_ratings
from mlviz.data.kinds import Data
from mlviz.data.matrix import Matrix
from mlviz.data.objective import objective
from mlviz.training.result import Result
from mlviz.training.spec import checked_spec
from mlviz.usercode.lookup import algorithm_named

MOST_WHOLE_CLASSES = 10  # more whole numbers than this are values to predict, for own code


def train(
    algorithm: str,
    X: Any,
    y: Any = None,
    *,
    seed: int = 0,
    standardize: bool = False,
    **params: Any,
) -> Result:
    """Trains an algorithm to its end, with the same code that the window shows.

    Raises ValueError for an unknown name, a value out of range or a non-finite input.
    """
    chosen = find(algorithm)
    task = getattr(public_params(chosen.params, params), "task", None)
    data, labels = _read(chosen, X, y, task)
    return Result(checked_spec(chosen, data, params, seed, standardize), labels, bool(names_of(X)))


def show(X: Any = None, y: Any = None, algorithm: str | None = None) -> None:
    """Opens the window, on these points if there are any, and returns when it is closed.

    Raises RuntimeError where there is no display, and on any thread but the main one.
    """
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError("mlviz.show must be called on the main thread, as Qt requires.")
    if algorithm is None and X is not None and y is None:
        algorithm = "optimizers" if isinstance(X, str) else "k-means"
    chosen = algorithm_named(USUAL_CLASSIFIER if algorithm is None else algorithm)
    continuous = chosen.program and chosen.kind == "classes" and _is_continuous(y)
    data = None if X is None else _read(chosen, X, y, "regression" if continuous else None)[0]

    launch(chosen, data, embedded=True)


def launch(
    algorithm: AnyAlgorithm, data: Data | None, file: Path | None = None, embedded: bool = False
) -> None:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise RuntimeError(
            "There is no display to open the window on: DISPLAY and WAYLAND_DISPLAY are not set. "
            "`mlviz list`, `run`, `explain` and `export` work without one."
        )

    from mlviz.views.imports import plain_imports

    with plain_imports():
        from mlviz.views.application import open_window

    open_window(algorithm, data, file, embedded)


def _is_continuous(y: Any) -> bool:
    values = np.asarray(y)
    is_numeric = values.dtype.kind in "iuf"
    return is_numeric and bool((values % 1).any() or len(np.unique(values)) > MOST_WHOLE_CLASSES)


def _read(
    algorithm: AnyAlgorithm, X: Any, y: Any, task: str | None = None
) -> tuple[Data, NDArray[Any] | None]:
    if algorithm.kind == "objective":
        if not isinstance(X, str):
            raise ValueError(f"For {algorithm.id}, X is a surface's name or a formula in x and y.")
        return objective(X), None
    kind = algorithm.kind_with(task)
    if kind == "matrix":
        return Matrix("Your matrix", as_matrix(X)), None
    if kind == "ratings":
        return as_ratings(X), None
    if kind in ("texts", "labelled texts"):
        corpus, labels = as_corpus(X, y)
        if kind == "labelled texts" and labels is None and len(corpus):
            raise ValueError(f"{algorithm.id} needs y: a class for each text.")
        return corpus, labels
    if kind == "values" and y is None and len(as_points(X, None)[0]):
        raise ValueError(f"{algorithm.id} needs y: a number for each row of X.")
    points, labels = as_points(X, y, regression=kind == "values")
    if kind == "classes" and labels is None and len(points):
        raise ValueError(f"{algorithm.id} needs y: a class for each row of X.")
    return points, labels
