"""The edits of a setup. Each returns a new one, or raises ValueError with the cause."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.settings import Place, Setting, Starts, make_params, settings_of
from mlviz.arrays import Bounds, Floats
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.kinds import Data, SourcedData, kind_of, unlabelled
from mlviz.data.matrix import SamplePhoto
from mlviz.data.objective import Objective
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.document.layout import COMMON, TABLE_AND_MODEL, Layout
from mlviz.document.setup import NO_DRAWING, PaneSetup, Setup, usual_params, with_rates
from mlviz.resampling.choice import Resampling
from mlviz.training.messages import MOST_PANES
from mlviz.training.score_panels import PAGE_OF

FEW_ROWS = 8  # which are there to be worked by hand
USUAL_SHAPES = {"points": Shape("moons"), "values": Shape("sine", 60)}


def opening(algorithm: AnyAlgorithm, data: Data | None = None) -> Setup:
    """The algorithm on its own example, or on the caller's data."""
    pane = PaneSetup(algorithm)
    setup = Setup((pane,), _example_data(pane))
    if data is None:
        return setup
    return with_algorithm(
        setup, algorithm, Drawing.given(data) if isinstance(data, Points) else data
    )


def empty(algorithm: AnyAlgorithm) -> Setup:
    """A canvas with no points, and another that waits for a regression."""
    no_values = Points.with_targets(np.zeros((0, 1)), np.zeros(0))
    waiting = {"values": Drawing(USUAL_SHAPES["values"], no_values, False)}
    setup = with_algorithm(opening(algorithm), algorithm, NO_DRAWING)
    return replace(setup, other_data=waiting, test_shares={**setup.test_shares, "values": 0})


def with_algorithm(setup: Setup, algorithm: AnyAlgorithm, data: SourcedData | None = None) -> Setup:
    """It takes the task that suits the new data, or the data of the panes beside it."""
    pane = setup.focused
    if pane.preset and algorithm is not pane.algorithm and not (setup.own_data or setup.comparing):
        # The example's data is about to go, and its settings were made for that alone.
        pane = pane.with_params(usual_params(pane.algorithm))
    if algorithm.program:
        pane = replace(_with_code(pane, algorithm), algorithm=algorithm, put_by=None, preset="")
    else:
        pane = replace(pane, algorithm=algorithm, put_by=pane.own_code, preset="")
    if "task" in settings_of(algorithm.params) and (data is not None or setup.comparing):
        regression = kind_of(setup.sourced if data is None else data) == "values"
        task = "regression" if regression else "classification"
        pane = pane.with_params(replace(pane.params, task=task))
    setup = _with_lasting_panels(setup, _on_suitable_data(_with_pane(setup, pane)))
    if data is None:
        return _tuned_for_table(setup)
    if kind_of(data) != setup.data_kind:  # it waits for an algorithm that takes it
        return replace(setup, other_data={**setup.other_data, kind_of(data): data})
    setup = _forgetting(with_test_share(with_data(setup, data), 0), Place | Starts)
    return _tuned_for_table(setup)


def with_edited_code(setup: Setup, old: AnyAlgorithm, new: AnyAlgorithm) -> Setup:
    """In every pane that has it. The data stays, unless the code now takes another kind."""
    panes = (_with_code(pane, new) if pane.own_code is old else pane for pane in setup.panes)
    edited = replace(setup, panes=tuple(panes))
    if all(unlabelled(pane.kind) == setup.data_kind for pane in edited.panes):
        return edited
    alone = replace(edited, panes=(edited.focused,), pane=0)
    return _on_suitable_data(alone) if alone.data_kind != setup.data_kind else alone


def with_copy(setup: Setup, copy: AnyAlgorithm) -> Setup:
    """Of the built-in algorithm in focus, on the same data."""
    return with_algorithm(with_data(setup, setup.sourced), copy)


def _with_code(pane: PaneSetup, new: AnyAlgorithm) -> PaneSetup:
    """An edit of a file keeps the settings that were changed, as far as it still takes them."""
    old, changed, kept = pane.own_code, dict(pane.changed), {}
    params = changed.pop(old.id, None) if old else None
    same = old and old.program and new.program and old.program.entry == new.program.entry
    for name, setting in settings_of(new.params).items() if old and params and same else ():
        value = getattr(params, name, None)
        if old and (name == "task" or value != getattr(usual_params(old), name, None)):
            with suppress(ValueError):
                kept[name] = setting.check(name, value)
    where = "algorithm" if pane.algorithm.program else "put_by"
    return replace(pane, changed=changed, **{where: new}).with_params(new.params(**kept), new.id)  # type: ignore[arg-type]


def _tuned_for_table(setup: Setup) -> Setup:
    """A table that the user has brought is there to be read. Settings of theirs are kept."""
    pane, usual = setup.focused, usual_params(setup.algorithm)
    tuned, brought = pane.algorithm.for_tables, isinstance(setup.drawing.source, Extract)
    untouched = all(getattr(pane.params, name) == getattr(usual, name) for name in tuned)
    if not (tuned and brought and untouched and len(setup.points) > FEW_ROWS):
        return setup
    return _with_pane(setup, pane.with_params(replace(pane.params, **tuned)))


