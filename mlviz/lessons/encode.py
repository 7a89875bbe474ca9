"""A document as the text of its file."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from itertools import pairwise
from typing import Any

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.kinds import Data, SourcedData
from mlviz.data.points import Points
from mlviz.document.document import Document
from mlviz.document.exercise import Exercise
from mlviz.document.setup import PaneSetup
from mlviz.document.slide import Slide, SlideState
from mlviz.lessons.encode_data import Json, data_as_json, difference
from mlviz.training.run import END, Journal
from mlviz.training.spec import RunSpec

FORMAT = "mlviz-lesson"
VERSION = 2
FLAT_OUT = 1e9  # JSON has no infinity
NUMBERS_AT_A_TIME = 1000  # a longer call would keep the window's thread waiting


def encode(document: Document) -> str:
    return "".join(pieces(document))


def pieces(document: Document) -> Iterator[str]:
    """The text, a little at a time, so that writing it can be given up."""
    slides, stored = [slide.at_rest() for slide in document.slides], StoredData()
    common = _common_data(slides)
    others = list(map(stored.add, common.values()))
    file = {
        "format": FORMAT,
        "version": VERSION,
        "title": document.title,
        "summary": document.summary,
        "homework": document.homework and asdict(document.homework),
        "current": document.current,
        "has_slides": document.has_slides,
        "other_data": others,
        "slides": [_slide(slide, stored, common) for slide in slides],
    }
    yield from _laid_out(file, "")
    yield "\n"


class StoredData:
    """Data that several slides share is written once."""

    def __init__(self) -> None:
        self._numbers: dict[SourcedData, int] = {}

    def add(self, data: SourcedData) -> Json:
        if data in self._numbers:
            return {"kind": "same", "number": self._numbers[data]}
        self._numbers[data] = len(self._numbers)
        scaling = {"standardize": data.standardize} if isinstance(data, Drawing) else {}
        return {"number": self._numbers[data]} | scaling | data_as_json(data)


def _common_data(slides: list[Slide]) -> dict[str, SourcedData]:
    """What every slide has put by, unless it shows that kind of data."""
    setups = [state.setup for slide in slides for state in (slide.captured, slide.state)]
    return {
        kind: data
        for setup in setups
        for kind, data in sorted(setup.other_data.items())
        if all(each.data_kind == kind or each.other_data.get(kind) == data for each in setups)
    }


def _laid_out(value: Any, indent: str) -> Iterator[str]:
    """Indented, but with each row of values on one line."""
    inner = indent + " "
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.size:
        rows = max(NUMBERS_AT_A_TIME // value.shape[1], 1)
        for start in range(0, len(value), rows):
            text = json.dumps(value[start : start + rows].tolist(), allow_nan=False)[1:-1]
            yield f"{',' if start else '['}\n{inner}" + text.replace("], [", f"],\n{inner}[")
        yield f"\n{indent}]"
    elif isinstance(value, np.ndarray) and value.ndim == 1 and value.size:
        for start in range(0, len(value), NUMBERS_AT_A_TIME):
            text = json.dumps(value[start : start + NUMBERS_AT_A_TIME].tolist(), allow_nan=False)
            yield (", " if start else "[") + text[1:-1]
        yield "]"
    elif isinstance(value, dict) and value:
        for n, (key, item) in enumerate(value.items()):
            yield f"{',' if n else '{'}\n{inner}{json.dumps(key)}: "
            yield from _laid_out(item, inner)
        yield f"\n{indent}}}"
    elif isinstance(value, list) and value and isinstance(value[0], dict | list):
        for n, item in enumerate(value):
            yield f"{',' if n else '['}\n{inner}"
            yield from _laid_out(item, inner)
        yield f"\n{indent}]"
    else:
        plain = value.tolist() if isinstance(value, np.ndarray) else value
        yield json.dumps(plain, ensure_ascii=False, allow_nan=False)


def _step(step: int) -> int | str:
    return "end" if step == END else step


def _slide(slide: Slide, stored: StoredData, common: Mapping[str, SourcedData]) -> Json:
    words = asdict(replace(slide.script, exercise=None)) | {"answer": None, "draft": None}
    blank = {name: type(value)() for name, value in words.items()}
    return (words | _state(slide.captured, stored, common)) | {
        "draft": slide.draft and blank | _state(slide.draft, stored, common),
        "exercise": slide.script.exercise and _exercise(slide.script.exercise),
        "answer": slide.answer and asdict(slide.answer),
    }


def _exercise(exercise: Exercise) -> Json:
    fields: Json = {"kind": exercise.kind} | vars(exercise)
    if whole := fields.get("whole"):
        fields["whole"] = {"standardize": whole.standardize} | data_as_json(whole)
    blank = fields.pop("blank", None)
    return fields | (blank._asdict() if blank else {})


def _state(state: SlideState, stored: StoredData, common: Mapping[str, SourcedData]) -> Json:
    setup, pin = state.setup, state.setup.pin
    runs = [_run(journal, setup.data) for journal in state.journals]
    for run, pane in zip(runs, setup.panes, strict=False):
        run |= _pane(pane)
    return {
        "runs": runs,
        "focus": setup.focus,
        "step": _step(state.view.step),
        "pinned": pin and _run(pin.journal, setup.data) | {"step": _step(pin.step)},
        "view": _view(state),
        "layout": asdict(setup.layout),
        "ink": [stroke._asdict() for stroke in setup.ink],
        "resampling": asdict(setup.resampling),
        "test_shares": dict(sorted(setup.test_shares.items())),
        "own_data": setup.own_data,
        "data": stored.add(setup.sourced),
        "other_data": [
            stored.add(data)
            for kind, data in sorted(setup.other_data.items())
            if kind not in common
        ],
    }


def _pane(pane: PaneSetup) -> Json:
    others = sorted(pane.changed.keys() - {pane.algorithm.id})
    remembered = {id: asdict(pane.changed[id]) for id in others}
    return {"preset": pane.preset, "remembered": remembered} | _code(pane.own_code)


def _code(algorithm: AnyAlgorithm | None) -> Json:
    if algorithm is None or (program := algorithm.program) is None:
        return {}
    fields = {name: getattr(program, name) for name in ("name", "entry", "source", "last_readable")}
    return {"code": fields | {"neighbours": dict(program.neighbours)}}


def _view(state: SlideState) -> Json:
    view, seen, sweep = state.view, state.view.viewport, state.sweep
    return {
        **({"bounds": seen.bounds, "pixels": (seen.width, seen.height)} if seen else {}),
        "speed": view.speed and min(view.speed, FLAT_OUT),
        "scores": view.scoring.page,
        "positive": view.scoring.positive,
        "threshold": view.scoring.threshold,
        "cameras": {key: camera._asdict() for key, camera in sorted(view.cameras.items())},
        **{
            name: getattr(view, name)
            for name in ("tab", "mistakes", "row", "variables", "check", "grid", "labels")
        },
        "sweep": sweep
        and {"setting": sweep.name, "results": tuple(r.tolist() for r in sweep.results)},
    }


def _run(journal: Journal, data: Data) -> Json:
    spec = journal[-1].spec
    earlier = [
        {"until_step": edit.step} | _setup(before.spec, edit.spec.data)
        for before, edit in pairwise(journal)
    ]
    about = {"algorithm": spec.algorithm.id, "seed": spec.seed, "standardize": spec.standardize}
    return about | _code(spec.algorithm) | _setup(spec, data) | {"earlier": earlier}


def _setup(spec: RunSpec, later: Data) -> Json:
    setup, data = {"settings": asdict(spec.params), "held_out": spec.test_share}, spec.data
    if data is later:
        return setup
    if not isinstance(data, Points):
        return setup | {"data": data_as_json(data)}
    alike = ("plane", "column_names", "class_names")
    if isinstance(later, Points) and all(getattr(data, n) == getattr(later, n) for n in alike):
        return setup | {"data": difference(data, later)}
    return setup | {"data": data_as_json(Drawing(Extract("", data, data.plane.axes), data, False))}
