"""`mlviz run`: reads the data, trains, and prints the result."""

import argparse
import json
import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from mlviz.algorithms.settings import make_params, public_params, read_value, unknown
from mlviz.commands.own_code import own_settings
from mlviz.commands.table_choice import take_completed
from mlviz.data.datasets import DATASETS, Real
from mlviz.data.kinds import Data, Kind
from mlviz.data.loading import extract_of, whole_dataset
from mlviz.data.objective import objective
from mlviz.data.points import Points
from mlviz.data.remarks import split_remark
from mlviz.data.sample import Sample
from mlviz.data.samples import samples
from mlviz.data.shapes import SHAPES, Shape
from mlviz.data.sheets import SHEETS
from mlviz.tables.choice import Choice, Taken
from mlviz.tables.columns import as_table
from mlviz.tables.sources import read_cells
from mlviz.tables.table import Table
from mlviz.tables.writing import as_text, sheet_rows
from mlviz.training.result import Result, warnings_of
from mlviz.training.spec import RunSpec, checked_spec
from mlviz.usercode.lookup import algorithm_named

NEGATIVE_ZERO = re.compile(r"-0\.(?![\de])")  # as NumPy prints what rounds to 0 from below


def main(options: argparse.Namespace) -> None:
    report = run(options)
    print(as_json(report) if options.json else _report_text(report))


def settings_of_options(options: argparse.Namespace) -> dict[str, Any]:
    return {name: read_value(text) for name, text in (_assignment("--set", s) for s in options.set)}


def spec_of(options: argparse.Namespace) -> tuple[RunSpec, Taken | None]:
    algorithm, values = algorithm_named(options.algorithm), settings_of_options(options)
    public_params(algorithm.params, values)
    table = None if algorithm.kind == "objective" else _table(options.data, options.encoding)
    values |= own_settings(algorithm, options, table)
    kind = algorithm.kind_with(getattr(make_params(algorithm.params, values), "task", None))
    data: Data
    if table is None:
        if options.features or options.target or options.keep:
            raise ValueError(
                "A surface has no columns, so --features, --target and --keep do not apply."
            )
        data, taken = objective(options.data), None
    else:
        taken = _take(options, kind, table)
        data = taken.data
        _print_notes(taken.notes)
    shared = options.seed, options.standardize, options.test_share
    spec = checked_spec(algorithm, data, values, *shared)
    sample = spec.prepared() if spec.test_share and not spec.objection() else None
    if isinstance(sample, Sample) and (note := split_remark(sample, kind == "classes")):
        print(f"mlviz: {note}", file=sys.stderr)
    return spec, taken


def run(options: argparse.Namespace) -> dict[str, Any]:
    spec, taken = spec_of(options)
    result = Result(spec, taken.labels if taken else None)
    _print_notes(warnings_of(result))
    about = {
        "algorithm": spec.algorithm.id,
        "rows": len(taken.data) if taken else 0,
        "skipped_rows": taken.skipped if taken else 0,
        "features": list(_feature_names(spec, taken) if taken else "xy"),
    }
    fields = ("ending", "message", "steps", "metrics", "model", "predictions")
    return about | {field: getattr(result, field) for field in fields}


def _feature_names(spec: RunSpec, taken: Taken) -> tuple[str, ...]:
    """Those that the model's values are numbered by."""
    native = getattr(spec.params, "categorical", None) == "native"
    if not (native and isinstance(spec.data, Points)):
        return taken.features
    features = spec.data.given_features
    if not spec.algorithm.has_baseline_levels:
        return tuple(feature.name for feature in features)
    columns = ([f"{f.name}={v}" for v in f.values[1:]] if f.values else [f.name] for f in features)
    return tuple(name for names in columns for name in names)


def _table(name: str, encoding: str | None) -> Table:
    if name in DATASETS:
        return Table.of(whole_dataset(name), DATASETS[name].target)
    if name in SHAPES:
        return Table.of(Shape(name).points())
    if name in samples():
        sample = samples()[name]
        return as_table(read_cells(as_text(sheet_rows(SHEETS[type(sample)](sample), {})), ","), 1)
    if not Path(name).exists():
        raise ValueError(unknown("file or dataset", name, [*DATASETS, *SHAPES, *samples()]))
    return as_table(read_cells(Path(name), encoding=encoding), title=Path(name).stem)


def _take(options: argparse.Namespace, kind: Kind, table: Table) -> Taken:
    features = tuple(map(table.find, options.features.split(","))) if options.features else ()
    target = table.find(options.target) if options.target else None
    conditions = (_assignment("--keep", condition) for condition in options.keep)
    keep = tuple((table.find(column), tuple(values.split(","))) for column, values in conditions)
    given = Choice(kind, features, target, keep, fill_gaps=options.gaps == "fill")
    try:
        taken = take_completed(table, given, Path(options.data).name)
    except ValueError:
        _print_notes(table.notes)  # how the file was read may be the cause
        raise
    if options.command == "export" and options.data in DATASETS and isinstance(taken.data, Points):
        whole = whole_dataset(options.data)
        if taken.data.column_names == whole.column_names:  # so it is seen as in the window
            plane = extract_of(Real(options.data)).plane()
            taken = replace(
                taken, data=replace(taken.data, plane=plane, image_shape=whole.image_shape)
            )
    return taken


def _print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"mlviz: {note}", file=sys.stderr)


def _assignment(flag: str, text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"{flag} takes NAME=VALUE, not {text!r}.")
    return name.strip(), value.strip()


def as_json(report: dict[str, Any]) -> str:
    return json.dumps(report, allow_nan=False, default=lambda array: array.tolist())


def _report_text(report: dict[str, Any]) -> str:
    lines = [report["message"], f"steps: {report['steps']}"]
    lines += [f"{name}: {value:.6g}" for name, value in report["metrics"].items()]
    with np.printoptions(precision=4, suppress=True, threshold=24):
        for name, value in report["model"].items():
            array = np.asarray(value)
            text = np.array2string(array, prefix=f"{name}: ")
            unsigned = NEGATIVE_ZERO.sub(" 0.", text) if array.dtype.kind == "f" else text
            lines.append(f"{name}: {unsigned.lstrip()}")
    return "\n".join(lines)
