"""A lesson as the text of its file."""

import json
from dataclasses import asdict
from itertools import pairwise
from typing import Any

import numpy as np

from mlviz.data.corpus import Corpus
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.kinds import Data, SourcedData
from mlviz.data.objective import Objective
from mlviz.data.points import Points
from mlviz.data.ratings import Ratings
from mlviz.lessons.lesson import FORMAT, VERSION, Lesson, Slide
from mlviz.training.run import END, Journal
from mlviz.training.spec import RunSpec

Json = dict[str, Any]
FLAT_OUT = 1e9  # JSON has no infinity


def encode(lesson: Lesson) -> str:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "title": lesson.title,
        "summary": lesson.summary,
        "current": lesson.current,
        "slides": list(map(_slide, lesson.slides)),
        "other_data": list(map(_data, lesson.other_data)),
    }
    return _laid_out(document, "") + "\n"


def _laid_out(value: Any, indent: str) -> str:
    """Indented, but with each row of values on one line."""
    inner = indent + " "
    if isinstance(value, np.ndarray):
        # A row at a time, since one long `tolist` would keep the window's thread waiting.
        value = value.tolist() if value.ndim == 1 else list(value)
    if isinstance(value, dict) and value:
        lines = (f"{inner}{json.dumps(key)}: {_laid_out(v, inner)}" for key, v in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict | list | np.ndarray):
        return "[\n" + ",\n".join(inner + _laid_out(v, inner) for v in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _step(step: int) -> int | str:
    return "end" if step == END else step


def _slide(slide: Slide) -> Json:
    data = slide.data.points if isinstance(slide.data, Drawing) else slide.data
    view, seen, pin = slide.view, slide.view.viewport, slide.pin
    return {
        **asdict(slide.script),
        "runs": [_run(journal, data) for journal in slide.journals],
        "focus": slide.focus,
        "step": _step(slide.step),
        "pinned": pin and _run(pin.journal, data) | {"step": _step(pin.step)},
        "view": {
            **({"bounds": seen.bounds, "pixels": (seen.width, seen.height)} if seen else {}),
            "tab": view.tab,
            "speed": view.speed and min(view.speed, FLAT_OUT),
            "mistakes": view.mistakes,
            "scores": view.scoring.page,
            "positive": view.scoring.positive,
            "threshold": view.scoring.threshold,
            "row": view.row,
        },
        "data": _data(slide.data),
        "draft": slide.draft and _slide(slide.draft),
    }


def _run(journal: Journal, data: Data) -> Json:
    spec = journal[-1].spec
    earlier = [
        {"until_step": edit.step} | _setup(before.spec, edit.spec.data)
        for before, edit in pairwise(journal)
    ]
    about = {"algorithm": spec.algorithm.id, "seed": spec.seed, "standardize": spec.standardize}
    return about | _setup(spec, data) | {"earlier": earlier}


def _setup(spec: RunSpec, later: Data) -> Json:
    setup, data = {"settings": asdict(spec.params), "held_out": spec.test_share}, spec.data
    if data is later:
        return setup
    if not isinstance(data, Points):
        return setup | {"data": _data(data)}
    alike = ("plane", "column_names", "class_names")
    if isinstance(later, Points) and all(getattr(data, n) == getattr(later, n) for n in alike):
        return setup | {"data": _difference(data, later)}
    return setup | {"data": _data(Drawing(Extract("", data, data.plane.axes), data, False))}


def _difference(points: Points, later: Points) -> Json:
    _, here, there = np.intersect1d(points.ids, later.ids, assume_unique=True, return_indices=True)
    differs = np.ones(len(points), dtype=bool)
    differs[here] = (points.X[here] != later.X[there]).any(axis=1) | (
        points.y[here] != later.y[there]
    )
    return {
        "kind": "difference",
        "absent": np.setdiff1d(later.ids, points.ids).tolist(),
        "ids": points.ids[differs].tolist(),
        "rows": points.X[differs],
        "labels": points.y[differs].tolist(),
        "next_id": points.next_id,
    }


def _rows(points: Points) -> Json:
    plane = points.plane
    return {
        "columns": points.column_names,
        "classes": points.class_names,
        "regression": points.regression,
        "image_shape": points.image_shape,
        "plane": {
            "names": plane.names,
            "axes": plane.axes,
            "origin": plane.origin.tolist(),
            "onto": tuple(plane.onto.tolist()),
            "back": plane.back.tolist(),
        },
        "rows": points.X,
        "labels": points.y,
        "ids": points.ids,
        "next_id": points.next_id,
    }


def _source(drawing: Drawing) -> Json:
    source, points = drawing.source, drawing.points
    if not isinstance(source, Extract):
        return {"kind": "shape", **asdict(source)}
    whole = source.whole
    same = all(
        np.array_equal(getattr(whole, n), getattr(points, n))
        for n in ("X", "y", "ids", "column_names")
    )
    return {
        "kind": "extract",
        "name": source.name,
        "axes": source.axes,
        "hidden": sorted(source.hidden),
        "all_features": source.all_features,
        "whole": None if same else _rows(whole),
    }


def _data(data: SourcedData) -> Json:
    if isinstance(data, Drawing):
        return {"kind": "points", "source": _source(data), "points": _rows(data.points)}
    if isinstance(data, Objective):
        return {"kind": "surface", **asdict(data)}
    about: Json = {"kind": data.kind, "title": data.title}
    if isinstance(data, Corpus):
        documents = [list(row) for row in zip(data.y.tolist(), data.texts, strict=True)]
        return about | {"classes": data.class_names, "documents": documents}
    if isinstance(data, Ratings):
        columns = (column.tolist() for column in (data.user, data.item, data.value, data.ids))
        return about | {
            "users": data.users,
            "items": [list(item) for item in zip(data.items, data.tags, strict=True)],
            "ratings": [list(row) for row in zip(*columns, strict=True)],
        }
    return about | {
        "photo": data.photo,
        "columns": data.values.shape[1],
        "rows": data.values,
    }
