"""The `mlviz` command."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from mlviz.signals import end_by, handling_stop, is_broken_pipe


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. See {self.prog} --help.")


COMMANDS = ("list", "run", "explain", "export", "mark")


def make_parser() -> Parser:
    parser = Parser(
        prog="mlviz",
        usage="mlviz [FILE]\n       mlviz {list,run,explain,export,mark} ...",
        description="With no command, opens the window, on any lesson, table or code given.",
        allow_abbrev=False,
    )
    add = partial(
        parser.add_subparsers(dest="command", prog="mlviz").add_parser, allow_abbrev=False
    )
    listing = add("list", help="list algorithms and datasets")
    run = add("run", help="train an algorithm, with no window")
    explain = add("explain", help="print a run as a worked solution, with no window")
    export = add("export", help="write a picture, a film or a handout, with no window")
    mark = add("mark", help="mark a folder of students' files against the teacher's lesson")
    mark.add_argument("lesson", type=Path, metavar="LESSON")
    mark.add_argument("folder", type=Path, metavar="FOLDER")
    mark.add_argument("-o", required=True, type=Path, metavar="MARKS.csv")
    mark.add_argument("--run-code", action="store_true", help="run the students' code")
    run.add_argument(
        "algorithm", help="an id, or your own FILE.py or FILE.ipynb, with :NAME if need be"
    )
    explain.add_argument("algorithm", metavar="LESSON_OR_ALGORITHM")
    explain.add_argument("--steps", metavar="A:B", help="both included; either may be 'end'")
    explain.add_argument("--row", type=int, metavar="N", help="the data row to work, from 1")
    export.add_argument("algorithm", metavar="LESSON_OR_ALGORITHM")
    export.add_argument(
        "-o", required=True, type=Path, metavar="FILE", help=".png, .svg, .pdf, .html, .gif or .mp4"
    )
    export.add_argument("--step", type=int, metavar="N", help="the step to show, or to film up to")
    export.add_argument("--panel", metavar="NAME", help="such as canvas, tree, roc or code")
    export.add_argument("--bare", action="store_true", help="leave out the sentence")
    for command in (explain, export):
        command.add_argument("--slide", type=int, metavar="N", help="a lesson's slide, from 1")
    for command in (run, explain, export):
        _add_run_options(command, data_required=command is run)
    for command in (listing, run, explain):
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
    add("--encoding", metavar="NAME", help="of a text file, such as cp1251 or shift_jis")
    add("--features", metavar="A,B", help="columns, by name or position from 1")
    add("--target", metavar="COLUMN", help="the column to predict")
    add("--keep", action="append", default=[], metavar="COLUMN=V1,V2", help="use only these rows")
    add("--gaps", choices=("skip", "fill"), help="skip a row with a gap (the default), or fill it")
    add("--standardize", action="store_true", help="scale features to deviation 1")
    add("--test-share", type=float, default=0.0, metavar="F", help="share of rows in the test set")
    add("--seed", type=int, default=0, metavar="N", help="for the split and the training")
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter")
    add("--labels", choices=("signed",), help="give your own code classes of -1 and +1")
    add("--time-limit", type=float, metavar="SECONDS", help="for your own code (default 30)")
    add("--run-code", action="store_true", help="run the code that a lesson holds")


def _open_window(name: str | None = None) -> None:
    gc.disable()  # collecting during the imports takes a tenth of the launch
    try:
        from mlviz.algorithms.registry import FOR_BEGINNERS, USUAL_CLASSIFIER, find
        from mlviz.algorithms.settings import unknown
        from mlviz.api import launch
        from mlviz.usercode.lookup import algorithm_named, names_code

        if name is None:
            launch(find(FOR_BEGINNERS), None)
        elif Path(name).is_file():
            launch(find(USUAL_CLASSIFIER), None, Path(name))
        elif names_code(name):
            launch(algorithm_named(name), None)
        else:
            raise ValueError(unknown("file or command", name, list(COMMANDS)))
    finally:
        gc.enable()


def _print_any_text() -> None:
    """Windows gives a pipe or a file a code page, which has no minus sign and few alphabets."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


@handling_stop(end_by)
def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    _print_any_text()
    try:
        if len(arguments) <= 1 and not any(a in COMMANDS or a[:1] == "-" for a in arguments):
            _open_window(*arguments)
            return 0
        options = make_parser().parse_args(arguments)
        if options.command:
            import_module(f"mlviz.commands.{options.command}").main(options)
            sys.stdout.flush()
        else:
            _open_window()
    except (ValueError, RuntimeError) as error:
        print(f"mlviz: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        if not is_broken_pipe(error):
            raise
        # The reader has had enough, as in `mlviz list | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