def with_preset(setup: Setup, title: str, data: SourcedData) -> Setup:
    """`data` is the example's, loaded. Its random start is part of it, so the seed goes back."""
    algorithm, preset = setup.algorithm, setup.algorithm.presets[title]
    if isinstance(data, Drawing) and preset.standardize is not None:
        data = replace(data, standardize=preset.standardize)
    pane = replace(setup.focused, preset=title)
    params = make_params(algorithm.params, preset.settings)
    setup = _on_suitable_data(_with_pane(setup, pane.with_params(params)))
    shares = {kind: share for kind, share in setup.test_shares.items() if kind != setup.data_kind}
    setup = _restaged(setup, replace(setup, sourced=data, test_shares=shares, own_rates={}, seed=0))
    if setup.own_data or setup.comparing:
        setup = with_test_share(setup, preset.test_share)
    return _without_misfits(setup)


def with_data(setup: Setup, data: SourcedData) -> Setup:
    """Of the kind in use. Starts that would mean nothing in it are forgotten."""
    before = setup.points
    changed = replace(setup, sourced=data, own_data=True)
    setup = _restaged(setup, with_test_share(changed, setup.test_share))
    if setup.points.categories and not before.categories:
        setup = replace(setup, panes=tuple(map(_taking_categories, setup.panes)))
    if isinstance(data, Objective):
        return _forgetting(replace(setup, own_rates={}), Place)
    if setup.points.column_names != before.column_names:
        setup = _forgetting(setup, Starts)
    return _forgetting(setup, Place) if setup.points.plane.names != before.plane.names else setup


def with_usual_stage(setup: Setup) -> Setup:
    """With no number to plot, the table and the model take the canvas's place, until there is."""
    plots, stage = setup.points.has_numbers, setup.layout.stage
    if stage != (TABLE_AND_MODEL if plots else Layout().stage):
        return setup
    return replace(setup, layout=Layout(Layout().stage if plots else TABLE_AND_MODEL))


def _restaged(before: Setup, setup: Setup) -> Setup:
    same = before.drawing.points.has_numbers == setup.drawing.points.has_numbers
    return setup if same else with_usual_stage(setup)


def _taking_categories(pane: PaneSetup) -> PaneSetup:
    for id, params in {**pane.changed, pane.algorithm.id: pane.params}.items():
        if hasattr(params, "categorical"):
            pane = pane.with_params(replace(params, categorical="native"), id)
    return pane


def with_points(setup: Setup, points: Points) -> Setup:
    return with_data(setup, replace(setup.drawing, points=points))


def with_test_share(setup: Setup, share: float) -> Setup:
    return replace(setup, test_shares={**setup.test_shares, setup.data_kind: share})


def with_new_split(setup: Setup, share: float) -> Setup:
    """Asking for another share splits every point at random, the drawn ones too."""
    if share != setup.test_share and (points := setup.points.unassigned()) is not setup.points:
        setup = with_points(setup, points)
    return with_test_share(setup, share)


def with_values(setup: Setup, changes: Mapping[str, Any]) -> Setup:
    algorithm, settings = setup.algorithm, settings_of(setup.algorithm.params)
    values = setup.values | {name: settings[name].check(name, v) for name, v in changes.items()}
    if race := algorithm.race:
        if race.rate in changes:
            setup = with_rates(setup, {values[race.setting]: values[race.rate]})
        values[race.rate] = getattr(setup.focused.params, race.rate)
    for name, setting in settings.items():
        if isinstance(setting, Starts) and not isinstance(values[name], str):
            fits = len(values[name][0]) == setup.points.X.shape[1]
            usual = getattr(algorithm.params, name)
            values[name] = _padded(setup, values[name], values[setting.count]) if fits else usual
    changed = _with_pane(setup, setup.focused.with_params(algorithm.params(**values)))
    if changed.data_kind == setup.data_kind:
        return changed
    return _with_lasting_panels(setup, _on_suitable_data(_forgetting(changed, Place)))


def with_placed(setup: Setup, name: str, xy: Floats) -> Setup:
    """A start from positions on the canvas. Any that are missing are made up."""
    single = isinstance(settings_of(setup.algorithm.params)[name], Place)
    return with_values(setup, {name: xy[0] if single else xy if len(xy) else _padded(setup, (), 1)})


def with_rate(setup: Setup, racer: str, value: Any) -> Setup:
    race = setup.algorithm.race
    assert race is not None
    setting = settings_of(setup.algorithm.params)[race.rate]
    return with_rates(setup, {racer: setting.check(race.rate, value)})


def with_resampling(setup: Setup, changes: Mapping[str, Any]) -> Setup:
    resampling = make_params(Resampling, asdict(setup.resampling) | dict(changes))
    return _with_lasting_panels(setup, replace(setup, resampling=resampling))


