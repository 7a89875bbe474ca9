"""Write the function: the student's is called on small inputs, and compared with a right one."""

import ast
import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from mlviz.document.exercise import Answer, WriteFunction
from mlviz.exercises.posed import Posed, Verdict
from mlviz.exercises.references import FUNCTIONS, Arguments, Function
from mlviz.usercode.calls import Outcome, outcomes_of
from mlviz.usercode.templates import starter

# Rows and features, smallest first. They differ, so that rows for columns cannot pass.
SIZES = (2, 1), (3, 2), (4, 2), (5, 2), (5, 3), (7, 2), (8, 3), (12, 2)
EACH = 4  # inputs of a size
ROWS_FOR_COLUMNS = "Rows for columns? Check each axis and each .T against the shapes."


@cache
def cases_of(name: str) -> list[Arguments]:
    rng, make = np.random.default_rng(0), FUNCTIONS[name].arguments

    def tries(n: int, d: int) -> Iterator[Arguments]:
        while True:
            yield from filter(None, [make(rng, n, d)])

    return [next(tries(n, d)) for n, d in SIZES for _ in range(EACH)]


def reference_source(name: str) -> str:
    """Without its annotations, as the starter is."""
    (node,) = ast.parse(inspect.getsource(FUNCTIONS[name].reference)).body
    assert isinstance(node, ast.FunctionDef)
    node.returns = None
    for argument in node.args.args:
        argument.annotation = None
    return ast.unparse(node)


def _agree(found: Any, expected: Any) -> bool:
    return np.shape(found) == np.shape(expected) and np.allclose(found, expected, 1e-6, 1e-6)


def _shown(value: Any) -> str:
    array = np.asarray(value, dtype=float)
    text = np.array2string(array, 200, separator=", ", threshold=40, formatter={"all": _figure})
    return " ".join(text.split())


def _figure(value: Any) -> str:
    return f"{value + 0:.4g}"


def _hint(function: Function, cases: list[Arguments], outcomes: list[Outcome], first: int) -> str:
    """A slip is named only if it accounts for every result."""
    right, (found, error) = function.reference, outcomes[first]

    def rows(arguments: Arguments) -> int:
        return len(next(iter(arguments.values())))

    slips: dict[str, Callable[..., Any]] = {
        "The sign is wrong.": lambda **a: -np.asarray(right(**a)),
        "That is a sum where a mean should be: a 1/n is missing.": lambda **a: rows(a) * right(**a),
        "The sign is wrong, and a 1/n is missing.": lambda **a: -rows(a) * right(**a),
        ROWS_FOR_COLUMNS: lambda **a: np.transpose(right(**a)),
        **function.slips,
    }
    for hint, slip in slips.items():
        pairs = zip(cases, outcomes, strict=False)
        if all(got.value is not None and _agree(got.value, slip(**case)) for case, got in pairs):
            return hint
    if found is None:
        return ROWS_FOR_COLUMNS * bool(re.search("shape|matmul|aligned|axis", error))
    if found.shape != (shape := np.shape(right(**cases[first]))):
        return f"It has shape {found.shape}, and should have {shape}. {ROWS_FOR_COLUMNS}"
    return "NaN comes from 0 / 0, or from the logarithm of 0." * bool(np.isnan(found).any())


def compare(name: str, source: str) -> Verdict:
    """The code must have been agreed to."""
    function, cases = FUNCTIONS[name], cases_of(name)
    outcomes = outcomes_of(replace(starter(name), source=source), name, cases)
    for n, (case, (found, error)) in enumerate(zip(cases, outcomes, strict=False)):
        if found is None or not _agree(found, function.reference(**case)):
            call = ", ".join(f"{key}={_shown(value)}" for key, value in case.items())
            yours = error if found is None else f"yours gives {_shown(found)}"
            right = _shown(function.reference(**case))
            hint = _hint(function, cases, outcomes, n)
            return Verdict(
                False, f"{name}({call}) should give {right}, but {yours}. {hint}".strip()
            )
    return Verdict(True, f"Right: it agrees with the reference on all {len(cases)} inputs.")


def pose_function(exercise: WriteFunction) -> Posed:
    if (name := exercise.function) not in FUNCTIONS:
        raise ValueError(f"There is no function called {name} to write.")

    def check(answer: Answer) -> Verdict:
        if answer.source in ("", starter(name).source):
            return Verdict(False, f"{name} has not been written yet.")
        return compare(name, answer.source)

    task = f"Write {name} in the Editor tab. Ctrl+Enter runs it on the data."
    return Posed(task, check, reference=reference_source(name))
