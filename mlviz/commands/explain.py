"""`mlviz explain`: a run or a slide as a worked solution."""

import argparse
import re
from pathlib import Path
from typing import Any

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import public_params
from mlviz.commands.own_code import own_settings
from mlviz.commands.run import as_json, settings_of_options, spec_of
from mlviz.commands.slides import refuse_options, slide_of_lesson, slide_of_run
from mlviz.document.slide import SlideState
from mlviz.training.examples import data_of, example_for
from mlviz.training.lane import Lane
from mlviz.training.run import END, Run
from mlviz.training.solution import SolvedStep, solve
from mlviz.training.solution_text import Markdown, as_fields, paragraphs
from mlviz.training.spec import RunSpec, checked_spec
from mlviz.usercode.lookup import algorithm_named, names_code

USUAL_STEPS = 0, 200


def main(options: argparse.Namespace) -> None:
    name, labels, steps = options.algorithm, None, _steps(options.steps)
    if (
        options.data is None
        and not (name in ALGORITHMS or names_code(name))
        and (Path(name).suffix or Path(name).exists())
    ):
        slide = slide_of_lesson(options, options.slide)
        steps = steps or (_own_step(slide),) * 2
    elif options.slide is not None:
        raise ValueError("--slide applies only to a lesson.")
    elif options.data is None:
        slide = slide_of_run(_opening_example(options))
    else:
        spec, taken = spec_of(options)
        slide, labels = slide_of_run(spec), taken.labels if taken else None
    spec = slide.setup.spec
    row = slide.view.row if options.row is None else _row_id(spec, options.row)
    solved = solve(slide.journals, slide.setup.focus, *(steps or USUAL_STEPS), row, labels)
    if options.json:
        listed = list(solved)
        report = {"algorithm": spec.algorithm.id, "steps": list(map(as_fields, listed))}
        print(as_json(report | (_about_code(listed[-1]) if spec.algorithm.program else {})))
        return
    for paragraph in paragraphs(spec, solved, Markdown()):
        print(paragraph, end="\n\n")


def _about_code(step: SolvedStep) -> dict[str, Any]:
    history = step.now.state.history
    found = history.findings.values()
    warnings = [{"line": each.place and each.place[1], "text": each.text} for each in found]
    return {"drawn": history.drawn, "warnings": warnings}


def _steps(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not re.fullmatch(r"([0-9]{1,18}|end):([0-9]{1,18}|end)", text):
        raise ValueError(f"--steps takes A:B, where each is a step from 0 or 'end', not {text!r}.")
    first, last = (END if part == "end" else int(part) for part in text.split(":"))
    if first > last:
        raise ValueError(f"--steps {text} ends before it begins.")
    return first, last


def _own_step(slide: SlideState) -> int:
    """Compared runs are counted by iteration, and one of them may end before the slide's step."""
    compared = slide.setup.comparing
    lane = Lane(Run.replaying(slide.journals[slide.setup.focus]), compared)
    lane.reach(slide.view.step, lambda: False)
    return max(lane.step(slide.view.step), 0)


def _opening_example(options: argparse.Namespace) -> RunSpec:
    algorithm, values = algorithm_named(options.algorithm), settings_of_options(options)
    refuse_options(
        options, ("features", "target", "keep", "encoding"), "the opening example; give --data"
    )
    example = example_for(algorithm, getattr(public_params(algorithm.params, values), "task", None))
    (data, standardized), share = data_of(example), options.test_share or example.test_share
    settings = {**example.settings, **values, **own_settings(algorithm, options)}
    return checked_spec(
        algorithm, data, settings, options.seed, standardized or options.standardize, share
    )


def _row_id(spec: RunSpec, number: int) -> int:
    data = spec.prepared()
    if spec.kind == "objective":
        raise ValueError("A surface has no rows, so --row does not apply.")
    if not 1 <= number <= data.row_count:
        raise ValueError(f"--row must be from 1 to {data.row_count:,}, not {number}.")
    return data.worked_id(number - 1)
