"""Panels that show every pane's run at once: their scores, ROC curves and losses."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlviz.algorithms.settings import Choice, settings_of
from mlviz.arrays import Bounds, Floats
from mlviz.scene.marks import Dots, Lines, Mark, Role, curve
from mlviz.scene.panels import Panel, Plot
from mlviz.scene.series import outline_steps, shared_range
from mlviz.scene.words import capitalised
from mlviz.training.messages import Frame, Pane
from mlviz.training.naming import pane_names
from mlviz.training.score_panels import PART_NAMES, comparison_table
from mlviz.training.thresholds import area_under

MOST_DECADES = 8  # on a log scale


def score_panels_of(frame: Frame) -> tuple[Panel, ...]:
    """The focused pane's, and in a comparison the other panes' scores and ROC curves too."""
    panels = frame.picture.score_panels if frame.picture else ()
    if not (frame.request.comparing and panels):
        return panels
    names, focus = pane_names(frame.request.specs), frame.request.focus
    panels = tuple(
        _with_every_roc(panel, frame, names)
        if isinstance(panel, Plot) and panel.key == "roc"
        else panel
        for panel in panels
    )
    if frame.request.scoring.page == "threshold":
        return panels
    metrics = [pane.picture.metrics if pane.picture else {} for pane in frame.panes]
    return comparison_table(names, metrics, focus), *panels


def _roc_paths(pane: Pane) -> dict[str, Floats]:
    """By the prefix of the part, training or test."""
    panels = pane.picture.score_panels if pane.picture else ()
    marks = (m for p in panels if isinstance(p, Plot) and p.key == "roc" for m in p.marks)
    return {m.key: m.paths[0] for m in marks if isinstance(m, Lines) and m.key in PART_NAMES}


def _with_every_roc(plot: Plot, frame: Frame, names: tuple[str, ...]) -> Plot:
    """One curve for each pane: the test set's, if there is one."""
    paths, focus = list(map(_roc_paths, frame.panes)), frame.request.focus
    if not paths[focus]:
        return plot
    part = list(paths[focus])[-1]
    curves = (
        Lines(
            f"pane {n}",
            (found[part],),
            n,
            3.2 if n == focus else 2,
            legend=f"AUC {area_under(found[part]):.3f}: {name}",
        )
        for n, (name, found) in enumerate(zip(names, paths, strict=True))
        if part in found
    )
    chance = (mark for mark in plot.marks if mark.key == "chance")
    threshold = (mark for mark in plot.marks if isinstance(mark, Dots) and mark.key == part)
    title = f"ROC of each pane on the {'test' if part else 'training'} set"
    if missing := [name for name, found in zip(names, paths, strict=True) if part not in found]:
        title += f" (none for {', '.join(missing)})"
    return replace(plot, title=title, marks=(*chance, *curves, *threshold), height=230)


class _Series(NamedTuple):
    name: str
    quantity: str
    values: Floats
    role: Role
    width: float


def _series(frame: Frame) -> list[_Series]:
    request, progress, several = frame.request, frame.progress, len(frame.request.specs) > 1
    names, race = pane_names(request.specs), request.specs[0].algorithm.race
    if race:
        options = settings_of(request.specs[0].algorithm.params)[race.setting]
        assert isinstance(options, Choice)
        names = tuple(options.options[getattr(s.params, race.setting)] for s in request.specs)
    runs = zip(names, progress.quantities, progress.curves, strict=False)
    found = [
        _Series(*run, n if several else "accent", 3 if n == request.focus else 1.8)
        for n, run in enumerate(runs)
    ]
    if progress.pinned is not None:
        found.append(_Series("pinned run", progress.quantities[0], progress.pinned, -1, 2))
    return [each for each in found if len(each.values)]


def loss_plot(frame: Frame) -> Plot:
    """Every run's loss: solid up to the current step, and faint from there."""
    series, unit = _series(frame), "iteration" if frame.request.comparing else "step"
    if not series:
        return Plot("loss", "Loss", (), Bounds(0, 1, 0, 1), unit, "loss")
    quantities = list(dict.fromkeys(each.quantity for each in series))
    ranges = {q: shared_range([s.values for s in series if s.quantity == q]) for q in quantities}
    (low, high), mixed = ranges[quantities[0]], len(quantities) > 1
    log = not mixed and low > 0 and all(spec.loss.log for spec in frame.request.specs)
    title = f"{capitalised(quantities[0])} at each {unit}"
    if mixed:
        series = [_on_its_own_scale(each, *ranges[each.quantity]) for each in series]
        low, high, title = 0, 1, "Different losses on separate scales: compare only their shapes"
    elif log:
        series = [each._replace(values=np.log10(each.values)) for each in series]
        low, high = np.log10([max(low, high / 10**MOST_DECADES), high])
    last = max(len(each.values) - 1 for each in series)
    bounds = Bounds.around(np.array([[0, low], [max(last, 1), high]]), 0.04)
    marks: list[Mark] = [
        Lines("now", curve(np.full(2, frame.step), np.array(bounds[2:])), "muted", 1.2, True)
    ]
    for n, each in enumerate(series):
        leaves = each.values.min() < bounds.bottom or each.values.max() > bounds.top
        name = each.name + " (leaves the scale)" * bool(leaves)
        marks += _loss_marks(str(n), each, frame.step, name if len(series) > 1 or leaves else "")
    up = "each from its least to its most" if mixed else quantities[0] + " (log scale)" * log
    return Plot("loss", title, tuple(marks), bounds, unit, up, y_ticks=not mixed, log_y=log)


def _on_its_own_scale(series: _Series, low: float, high: float) -> _Series:
    name = f"{series.quantity}: {series.name}"
    return series._replace(name=name, values=(series.values - low) / (high - low or 1))


def _loss_marks(key: str, series: _Series, step: int, legend: str) -> list[Mark]:
    values, role, width = series.values, series.role, series.width
    here = len(values) - 1 if role == -1 else min(step, len(values) - 1)
    steps = np.union1d(outline_steps(values), [here])
    xy = np.column_stack([steps, values[steps]])
    return [
        Lines(f"to come {key}", (xy[steps >= here],), role, 1, opacity=0.45),
        Lines(f"so far {key}", (xy[steps <= here],), role, width, legend=legend),
        Dots(f"now {key}", xy[(steps == here) & (role != -1)], role, "ball", 9),
    ]
