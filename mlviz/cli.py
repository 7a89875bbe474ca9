"""The `mlviz` command."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NoReturn

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.registry import ALGORITHMS, find
from mlviz.algorithms.settings import public_params, public_settings, read_value, unknown
from mlviz.api import show
from mlviz.data.datasets import DATASETS, load
from mlviz.data.objective import SURFACES, Objective, objective
from mlviz.data.points import Points
from mlviz.data.shapes import SHAPES, Shape
from mlviz.data.table import Table
from mlviz.training.result import Result
from mlviz.training.spec import checked_spec


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. See {self.prog} --help.")


def make_parser() -> Parser:
    parser = Parser(
        prog="mlviz", description="With no command, opens the window.", allow_abbrev=False
    )
    commands = parser.add_subparsers(dest="command")
    listing = commands.add_parser("list", help="list algorithms and datasets", allow_abbrev=False)
    run = commands.add_parser("run", help="train an algorithm, with no window", allow_abbrev=False)
    run.add_argument("algorithm")
    run.add_argument("--data", required=True, metavar="NAME", help="a dataset, surface or formula")
    run.add_argument("--features", metavar="A,B", help="columns, by name or position from 1")
    run.add_argument("--target", metavar="COLUMN", help="the column to predict")
    run.add_argument(
        "--keep", action="append", default=[], metavar="COLUMN=V1,V2", help="use only these rows"
    )
    run.add_argument("--standardize", action="store_true", help="scale features to deviation 1")
    run.add_argument(
        "--test-share", type=float, default=0.0, metavar="F", help="share of rows to hold out"
    )
    run.add_argument(
        "--seed", type=int, default=0, metavar="N", help="for the split and the training"
    )
    run.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter")
    for command in (listing, run):
        command.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = make_parser().parse_args(arguments)
        if options.command == "list":
            print(_as_json(catalogue()) if options.json else _catalogue_text())
        elif options.command == "run":
            report = run(options)
            print(_as_json(report) if options.json else _report_text(report))
        else:
            show()
    except (ValueError, RuntimeError) as error:
        print(f"mlviz: {error}", file=sys.stderr)
        return 2
    return 0


def catalogue() -> dict[str, Any]:
    kinds: dict[str, Any] = {"points": DATASETS | SHAPES, "surface": SURFACES}
    return {
        "algorithms": {id: _describe(algorithm) for id, algorithm in ALGORITHMS.items()},
        "datasets": {
            id: {"name": entry.title, "kind": kind}
            for kind, entries in kinds.items()
            for id, entry in entries.items()
        },
    }


def _describe(algorithm: AnyAlgorithm) -> dict[str, Any]:
    defaults = asdict(algorithm.params())
    parameters = {
        name: {"default": defaults[name], "accepts": setting.accepts(), "help": setting.help}
        for name, setting in public_settings(algorithm.params).items()
    }
    return {"name": algorithm.name, "summary": algorithm.tagline, "parameters": parameters}


def _catalogue_text() -> str:
    found, lines = catalogue(), ["Algorithms"]
    for id, algorithm in found["algorithms"].items():
        lines += ["", f"  {id}: {algorithm['summary']}"]
        for name, parameter in algorithm["parameters"].items():
            lines.append(f"    {name + '=' + str(parameter['default']):24} {parameter['accepts']}")
    lines += ["", "Datasets", ""]
    lines += [
        f"  {id:15} {entry['name']} ({entry['kind']})" for id, entry in found["datasets"].items()
    ]
    return "\n".join(lines)


def run(options: argparse.Namespace) -> dict[str, Any]:
    algorithm = find(options.algorithm)
    values = {
        name: read_value(text) for name, text in (_assignment("--set", s) for s in options.set)
    }
    needs = algorithm.needs_with(getattr(public_params(algorithm.params, values), "task", None))
    data: Points | Objective
    features: tuple[str, ...]
    if algorithm.needs == "objective":
        if options.features or options.target or options.keep:
            raise ValueError(
                "A surface has no columns, so --features, --target and --keep do not apply."
            )
        data, labels, rows, features = objective(options.data), None, 0, ("x", "y")
    else:
        table, columns = _choose_columns(options)
        data, labels = table.points(columns, needs == "values"), np.array(table.labels())
        rows, features = len(data), data.feature_names
    spec = checked_spec(
        algorithm, data, values, options.seed, options.standardize, options.test_share
    )
    result = Result(spec, labels)
    fields = ("ending", "message", "steps", "metrics", "model", "predictions")
    about = {"algorithm": algorithm.id, "rows": rows, "skipped_rows": 0, "features": list(features)}
    return about | {field: getattr(result, field) for field in fields}


def _choose_columns(options: argparse.Namespace) -> tuple[Table, list[int]]:
    if options.data in DATASETS:
        table = Table.of(load(options.data), DATASETS[options.data].target)
    elif options.data in SHAPES:
        table = Table.of(Shape(options.data).points())
    else:
        raise ValueError(unknown("dataset", options.data, [*DATASETS, *SHAPES]))
    if options.target:
        table = replace(table, target=table.find(options.target))
    for condition in options.keep:
        column, values = _assignment("--keep", condition)
        table = table.keeping(table.find(column), values.split(","))
    if not options.features:
        return table, table.numeric_features()
    return table, [table.find(column) for column in options.features.split(",")]


def _assignment(flag: str, text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"{flag} takes NAME=VALUE, not {text!r}.")
    return name.strip(), value.strip()


def _as_json(report: dict[str, Any]) -> str:
    return json.dumps(report, allow_nan=False, default=lambda array: array.tolist())


def _report_text(report: dict[str, Any]) -> str:
    lines = [report["message"], f"steps: {report['steps']}"]
    lines += [f"{name}: {value:.6g}" for name, value in report["metrics"].items()]
    with np.printoptions(precision=4, suppress=True, threshold=24):
        for name, value in report["model"].items():
            lines.append(f"{name}: {np.array2string(np.asarray(value), prefix=f'{name}: ')}")
    return "\n".join(lines)
