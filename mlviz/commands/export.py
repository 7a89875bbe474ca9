"""`mlviz export`: a picture or a film of a lesson or a run."""

import argparse

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.commands.run import spec_of
from mlviz.commands.slides import slide_of_lesson, slide_of_run
from mlviz.training.run import END
from mlviz.usercode.lookup import names_code

EXPORTS = (".png", ".svg", ".pdf", ".gif", ".mp4")


def main(options: argparse.Namespace) -> None:
    if options.o.suffix.lower() not in EXPORTS:
        raise ValueError(
            f"-o names a file that ends in {', '.join(EXPORTS)}, not {options.o.name}."
        )
    if (options.step or 0) < 0:
        raise ValueError(f"--step counts from 0, so it cannot be {options.step}.")
    if options.data is None and (options.algorithm in ALGORITHMS or names_code(options.algorithm)):
        raise ValueError(f"To export {options.algorithm}, give --data.")
    if options.data is not None:
        if options.slide is not None:
            raise ValueError("--slide applies only to a lesson.")
        slide = slide_of_run(spec_of(options)[0])
    elif options.slide is None and options.o.suffix.lower() == ".pdf":
        raise ValueError("To export a lesson's figure as a PDF, give --slide.")
    else:
        slide = slide_of_lesson(options, options.slide)
    from mlviz.views.files import headless

    step = None if options.step is None else min(options.step, END)
    headless.export(slide, options.o, step, options.panel, options.bare)
