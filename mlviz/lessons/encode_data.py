"""Each kind of data, as the lesson file holds it."""

from dataclasses import asdict
from typing import Any

import numpy as np

from mlviz.data.corpus import Corpus
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.kinds import SourcedData
from mlviz.data.objective import Objective
from mlviz.data.points import Points
from mlviz.data.ratings import Ratings

Json = dict[str, Any]
SETS = "training_ids", "test_ids"


def difference(points: Points, later: Points) -> Json:
    _, here, there = np.intersect1d(points.ids, later.ids, assume_unique=True, return_indices=True)
    differs = np.ones(len(points), dtype=bool)
    differs[here] = (points.X[here] != later.X[there]).any(axis=1) | (
        points.y[here] != later.y[there]
    )
    for name in SETS:
        differs |= np.isin(points.ids, np.setxor1d(getattr(points, name), getattr(later, name)))
    return {
        "kind": "difference",
        "absent": np.setdiff1d(later.ids, points.ids).tolist(),
        "ids": points.ids[differs].tolist(),
        "rows": points.X[differs],
        "labels": points.y[differs].tolist(),
        "next_id": points.next_id,
    } | _sets(points.without(~differs))


def _sets(points: Points) -> Json:
    gaps = {"gaps": dict(points.gaps)} if points.gaps else {}
    return {name: ids for name in SETS if len(ids := getattr(points, name))} | gaps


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
        "categories": list(map(asdict, points.categories)),
        "rows": points.X,
        "labels": points.y,
        "ids": points.ids,
        "next_id": points.next_id,
    } | _sets(points)


def _source(drawing: Drawing) -> Json:
    source, points = drawing.source, drawing.points
    if not isinstance(source, Extract):
        return {"kind": "shape", **asdict(source)}
    whole = source.whole
    same = (
        all(
            np.array_equal(getattr(whole, n), getattr(points, n))
            for n in ("X", "y", "ids", "column_names")
        )
        and whole.gaps is points.gaps
    )
    return {
        "kind": "extract",
        "name": source.name,
        "axes": source.axes,
        "hidden": sorted(source.hidden),
        "all_features": source.all_features,
        "whole": None if same else _rows(whole),
    }


def data_as_json(data: SourcedData) -> Json:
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
