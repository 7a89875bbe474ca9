"""Makes an algorithm of a resampling method and a model, so that it is stepped like any other."""

from dataclasses import replace
from importlib import import_module
from weakref import WeakValueDictionary

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.resampling.choice import NONE, Plan
from mlviz.training.scores import is_supervised
from mlviz.training.spec import RunSpec

# An algorithm is equal only to itself, so equal plans must give the same one while it is in use.
_made: WeakValueDictionary[object, AnyAlgorithm] = WeakValueDictionary()


def refusal(algorithm: AnyAlgorithm) -> str:
    """Why it cannot be resampled, or "" if it can."""
    if algorithm.program:
        return (
            "Resampling is not offered for your own code, which runs in a process of its own and "
            "keeps only one fitted model."
        )
    return "" if is_supervised(algorithm) else "Resampling needs a target to predict in every pane."


def resampled(spec: RunSpec, plan: Plan) -> RunSpec:
    """It keeps the model's id, data and settings."""
    if plan.resampling.method == NONE:
        return spec
    key = spec.algorithm, plan, spec.seed, spec.kind
    if (algorithm := _made.get(key)) is None:
        # Imported on first use, which keeps start-up short.
        method = import_module(
            f"{__package__}.{plan.resampling.method.replace('-', '_')}.algorithm"
        )
        algorithm = _made[key] = method.around(
            spec.algorithm, plan, spec.seed, spec.kind == "values"
        )
    return replace(spec, algorithm=algorithm)
