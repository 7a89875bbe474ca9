"""A step's variables in brief, for the Variables view, the tips and `mlviz explain`."""

import math
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from mlviz.algorithms.variables import Unkept, Variables
from mlviz.debugger.recorder import Site
from mlviz.debugger.snapshots import has_changed
from mlviz.immutable import immutable
from mlviz.maths.working import plain_number
from mlviz.scene.words import count

RETURNED = "return value"
ABSENT = object()
MOST_PREVIEWED = 6  # entries along each axis
MOST_PARTS = 8
MOST_LISTED = 100  # numbers; a larger array is given by its shape
USUAL_MEANINGS = {
    "X": "the features, a row for each point",
    "y": "each point's target",
    "n": "the number of points",
    "iteration": "the number of iterations so far",
    "max_iter": "the limit on iterations",
    "tol": "the tolerance for convergence",
    "learning_rate": "the learning rate",
}
Number = int | float | np.number | np.bool_


@immutable(eq=False)
class Variable:
    name: str  # a field of an object is dotted, as in "self.m"
    meaning: str
    value: Any
    changed: bool
    parts: tuple["Variable", ...] = ()  # a few arrays, such as each layer's, as in "W[1]"

    @property
    def shape(self) -> str:
        if isinstance(self.value, np.ndarray | Unkept) and self.value.shape:
            return f"({', '.join(map(str, self.value.shape))}{',' * (len(self.value.shape) == 1)})"
        return count(len(self.value), "item") if _is_collection(self.value) else ""

    @property
    def preview(self) -> str:
        return preview(self.value)


def _is_collection(value: Any) -> bool:
    return isinstance(value, tuple | list | Set | dict) and not isinstance(value, Unkept)


def _fields(value: Any) -> dict[str, Any]:
    found = value._asdict() if hasattr(value, "_asdict") and not isinstance(value, Unkept) else {}
    if is_dataclass(value) and not isinstance(value, type) and getattr(value, "listed", True):
        found = {field.name: getattr(value, field.name) for field in fields(value)}
    return {name: field for name, field in found.items() if not name.startswith("_")}


def _is_data(value: Any) -> bool:
    return isinstance(value, np.ndarray | Number | str | Unkept | None) or _is_collection(value)


def variables_of(state: Variables, site: Site, meanings: Mapping[str, str]) -> tuple[Variable, ...]:
    """Those that the listed functions name, the innermost function's first."""
    names = dict.fromkeys(
        name for code, _ in site[::-1] for name in (*code.co_varnames, *code.co_cellvars)
    )
    return variables_named((*names, RETURNED), state, meanings)


def variables_named(
    names: Iterable[str], state: Variables, meanings: Mapping[str, str]
) -> tuple[Variable, ...]:
    values, earlier = vars(state), vars(state.before)
    found = (
        leaf
        for name in names
        if name in values and not name.startswith("_")
        for leaf in _leaves(name, values[name], earlier.get(name, ABSENT))
    )
    known = USUAL_MEANINGS | dict(meanings)
    return tuple(
        _variable(name, known.get(name) or known.get(name.partition(".")[2], ""), value, old)
        for name, value, old in found
    )


def _variable(name: str, meaning: str, value: Any, old: Any) -> Variable:
    items, earlier = _arrays_in(value), _arrays_in(old)
    parts = (_variable(f"{name}[{k}]", meaning, items[k], earlier.get(k, ABSENT)) for k in items)
    changed = has_changed(value, old)
    if changed and type(value) is type(old) is np.ndarray:
        changed = not np.array_equal(value, old)  # one that has become read-only is not shared
    return Variable(name, meaning, value, changed, tuple(parts))


def _arrays_in(value: Any) -> dict[Any, Any]:
    if not isinstance(value, dict | tuple) or len(value) > MOST_PARTS:
        return {}
    items = value if isinstance(value, dict) else dict(enumerate(value))
    return items if all(isinstance(item, np.ndarray) for item in items.values()) else {}


def one_by_one(variables: tuple[Variable, ...]) -> tuple[Variable, ...]:
    return tuple(part for variable in variables for part in variable.parts or (variable,))


def _leaves(name: str, value: Any, earlier: Any) -> Iterator[tuple[str, Any, Any]]:
    before = _fields(earlier)
    parts = [
        (f"{name}.{key}", part, before.get(key, ABSENT)) for key, part in _fields(value).items()
    ]
    for dotted, part, old in parts or [(name, value, earlier)]:
        if _is_data(part):
            yield dotted, part, old


def preview(value: Any) -> str:
    if isinstance(value, Unkept):
        return "…"
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if isinstance(value, bool | np.bool_ | str | None):
        return repr(value.item() if isinstance(value, np.generic) else value)
    if isinstance(value, Number):
        return plain_number(float(value))
    if isinstance(value, dict):
        pairs = (f"{preview(key)}: {preview(value[key])}" for key in [*value][:MOST_PREVIEWED])
        return f"{{{', '.join(pairs)}{', …' * (len(value) > MOST_PREVIEWED)}}}"
    if not (isinstance(value, np.ndarray) or _is_collection(value)):
        return type(value).__name__
    items = (sorted(value, key=str) if isinstance(value, Set) else value)[:MOST_PREVIEWED]
    return f"[{', '.join(map(preview, items))}{', …' * (len(value) > MOST_PREVIEWED)}]"


def as_json(value: Any) -> Any:
    """JSON has no infinity, so that is null."""
    if isinstance(value, np.ndarray | Unkept) and math.prod(value.shape) > MOST_LISTED:
        return {"shape": list(value.shape)}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if _is_collection(value) and len(value) > MOST_LISTED:
        return {"shape": [len(value)]}
    if isinstance(value, dict):
        return {str(key): as_json(item) for key, item in value.items()}
    if _is_collection(value):
        return list(map(as_json, sorted(value, key=str) if isinstance(value, Set) else value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if _is_data(value) else type(value).__name__
