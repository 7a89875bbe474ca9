"""The `mlviz` command."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm, Needs
from mlviz.algorithms.registry import ALGORITHMS, FIRST_SHOWN, find
from mlviz.algorithms.settings import public_params, public_settings, read_value, unknown
from mlviz.api import launch
from mlviz.data.datasets import DATASETS, Real, load
from mlviz.data.drawing import Drawing
from mlviz.data.objective import SURFACES, objective
from mlviz.data.points import Points
from mlviz.data.samples import samples
from mlviz.data.shapes import SHAPES, Shape
from mlviz.data.sheets import SHEETS
from mlviz.lessons.lesson import Slide
from mlviz.tables.cells import read_cells
from mlviz.tables.choice import Taken, take, usual_choice
from mlviz.tables.columns import as_table
from mlviz.tables.table import Table
from mlviz.tables.writing import as_text, sheet_rows
from mlviz.training.result import Result
from mlviz.training.run import END, Edit
from mlviz.training.spec import Data, RunSpec, checked_spec


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. See {self.prog} --help.")


COMMANDS = ("list", "run", "export")
EXPORTS = (".png", ".svg", ".gif", ".mp4")


def make_parser() -> Parser:
    parser = Parser(
        prog="mlviz",
        usage="mlviz [FILE]\n       mlviz {list,run,export} ...",
        description="With no command, opens the window, on a lesson or a table if one is given.",
        allow_abbrev=False,
    )
    add = partial(
        parser.add_subparsers(dest="command", prog="mlviz").add_parser, allow_abbrev=False
    )
    listing = add("list", help="list algorithms and datasets")
    run = add("run", help="train an algorithm, with no window")
    export = add("export", help="write a picture or a film, with no window")
    run.add_argument("algorithm")
    export.add_argument("algorithm", metavar="LESSON_OR_ALGORITHM")
    export.add_argument("-o", required=True, type=Path, metavar="FILE", help=", ".join(EXPORTS))
    export.add_argument("--step", type=int, metavar="N", help="the step to show, or to film up to")
    for command in (run, export):
        _add_run_options(command, data_required=command is run)
    for command in (listing, run):
        command.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def _add_run_options(command: argparse.ArgumentParser, data_required: bool) -> None:
    add = command.add_argument
    add(
        "--data",
        required=data_required,
        metavar="NAME_OR_FILE",
        help="a table, dataset, surface or formula",
    )
    add("--features", metavar="A,B", help="columns, by name or position from 1")
    add("--target", metavar="COLUMN", help="the column to predict")
    add("--keep", action="append", default=[], metavar="COLUMN=V1,V2", help="use only these rows")
    add("--standardize", action="store_true", help="scale features to deviation 1")
    add("--test-share", type=float, default=0.0, metavar="F", help="share of rows to hold out")
    add("--seed", type=int, default=0, metavar="N", help="for the split and the training")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if len(arguments) == 1 and arguments[0] not in COMMANDS and arguments[0][:1] != "-":
            if not Path(arguments[0]).is_file():
                raise ValueError(unknown("file or command", arguments[0], list(COMMANDS)))
            launch(FIRST_SHOWN, None, Path(arguments[0]))
            return 0
        options = make_parser().parse_args(arguments)
        if options.command == "list":
            print(_as_json(catalogue()) if options.json else _catalogue_text())
        elif options.command == "run":
            report = run(options)
            print(_as_json(report) if options.json else _report_text(report))
        elif options.command == "export":
            export(options)
        else:
            launch(FIRST_SHOWN, None)
    except (ValueError, RuntimeError) as error:
        print(f"mlviz: {error}", file=sys.stderr)
        return 2
    return 0


def export(options: argparse.Namespace) -> None:
    if options.o.suffix.lower() not in EXPORTS:
        raise ValueError(
            f"-o names a file that ends in {', '.join(EXPORTS)}, not {options.o.name}."
        )
    if (options.step or 0) < 0:
        raise ValueError(f"--step counts from 0, so it cannot be {options.step}.")
    slide = _slide_of_lesson(options) if options.data is None else _slide_of_run(options)
    from mlviz.views.files import headless

    headless.export(slide, options.o, None if options.step is None else min(options.step, END))


def _slide_of_lesson(options: argparse.Namespace) -> Slide:
    from mlviz.lessons.decode import read_lesson

    if options.algorithm in ALGORITHMS:
        raise ValueError(f"To export {options.algorithm}, give --data.")
    for name in ("features", "target", "keep", "standardize", "test_share", "seed", "set"):
        if getattr(options, name):
            raise ValueError(
                f"--{name.replace('_', '-')} does not apply to a lesson, which has its own."
            )
    lesson = read_lesson(Path(options.algorithm))
    return lesson.slides[lesson.current]


def _slide_of_run(options: argparse.Namespace) -> Slide:
    spec, _ = spec_of(options)
    data, race, specs, focus = spec.data, spec.algorithm.race, [spec], 0
    if race:  # the others race at their usual rates, as in the window
        chosen = getattr(spec.params, race.setting)
        rates = race.suggest_rates(data) | {chosen: getattr(spec.params, race.rate)}
        racers = ({race.setting: racer, race.rate: rate} for racer, rate in rates.items())
        specs = [replace(spec, params=replace(spec.params, **own)) for own in racers]
        focus = list(rates).index(chosen)
    shown = (
        replace(Drawing.given(data), standardize=spec.standardize)
        if isinstance(data, Points)
        else data
    )
    return Slide(shown, tuple((Edit(-1, each),) for each in specs), focus, END)


def catalogue() -> dict[str, Any]:
    kinds: dict[str, Any] = {"points": DATASETS | SHAPES, "surface": SURFACES}
    for name, sample in samples().items():
        kinds.setdefault(sample.kind, {})[name] = sample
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


def spec_of(options: argparse.Namespace) -> tuple[RunSpec, Taken | None]:
    algorithm = find(options.algorithm)
    values = {
        name: read_value(text) for name, text in (_assignment("--set", s) for s in options.set)
    }
    needs = algorithm.needs_with(getattr(public_params(algorithm.params, values), "task", None))
    data: Data
    if needs == "objective":
        if options.features or options.target or options.keep:
            raise ValueError(
                "A surface has no columns, so --features, --target and --keep do not apply."
            )
        data, taken = objective(options.data), None
    else:
        taken = _take(options, needs)
        data = taken.data
        for note in taken.notes:
            print(f"mlviz: {note}", file=sys.stderr)
    shared = options.seed, options.standardize, options.test_share
    return checked_spec(algorithm, data, values, *shared), taken


def run(options: argparse.Namespace) -> dict[str, Any]:
    spec, taken = spec_of(options)
    result = Result(spec, taken.labels if taken else None)
    about = {
        "algorithm": spec.algorithm.id,
        "rows": len(taken.data) if taken else 0,
        "skipped_rows": taken.skipped if taken else 0,
        "features": list(taken.features if taken else "xy"),
    }
    fields = ("ending", "message", "steps", "metrics", "model", "predictions")
    return about | {field: getattr(result, field) for field in fields}


def _table(name: str) -> Table:
    if name in DATASETS:
        return Table.of(load(name), DATASETS[name].target)
    if name in SHAPES:
        return Table.of(Shape(name).points())
    if name in samples():
        sample = samples()[name]
        return as_table(read_cells(as_text(sheet_rows(SHEETS[type(sample)](sample), {})), ","), 1)
    if not Path(name).exists():
        raise ValueError(unknown("file or dataset", name, [*DATASETS, *SHAPES, *samples()]))
    return as_table(read_cells(Path(name)))


def _take(options: argparse.Namespace, needs: Needs) -> Taken:
    table = _table(options.data)
    features = tuple(map(table.find, options.features.split(","))) if options.features else ()
    target = table.find(options.target) if options.target else None
    choice = usual_choice(table, needs, target, features)
    conditions = (_assignment("--keep", condition) for condition in options.keep)
    keep = tuple((table.find(column), tuple(values.split(","))) for column, values in conditions)
    taken = take(table, replace(choice, keep=keep), Path(options.data).name)
    if options.command == "export" and options.data in DATASETS and isinstance(taken.data, Points):
        whole = load(options.data)
        if taken.data.column_names == whole.column_names:  # so it is seen as in the window
            plane = Real(options.data).extract().plane()
            taken = replace(
                taken, data=replace(taken.data, plane=plane, image_shape=whole.image_shape)
            )
    if choice.target is None or options.target or table.target is not None:
        return taken
    guess = f"The target is taken to be {table.names[choice.target]!r}; --target chooses another."
    return replace(taken, notes=(*taken.notes, guess))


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