def with_another_pane(setup: Setup) -> Setup:
    """A copy of the pane in focus, to be changed."""
    if not setup.uses_points or len(setup.panes) >= MOST_PANES:
        return setup
    more = replace(setup, panes=(*setup.panes, setup.focused), pane=len(setup.panes))
    return with_test_share(more, setup.test_share)


def without_pane(setup: Setup) -> Setup:
    if not setup.comparing:
        return setup
    panes = setup.panes[: setup.pane] + setup.panes[setup.pane + 1 :]
    return replace(setup, panes=panes, pane=min(setup.pane, len(panes) - 1))


def _with_pane(setup: Setup, pane: PaneSetup) -> Setup:
    return replace(setup, panes=(*setup.panes[: setup.pane], pane, *setup.panes[setup.pane + 1 :]))


def _with_lasting_panels(before: Setup, setup: Setup) -> Setup:
    """An algorithm's own panels leave the stage with it. Scores stay while the task does."""
    layout, same_task = setup.layout, before.kind == setup.kind
    same_run = before.method == setup.method and (
        setup.is_resampled or before.algorithm is setup.algorithm
    )
    if not (same_task and same_run):
        scores = ("sweep",) if setup.is_resampled else ("sweep", *PAGE_OF)
        lasting = {*COMMON, *(scores if same_task else ())}
        for name in set(layout.names) - lasting:
            layout = layout.without(name)
    return replace(setup, layout=layout)


def _example_data(pane: PaneSetup) -> SourcedData:
    """The first of the algorithm's examples that suits its task and needs no loading."""
    kind, examples = unlabelled(pane.kind), pane.algorithm.examples
    at_hand = (e.data for e in examples if not isinstance(e.data, Real | SamplePhoto))
    data = next((data for data in at_hand if kind_of(data) == kind), None)
    data = USUAL_SHAPES[kind] if data is None else data
    return Drawing.of(data) if isinstance(data, Shape) else data


def _on_suitable_data(setup: Setup) -> Setup:
    """For the pane in focus. The user's data of the kind before is put by, to come back to."""
    kind, before, given = setup.data_kind, kind_of(setup.sourced), setup
    if kind != before:
        others = {**setup.other_data, **({before: setup.sourced} if setup.own_data else {})}
        own = others.pop(kind, None)
        sourced = _example_data(setup.focused) if own is None else own
        # Panes share their data, so the others close.
        setup = replace(setup, panes=(setup.focused,), pane=0, own_rates={}, other_data=others)
        setup = replace(setup, sourced=sourced, own_data=own is not None)
    elif not (setup.own_data or setup.comparing):
        setup = replace(setup, sourced=_example_data(setup.focused))
    if setup.pin and not setup.comparing and setup.pin.journal[-1].spec.data is not setup.data:
        setup = replace(setup, pin=None)
    return _without_misfits(_restaged(given, setup))


def _resetting(setup: Setup, stale: Callable[[AnyAlgorithm, Setting, Any], bool]) -> Setup:
    def reset(pane: PaneSetup) -> PaneSetup:
        for id, params in {**pane.changed, pane.algorithm.id: pane.params}.items():
            algorithm = pane.algorithm_with(id)
            usual = {
                name: getattr(algorithm.params, name)
                for name, setting in settings_of(algorithm.params).items()
                if stale(algorithm, setting, getattr(params, name))
            }
            pane = pane.with_params(replace(params, **usual), id) if usual else pane
        return pane

    return replace(setup, panes=tuple(map(reset, setup.panes)))


def _forgetting(setup: Setup, kind: Any) -> Setup:
    """Positions placed on other axes would mean nothing on these."""

    def stale(algorithm: AnyAlgorithm, setting: Setting, value: Any) -> bool:
        same_plane = (algorithm.kind == "objective") != setup.uses_points
        return same_plane and isinstance(setting, kind) and not isinstance(value, str)

    return _resetting(setup, stale)


def _without_misfits(setup: Setup) -> Setup:
    """Starts placed among points with other features, as in an earlier example."""
    in_use = [pane.algorithm for pane in setup.panes]

    def stale(algorithm: AnyAlgorithm, setting: Setting, value: Any) -> bool:
        placed = algorithm in in_use and isinstance(setting, Starts) and not isinstance(value, str)
        return placed and len(value[0]) != setup.points.X.shape[1]

    return _resetting(setup, stale)


def _padded(setup: Setup, positions: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    """Cut or filled to that many, the new ones on a ring round the data's middle."""
    points = setup.points
    bounds = Bounds.around(points.xy if len(points) else np.zeros((1, 2)))
    angles = 2.4 * np.arange(len(positions), count)  # the golden angle never repeats a place
    ring = bounds.centre + 0.2 * bounds.size * np.column_stack([np.cos(angles), np.sin(angles)])
    return (*positions[:count], *map(tuple, points.plane.lift(ring).tolist()))
