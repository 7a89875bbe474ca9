"""What a child process is told, so that it can run a program on the data."""

import math
from typing import Any

from mlviz.algorithms.program import Program
from mlviz.data.sample import Sample
from mlviz.usercode.entries import parameters
from mlviz.usercode.parameters import argument, parameters_of, rows_for, targets_for
from mlviz.usercode.plan import QUERY, plan_of
from mlviz.usercode.wire import RETURNED, Encoder


def order_for(program: Program, params: Any, data: Sample, seed: int) -> dict[str, Any]:
    plan = plan_of(program)
    entry, function, own = plan.entry, plan.function, parameters_of(plan)
    names = list(parameters(entry.fit)) if entry and entry.fit else ["X", "y"]
    inputs = {names[0]: rows_for(params, data.X)}
    if entry and entry.supervised:
        inputs[names[1]] = targets_for(params, data)

    def arguments(constructing: bool) -> Any:
        chosen = (each for each in own if each.of_construction == constructing)
        return _encoded({each.name: argument(each, params, data, seed) for each in chosen})

    queries = (each.name for each in own if not each.setting and QUERY.match(each.name))
    return {
        "task": "run",
        "seconds": params.time_limit,
        "files": program.files,
        "folder": str(program.path.parent) if program.path else "",
        "seed": seed,
        "entry": program.entry,
        "style": entry.style if entry else "function",
        "stepping": plan.stepping,
        "lines": plan.lines,
        "function": function and (function.file, function.qualified_name),
        "inputs": _encoded(inputs),
        "arguments": arguments(False),
        "construction": arguments(True),
        "query": next(queries, ""),
        "predict": plan.predict,
        "whole": [RETURNED, *(plan.predict[2] if plan.predict else ())],
        "rows": len(data.X),
        "columns": math.prod(data.X.shape[1:]),
    }


def _encoded(values: dict[str, Any]) -> Any:
    return Encoder().encode(values, whole=True)
