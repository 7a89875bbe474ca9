"""Calls the entry, whatever its style, and later its `predict` on a step's state."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from types import ModuleType
from typing import Any

import numpy as np

from mlviz.usercode.wire import RETURNED, decode

METHODS = ("predict", "transform")


def rebuilt(encoded: Any) -> Any:
    def as_object(_name: str, like: Any, pickled: bytes | None) -> Any:
        return like if pickled is None else pickle.loads(pickled)

    return deepcopy(decode(encoded, as_object, lambda shape: None))  # so that arrays are writable


class Call:
    def __init__(self, job: dict[str, Any], module: ModuleType) -> None:
        self._job, self._module = job, module
        self.inputs: dict[str, Any] = rebuilt(job["inputs"])
        self.target = getattr(module, job["entry"])
        self.model: Any = None

    def fit(self) -> Any:
        job = self._job
        if job["style"] == "function":
            return self.target(*self.inputs.values(), **rebuilt(job["arguments"]))
        if job["style"] == "class":
            self.model = self.target(**rebuilt(job["construction"]))
        else:
            self.model = self.target.set_params(**rebuilt(job["construction"]))
        result = self.model.fit(*self.inputs.values(), **rebuilt(job["arguments"]))
        return None if result is self.model else result

    def restored(self, variables: dict[str, Any]) -> Any:
        """The model as it was at a step."""
        if self._job["style"] == "function":
            return None
        kind = self.target if self._job["style"] == "class" else type(self.target)
        model = object.__new__(kind)
        fields = (name for name in variables if name.startswith("self."))
        vars(model).update({name.removeprefix("self."): variables[name] for name in fields})
        return model

    def predictor(self, model: Any, variables: dict[str, Any]) -> tuple[str, Any]:
        """The name of the way to predict and a function of rows, if that step has one."""
        job, returned = self._job, variables.get(RETURNED)
        for holder in (returned, model):
            for name in METHODS:
                if callable(method := getattr(holder, name, None)):
                    return name, method
        if callable(returned):
            return "predict", returned
        if job["query"]:
            arguments = rebuilt(job["arguments"])
            return "predict", lambda X: self.target(
                *self.inputs.values(), **(arguments | {job["query"]: X})
            )
        if not job["predict"]:
            return "", None
        name, rows, others = job["predict"]
        if all(other in variables for other in others):
            given = {other: variables[other] for other in others}
        elif len(others) == 1 and RETURNED in variables:
            given = {others[0]: returned}
        elif isinstance(returned, tuple) and len(returned) >= len(others):
            given = dict(zip(others, returned, strict=False))
        else:
            return "", None
        return "predict", lambda X: getattr(self._module, name)(**given, **{rows: X})


def predictions(predict: Callable[[Any], Any], X: Any) -> Any:
    """Some take all the rows, and some take one at a time. The error is that of the first way."""
    failure: Exception
    try:
        found = np.asarray(predict(X.copy()), dtype=float)
        if found.shape[:1] == (len(X),) or found.shape == (1, len(X)):
            return found
        failure = ValueError(f"predict gives shape {found.shape} for {len(X)} rows")
    except Exception as error:
        failure = error
    with suppress(Exception):
        by_row = np.array([np.squeeze(predict(row)) for row in X.copy()], dtype=float)
        if by_row.ndim == 1:
            return by_row
    raise failure
