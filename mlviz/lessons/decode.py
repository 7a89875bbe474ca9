"""A document from its file. The file is only ever read as data."""

from collections.abc import Mapping
from dataclasses import replace
from importlib.resources.abc import Traversable
from typing import TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.program import Program
from mlviz.algorithms.registry import find
from mlviz.algorithms.settings import make_params
from mlviz.data.drawing import Drawing
from mlviz.data.kinds import Data, SourcedData, kind_of, unlabelled, without_source
from mlviz.data.points import Points
from mlviz.document.document import Document
from mlviz.document.edits import with_test_share
from mlviz.document.exercise import KINDS, Answer, Exercise, Homework
from mlviz.document.layout import Layout
from mlviz.document.setup import PaneSetup, Setup, Stroke, setup_of
from mlviz.document.slide import Script, Slide, SlideState, View
from mlviz.lessons import schema
from mlviz.lessons.decode_data import checked_bounds, data_of, require, undone
from mlviz.lessons.encode import VERSION
from mlviz.maths.blanks import Blank
from mlviz.resampling.choice import Resampling
from mlviz.resampling.sweep import Sweep, sweepable
from mlviz.scene.space import Camera
from mlviz.training.messages import MOST_PANES, Pin, Scoring
from mlviz.training.run import END, Edit, Journal
from mlviz.training.sampling import Viewport
from mlviz.training.spec import RunSpec, checked_spec
from mlviz.usercode.templates import starter

M = TypeVar("M", bound=BaseModel)
TURN = "turn"  # format 1 keeps the camera of the SVM's feature space as this setting


def read_lesson(file: Traversable) -> Document:
    """Raises ValueError with the cause."""
    try:
        return decode(file.read_bytes())
    except OSError as error:
        raise ValueError(f"Cannot read {file.name}: {error.strerror or error}.") from None
    except ValueError as error:
        raise ValueError(f"Cannot open {file.name}. {error}") from None


def validated(content: bytes, model: type[M]) -> M:
    content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        version = schema.Header.model_validate_json(content).version
        if version > VERSION:
            raise ValueError(
                f"It was saved by a newer mlviz, in format {version}, and this one reads up to "
                f"format {VERSION}. Update mlviz."
            )
        return model.model_validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " > ".join(
            str(part + 1 if isinstance(part, int) else part)[:30] for part in fault["loc"]
        )
        cause = fault["msg"][:200] + (f" (at {place})" if place else "")
        raise ValueError(f"It is damaged, or not a lesson: {cause}.") from None


def decode(content: bytes) -> Document:
    lesson = validated(content, schema.Lesson)
    stored, slides = StoredData(), []
    common = stored.by_kind(lesson.other_data)
    for number, slide in enumerate(lesson.slides, start=1):
        try:
            slides.append(_slide(slide, stored, common))
        except ValueError as error:
            raise ValueError(f"Slide {number} is damaged: {error}") from None
    has_slides = lesson.has_slides or slides != [Slide(slides[0].captured)]
    current = min(lesson.current, len(slides) - 1)
    ids = [slide.exercise.id for slide in lesson.slides if slide.exercise]
    require(len(set(ids)) == len(ids), "Two of its exercises have the same id.")
    homework = Homework(**dict(lesson.homework)) if lesson.homework else None
    return Document(tuple(slides), current, has_slides, lesson.title, lesson.summary, homework)


class StoredData:
    """The data read so far, for the slides that share it."""

    def __init__(self) -> None:
        self._numbered: dict[int | None, SourcedData] = {}

    def read(self, data: schema.Data) -> SourcedData:
        if isinstance(data, schema.Same) and data.number in self._numbered:
            return self._numbered[data.number]
        read = self._numbered[getattr(data, "number", None)] = data_of(data)
        return read

    def by_kind(self, listed: list[schema.Data]) -> dict[str, SourcedData]:
        return {kind_of(data): data for data in map(self.read, listed)}


def _step(step: int | str) -> int:
    return END if isinstance(step, str) else step


def _slide(slide: schema.Slide, stored: StoredData, common: Mapping[str, SourcedData]) -> Slide:
    controls = tuple(name for name in slide.controls if name != TURN)
    exercise = _exercise(slide.exercise) if slide.exercise else None
    return Slide(
        _state(slide, stored, common),
        Script(slide.title, slide.notes, slide.question, controls, exercise),
        _state(slide.draft, stored, common) if slide.draft else None,
        Answer(**dict(slide.answer)) if slide.answer else None,
    )


def _exercise(stored: schema.AnyExercise) -> Exercise:
    fields = {name: value for name, value in stored if name != "kind"}
    match stored:
        case schema.WorkItOut():
            symbol, which, part = map(fields.pop, Blank._fields)
            fields["blank"] = Blank(symbol, which, tuple(part))
        case schema.MultipleChoice():
            require((stored.right or 0) < len(stored.choices), "Its right choice is not listed.")
        case schema.Goal(whole=whole) if whole:
            fields["whole"] = data_of(whole)
            require(isinstance(fields["whole"], Drawing), "A goal is judged on points.")
        case schema.WriteFunction():
            starter(stored.function)  # which lets that text run
    return KINDS[stored.kind](**fields)


