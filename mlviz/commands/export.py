"""`mlviz export`: a picture or a film of a lesson or a run."""

import argparse
from dataclasses import replace
from pathlib import Path

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.commands.run import spec_of
from mlviz.data.drawing import Drawing
from mlviz.data.points import Points
from mlviz.lessons.lesson import Slide
from mlviz.training.run import END, Edit

EXPORTS = (".png", ".svg", ".gif", ".mp4")


def main(options: argparse.Namespace) -> None:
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
    slide = lesson.slides[lesson.current]
    return slide.draft or slide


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
