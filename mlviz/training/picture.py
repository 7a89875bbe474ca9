"""Explains one step and gets it ready to draw."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mlviz.algorithms.base import AnyMoment
from mlviz.arrays import Bools
from mlviz.data.sample import Sample
from mlviz.scene.panels import Deferred, Panel, Plot, Table
from mlviz.scene.words import number, percent
from mlviz.training.messages import Picture, Request
from mlviz.training.run import Run
from mlviz.training.sampling import Sampler, Viewport
from mlviz.training.scores import (
    Scores,
    classifies,
    is_supervised,
    own_metrics,
    predict_every_row,
    score,
)

HEADLINES: tuple[tuple[str, str, Callable[[float], str]], ...] = (
    ("accuracy", "Accuracy", percent),
    ("test_accuracy", "Held out", percent),
    ("r2", "R²", number),
    ("test_r2", "Held-out R²", number),
)


def make_picture(
    runs: list[Run],
    step: int,
    request: Request,
    sampler: Sampler,
    fine: bool,
    stop: Callable[[], bool],
) -> Picture:
    run = runs[request.focus]
    algorithm, now = run.spec.algorithm, run.moment(step)
    if len(runs) > 1:
        now = replace(now, rivals=tuple(rival.moment(step) for rival in runs if rival.last >= 0))
    now = replace(now, view=request.view.bounds, hovered=request.hovered)
    scene, scores = algorithm.explain(now), Scores({}, np.zeros(0))
    if is_supervised(algorithm):
        scores = score(now.data, predict_every_row(algorithm, now))

    def finished(panel: Panel) -> Panel:
        if isinstance(panel, Deferred) and fine:
            panel = panel.make()
        if isinstance(panel, Plot):
            view = Viewport(panel.bounds, 2 * panel.height, 2 * panel.height)
            return replace(
                panel, marks=tuple(sampler.sample(m, view, False, stop) for m in panel.marks)
            )
        return panel

    headlines = [
        (label, write(scores.metrics[name]))
        for name, label, write in HEADLINES
        if name in scores.metrics
    ]
    mistakes = np.zeros((0, 2))
    if classifies(algorithm, now.data):
        mistakes = now.data.points.xy[scores.predictions != now.data.points.y]
    return Picture(
        run.phase(step).title,
        scene,
        tuple(sampler.sample(mark, request.view, fine, stop) for mark in scene.marks),
        tuple(tuple(map(finished, column)) for column in scene.stage),
        tuple(map(finished, scene.panels())) if request.panels and not request.hurried else (),
        _score_panels(now, replace(scores, metrics=scores.metrics | own_metrics(algorithm, now)))
        if request.scores and not request.hurried
        else (),
        (*headlines, *scene.figures)[:3],
        mistakes,
        run.timeline.at_or_before(step).site,
        fine,
    )


def _score_panels(now: AnyMoment, scores: Scores) -> tuple[Panel, ...]:
    metrics, data = scores.metrics, now.data
    parts = {"": "Training" if isinstance(data, Sample) else ""}
    if isinstance(data, Sample) and data.held_out.any():
        parts["test_"] = "Held out"

    def cell(name: str) -> str:
        if name not in metrics:
            return "–"
        return percent(metrics[name]) if name.endswith("accuracy") else number(metrics[name], 4)

    rows = tuple(
        (name.replace("_", " ").capitalize(), *(cell(prefix + name) for prefix in parts))
        for name in metrics
        if not name.startswith("test_")
    )
    panels = [Table("metrics", "At this step", ("", *parts.values()), rows)]
    if "accuracy" in metrics:
        for prefix, part in parts.items():
            panels.append(_confusion(part, data, data.held_out == bool(prefix), scores))
    return tuple(panels)


def _confusion(part: str, data: Sample, rows: Bools, scores: Scores) -> Table:
    names, classes = data.points.class_names, np.unique(data.points.y).tolist()
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (data.points.y[rows], scores.predictions[rows]), 1)
    return Table(
        part,
        f"{part}: true class down, predicted across",
        ("", *(names[k] for k in classes)),
        tuple((names[k], *(f"{n:,}" for n in counts[k, classes])) for k in classes),
        tuple(classes),
    )