def _state(
    slide: schema.Slide, stored: StoredData, common: Mapping[str, SourcedData]
) -> SlideState:
    sourced, pinned = stored.read(slide.data), slide.pinned
    data, others = without_source(sourced), {**common, **stored.by_kind(slide.other_data)}
    journals = tuple(_journal(run, data) for run in slide.runs)
    specs = tuple(journal[-1].spec for journal in journals)
    _check_together(list(specs), data)
    setup = setup_of(specs, sourced, min(slide.focus, len(specs) - 1))
    others.pop(setup.data_kind, None)
    share = setup.test_share
    setup = replace(
        setup,
        panes=tuple(map(_pane, setup.panes, slide.runs)),
        own_data=slide.own_data,
        other_data=others,
        test_shares=setup.test_shares if slide.test_shares is None else slide.test_shares,
        pin=Pin(_journal(pinned, data), _step(pinned.step)) if pinned else None,
        layout=_layout(slide.layout),
        resampling=make_params(Resampling, slide.resampling),
        ink=tuple(Stroke(each.panel, tuple(each.points), each.highlighter) for each in slide.ink),
    )
    if max(spec.test_share for spec in setup.specs) != share:  # the runs have the last word
        setup = with_test_share(setup, share)
    edited = any(len(journal) > 1 for journal in journals)
    return SlideState(setup, _view(slide, setup, journals if edited else ()))


def _pane(pane: PaneSetup, run: schema.Run) -> PaneSetup:
    if run.code and not pane.algorithm.program:
        pane = replace(pane, put_by=_own_algorithm(run.code))
    for id, settings in run.remembered.items():
        if id != pane.algorithm.id:
            params = make_params(pane.algorithm_with(id).params, _current(id, settings))
            pane = pane.with_params(params, id)
    return replace(pane, preset=run.preset if run.preset in pane.algorithm.presets else "")


def _own_algorithm(code: schema.Code) -> AnyAlgorithm:
    """Its text is parsed for its settings, and is not run."""
    from mlviz.usercode.algorithm import algorithm_of

    files = tuple(code.neighbours.items())
    return algorithm_of(Program(code.name, code.source, code.entry, files, code.last_readable))


def _layout(layout: schema.Layout) -> Layout:
    sizes = {group: tuple(shares) for group, shares in layout.sizes.items()}
    read = Layout(tuple(map(tuple, layout.stage)), sizes, layout.inspector_folded)
    require(len(set(read.names)) == len(read.names), "A panel is on the stage twice.")
    return read


def _view(slide: schema.Slide, setup: Setup, journals: tuple[Journal, ...]) -> View:
    view = slide.view
    return View(
        _step(slide.step),
        journals,
        Viewport(checked_bounds(view.bounds), *view.pixels) if view.bounds else None,
        view.tab,
        view.speed,
        view.mistakes,
        Scoring(view.scores, view.positive, view.threshold),
        view.row,
        view.variables,
        view.check,
        view.grid,
        view.labels,
        _sweep(view.sweep, setup) if view.sweep else None,
        cameras=_cameras(slide),
    )


def _cameras(slide: schema.Slide) -> dict[str, Camera]:
    cameras = {key: Camera(**dict(camera)) for key, camera in slide.view.cameras.items()}
    for settings in (run.settings for run in slide.runs if run.settings.get("lift")):
        if isinstance(turn := settings.get(TURN), int) and 0 <= turn <= 360:
            cameras.setdefault("lifted", Camera(turn, 10))
    return cameras


def _current(algorithm: str, settings: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in settings.items() if (algorithm, name) != ("svm", TURN)}


def _sweep(stored: schema.Sweep, setup: Setup) -> Sweep:
    spec = setup.model
    sweeps = spec.kind in ("classes", "values") and stored.setting in sweepable(spec)
    require(sweeps, f"{stored.setting!r} cannot be swept.")
    sweep = Sweep(spec, stored.setting, plan=setup.plan.for_sweep)
    width = 3 if sweep.splits_error else 2
    fits = all(len(row) == width for result in stored.results for row in result)
    require(fits, "A sweep's results are of another kind of resampling.")
    sweep = replace(sweep, results=tuple(np.reshape(r, (-1, width)) for r in stored.results))
    require(len(sweep.results) <= len(sweep.values), "A sweep has more results than values.")
    return sweep


def _check_together(specs: list[RunSpec], data: Data) -> None:
    first, race = specs[0], specs[0].algorithm.race
    shared = all(
        spec.data is data and (spec.seed, spec.standardize) == (first.seed, first.standardize)
        for spec in specs
    )
    require(shared, "Its runs must share the data, the seed and Standardize.")
    if race:
        require(all(s.algorithm is first.algorithm for s in specs), "A race cannot be compared.")
        racers = [getattr(spec.params, race.setting) for spec in specs]
        require(racers == list(race.suggest_rates(data)), "A race needs each racer, in order.")
    else:
        most = MOST_PANES if isinstance(data, Points) else 1
        require(len(specs) <= most, "It has more runs than can be compared.")


def _journal(run: schema.Run, data: Data) -> Journal:
    own = run.code if run.code and run.code.name == run.algorithm else None
    algorithm, edits = _own_algorithm(own) if own else find(run.algorithm), []
    setups: list[schema.Setup] = [*run.earlier, run]
    steps = [-1, *(earlier.until_step for earlier in run.earlier)]
    require(steps == sorted(steps), "Its edits are out of order.")
    for step, setup in zip(steps[::-1], setups[::-1], strict=True):
        if isinstance(setup.data, schema.Difference):
            data = undone(data, setup.data)
        elif setup.data is not None:
            data = without_source(data_of(setup.data))
        edits.append(Edit(step, _spec(algorithm, data, setup, run)))
    return tuple(edits[::-1])


def _spec(algorithm: AnyAlgorithm, data: Data, setup: schema.Setup, run: schema.Run) -> RunSpec:
    standardize = run.standardize and isinstance(data, Points)
    settings = _current(algorithm.id, setup.settings)
    spec = checked_spec(algorithm, data, settings, run.seed, standardize, setup.held_out)
    require(unlabelled(spec.kind) == kind_of(data), f"{algorithm.name} needs another kind of data.")
    return spec
