"""`mlviz mark`: a folder of hand-ins to a table of marks."""

import argparse
import sys

from threadpoolctl import threadpool_limits

from mlviz.commands.slides import allow_code
from mlviz.document.exercise import WriteFunction
from mlviz.exercises.homework import exercises_in
from mlviz.exercises.marking import mark_folder, summary
from mlviz.lessons.decode import read_lesson
from mlviz.usercode.processes import POOL


def main(options: argparse.Namespace) -> None:
    lesson, fifths = read_lesson(options.lesson), {0}
    for _, slide in exercises_in(lesson).values():
        if not isinstance(slide.script.exercise, WriteFunction):
            allow_code(options, slide.captured.setup.programs)
        elif options.run_code:
            POOL.start_spare()
        else:
            print("mlviz: Students' code is marked only with --run-code.", file=sys.stderr)

    def report(share: float) -> None:
        if (fifth := int(5 * share)) not in fifths:
            fifths.add(fifth)
            print(f"mlviz: {share:.0%} done", file=sys.stderr)

    with threadpool_limits(1):
        marked = mark_folder(lesson, options.folder, options.o, options.run_code, report)
    print(f"mlviz: {summary(marked, options.o)}", file=sys.stderr)
