"""An estimator's arguments as the installed scikit-learn takes them.

Algorithms use the spelling of 1.9. A difference is read from the class's own signature.
"""

from importlib import import_module
from inspect import signature
from typing import Any

from mlviz.algorithms.base import Estimator


def class_of(estimator: Estimator) -> Any:
    module, _, name = estimator.path.rpartition(".")
    return getattr(import_module(f"sklearn.{module}"), name)


def as_installed(estimator: Estimator) -> Estimator:
    arguments, taken = dict(estimator.arguments), signature(class_of(estimator)).parameters
    if estimator.path == "linear_model.LogisticRegression" and "alpha" in taken:  # from 1.10
        arguments = {"alpha": 1 / arguments.pop("C"), **arguments}
    return Estimator(estimator.path, arguments)
