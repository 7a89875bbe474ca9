"""The options that apply only to the user's own code, as its settings."""

import argparse
from typing import Any

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.settings import settings_of
from mlviz.tables.table import Table
from mlviz.tables.targets import likely_classes


def own_settings(
    algorithm: AnyAlgorithm, options: argparse.Namespace, table: Table | None = None
) -> dict[str, Any]:
    if algorithm.program is None:
        if options.labels or options.time_limit is not None:
            raise ValueError("--labels and --time-limit apply only to your own code.")
        return {}
    found: dict[str, Any] = {}
    if options.time_limit is not None:
        limit = settings_of(algorithm.params)["time_limit"]
        found["time_limit"] = limit.check("--time-limit", options.time_limit)
    if algorithm.kind == "classes":
        found["given_labels"] = options.labels or "zero-one"
        if table is not None:
            regresses = _regresses(algorithm.params().task == "regression", table, options.target)
            found["task"] = "regression" if regresses else "classification"
    return found


def _regresses(looks_so: bool, table: Table, named: str | None) -> bool:
    """A few whole numbers could be either, and the code's own words then decide."""
    target = table.find(named) if named else table.target
    if target is None:
        return looks_so or likely_classes(table, ()) is None
    column = table.columns[target]
    return column.numbers is not None and (looks_so or not column.is_categorical)
