"""The slide that `export` and `explain` are about: a lesson's, or one made of `run`'s options."""

import argparse
from dataclasses import replace
from pathlib import Path

from mlviz.algorithms.program import Program
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.points import Points
from mlviz.document.document import Document
from mlviz.document.edits import with_usual_stage
from mlviz.document.setup import setup_of
from mlviz.document.slide import SlideState, View
from mlviz.training.run import END
from mlviz.training.spec import RunSpec
from mlviz.usercode import consent


def refuse_options(options: argparse.Namespace, names: tuple[str, ...], reason: str) -> None:
    for name in names:
        if getattr(options, name):
            raise ValueError(f"--{name.replace('_', '-')} does not apply to {reason}.")


def lesson_of(options: argparse.Namespace) -> Document:
    from mlviz.lessons.decode import read_lesson

    own = "features", "target", "keep", "gaps", "encoding", "standardize", "test_share"
    refuse_options(
        options, (*own, "seed", "set", "labels", "time_limit"), "a lesson, which has its own"
    )
    return read_lesson(Path(options.algorithm))


def slide_of_lesson(options: argparse.Namespace, number: int | None = None) -> SlideState:
    """Counted from 1, or else the one that the lesson was saved on."""
    lesson = lesson_of(options)
    if number is not None and not 1 <= number <= len(lesson.slides):
        raise ValueError(f"--slide must be from 1 to {len(lesson.slides)}, not {number}.")
    slide = lesson.slides[lesson.current if number is None else number - 1]
    allow_code(options, slide.state.setup.programs)
    return slide.state


def allow_code(options: argparse.Namespace, programs: list[Program]) -> None:
    for program in filter(consent.is_lacking, programs):
        if not options.run_code:
            raise ValueError(
                f"The lesson holds code ({program.name}), which has not been run. If you trust "
                "it, give --run-code; the window shows it first."
            )
        consent.give(program)


def slide_of_run(spec: RunSpec) -> SlideState:
    data, race, specs, focus = spec.data, spec.algorithm.race, [spec], 0
    if race:  # the others race at their usual rates, as in the window
        chosen = getattr(spec.params, race.setting)
        rates = race.suggest_rates(data) | {chosen: getattr(spec.params, race.rate)}
        racers = ({race.setting: racer, race.rate: rate} for racer, rate in rates.items())
        specs = [replace(spec, params=replace(spec.params, **own)) for own in racers]
        focus = list(rates).index(chosen)
    sourced = Drawing.of(Extract("", data, data.plane.axes)) if isinstance(data, Points) else data
    return SlideState(with_usual_stage(setup_of(tuple(specs), sourced, focus)), View(END))
