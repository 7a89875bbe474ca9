"""`mlviz export`: a picture or a film of a slide or a run, or a whole lesson as a handout."""

import argparse
import sys
from pathlib import Path

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.commands.run import spec_of
from mlviz.commands.slides import allow_code, lesson_of, slide_of_lesson, slide_of_run
from mlviz.training.run import END
from mlviz.usercode.lookup import names_code

EXPORTS = (".png", ".svg", ".pdf", ".html", ".gif", ".mp4")


def main(options: argparse.Namespace) -> None:
    if options.o.suffix.lower() not in EXPORTS:
        raise ValueError(
            f"-o names a file that ends in {', '.join(EXPORTS)}, not {options.o.name}."
        )
    if (options.step or 0) < 0:
        raise ValueError(f"--step counts from 0, so it cannot be {options.step}.")
    is_lesson = options.data is None and not (
        options.algorithm in ALGORITHMS or names_code(options.algorithm)
    )
    if is_lesson and options.slide is None and options.o.suffix.lower() in (".pdf", ".html"):
        _handout(options)
        return
    if options.o.suffix.lower() == ".html":
        raise ValueError("A web page is of a whole lesson, so give a lesson and no --slide.")
    if options.data is None and not is_lesson:
        raise ValueError(f"To export {options.algorithm}, give --data.")
    if options.data is not None:
        if options.slide is not None:
            raise ValueError("--slide applies only to a lesson.")
        slide = slide_of_run(spec_of(options)[0])
    else:
        slide = slide_of_lesson(options, options.slide)
    from mlviz.views.files import headless

    step = None if options.step is None else min(options.step, END)
    headless.export(slide, options.o, step, options.panel, options.bare)


def _handout(options: argparse.Namespace) -> None:
    if options.step is not None or options.panel is not None or options.bare:
        raise ValueError(
            "--step, --panel and --bare are for one figure. For a PDF of one, give --slide."
        )
    lesson = lesson_of(options)
    if options.run_code:
        allow_code(options, lesson.programs)
    from mlviz.views.files.headless import Printed
    from mlviz.views.handouts.writing import write_handout

    name = Path(options.algorithm).stem
    if unrun := write_handout(lesson, options.o, name, True, Printed().report):
        print(f"mlviz: {unrun} If you trust it, give --run-code.", file=sys.stderr)
