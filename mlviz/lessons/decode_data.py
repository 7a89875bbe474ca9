"""Each kind of data from the lesson file, checked."""

from dataclasses import replace

import numpy as np

from mlviz.algorithms.settings import unknown
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.corpus import Corpus
from mlviz.data.datasets import DATASETS, Real
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.features import Feature, features_of
from mlviz.data.formula import parse
from mlviz.data.kinds import Data, SourcedData
from mlviz.data.loading import extract_of, sample_photo
from mlviz.data.matrix import Matrix
from mlviz.data.objective import SURFACES, Objective
from mlviz.data.plane import Axes, Plane
from mlviz.data.points import Points
from mlviz.data.ratings import Ratings
from mlviz.data.samples import samples
from mlviz.data.shapes import SHAPES, Shape
from mlviz.data.tennis import tennis
from mlviz.lessons import schema

FARTHEST = 1e300


def require(sound: object, fault: str) -> None:
    if not sound:
        raise ValueError(fault)


def checked_bounds(box: schema.Box) -> Bounds:
    bounds = Bounds(*box)
    require(bounds.left < bounds.right and bounds.bottom < bounds.top, "A view has no area.")
    require(max(map(abs, box)) < FARTHEST, "A view is too large to draw.")
    return bounds


def _matrix(rows: list[list[float]], columns: int) -> Floats:
    require(all(len(row) == columns for row in rows), f"Every row must have {columns} numbers.")
    return np.array(rows, dtype=float).reshape(len(rows), columns)


def _whole(values: list[int]) -> Ints:
    return np.array(values, dtype=int)


def _sound(points: Points) -> Points:
    require(len(points.y) == len(points.ids) == len(points), "Each point needs a label and an id.")
    require((points.y < len(points.class_names)).all(), "A label names no class.")
    require((np.diff(points.ids, append=points.next_id) > 0).all(), "The points' ids must rise.")
    assigned = np.append(points.training_ids, points.test_ids)
    require(np.isin(assigned, points.ids).all(), "A set names a point that is not there.")
    require(len(np.unique(assigned)) == len(assigned), "A point is in both sets.")
    with np.errstate(all="ignore"):
        require((np.abs(points.xy) <= FARTHEST).all(), "A point is too far away to draw.")
    return points


def undone(later: Data, difference: schema.Difference) -> Points:
    if not isinstance(later, Points):
        raise ValueError("Only points can be stored as a difference.")
    rows = _matrix(difference.rows, later.X.shape[1])
    require(len(rows) == len(difference.ids) == len(difference.labels), "A difference is ragged.")
    kept = later.without(np.isin(later.ids, difference.absent + difference.ids))
    ids, y = (
        np.append(kept.ids, _whole(difference.ids)),
        np.append(kept.y, _whole(difference.labels)),
    )
    order = ids.argsort()
    X = np.vstack([kept.X, rows])[order]
    training = np.union1d(kept.training_ids, _whole(difference.training_ids))
    test = np.union1d(kept.test_ids, _whole(difference.test_ids))
    kept = replace(kept, training_ids=training, test_ids=test)
    return _sound(
        replace(
            kept,
            X=X,
            gaps=_gaps(difference.gaps),
            y=y[order],
            ids=ids[order],
            next_id=difference.next_id,
        )
    )


def _axes(axes: Axes | None, columns: int) -> Axes | None:
    require(all((axis or 0) < columns for axis in axes or (1,)), "An axis names no column.")
    return axes


def _gaps(gaps: dict[str, list[int]]) -> dict[str, Ints]:
    return {name: _whole(ids) for name, ids in gaps.items()}


def _categories(rows: schema.Rows) -> tuple[Feature, ...]:
    read = tuple(Feature(each.name, each.first, tuple(each.values)) for each in rows.categories)
    features = features_of(rows.columns[: len(rows.columns) - rows.regression], read)
    fits = features[-1].columns.stop + rows.regression == len(rows.columns)
    require(
        fits and read == tuple(f for f in features if f.values), "A category misses its columns."
    )
    return read


def _require_axes(points: Points, axes: Axes | None) -> None:
    starts = {None, *(each.first for each in features_of(points.column_names, points.categories))}
    require(starts.issuperset(axes or ()), "An axis names only a part of a category.")


def _points(rows: schema.Rows) -> Points:
    width, plane = len(rows.columns), rows.plane
    require(width > rows.regression, "Regression needs a feature and a target.")
    require(len(plane.origin) == len(plane.onto) == width, "The plane does not fit the columns.")
    require(
        not rows.image_shape or np.prod(rows.image_shape) == width, "A picture's size is wrong."
    )
    back = _matrix(list(plane.back), width)
    seen_on = Plane(
        np.array(plane.origin), np.array(plane.onto), back, plane.names, _axes(plane.axes, width)
    ).among(categories := _categories(rows))
    return _sound(
        Points(
            _matrix(rows.rows, width),
            _whole(rows.labels),
            _whole(rows.ids),
            rows.next_id,
            tuple(rows.columns),
            tuple(rows.classes),
            seen_on,
            rows.regression,
            rows.image_shape,
            np.unique(_whole(rows.training_ids)),
            np.unique(_whole(rows.test_ids)),
            categories,
            _gaps(rows.gaps),
        )
    )


def _shape(shape: schema.Shape) -> Shape:
    require(shape.name in SHAPES, unknown("shape", shape.name, list(SHAPES)))
    return Shape(shape.name, shape.size, shape.noise, shape.seed)


def _drawing(data: schema.Points) -> Drawing:
    points, source = _points(data.points), data.source
    if isinstance(source, schema.Shape):
        require(_shape(source).regression == points.regression, "The shape is of another kind.")
        return Drawing(_shape(source), points, data.standardize)
    whole = _points(source.whole) if source.whole else points.unassigned()
    axes, hidden = _axes(source.axes, whole.X.shape[1]), frozenset(source.hidden)
    _require_axes(whole, axes)
    _require_axes(points, points.plane.axes)
    return Drawing(
        Extract(source.name, whole, axes, hidden, source.all_features), points, data.standardize
    )


def _dataset(data: schema.Dataset) -> Drawing:
    require(data.name in DATASETS, unknown("dataset", data.name, list(DATASETS)))
    extract = replace(extract_of(Real(data.name, data.most)), all_features=data.all_features)
    if data.axes is not None:
        axes = None if isinstance(data.axes, str) else _axes(data.axes, extract.whole.X.shape[1])
        extract = replace(extract, axes=axes)
    return Drawing.of(extract)


def _sample(name: str) -> SourcedData:
    ready: dict[str, SourcedData] = {**samples(), **SURFACES, "tennis": tennis()}
    require(name in (*ready, "photo"), unknown("sample", name, [*ready, "photo"]))
    return ready[name] if name in ready else sample_photo()


def _surface(data: schema.Surface) -> Objective:
    parse(data.formula)
    read = Objective(data.title, data.formula, data.start, checked_bounds(data.bounds))
    fields = ("title", "formula", "start", "bounds")
    same = (s for s in SURFACES.values() if all(getattr(s, f) == getattr(read, f) for f in fields))
    return next(same, read)


def _ratings(data: schema.Ratings) -> Ratings:
    user, item, value, ids = np.array(data.ratings, dtype=float).reshape(-1, 4).T
    known = (user < len(data.users)).all() and (item < len(data.items)).all()
    require(known, "A rating names no user or no item.")
    items, tags = tuple(name for name, _ in data.items), tuple(tuple(t) for _, t in data.items)
    columns = user.astype(int), item.astype(int), value.copy(), ids.astype(int)
    return Ratings(data.title, tuple(data.users), items, tags, *columns)


def data_of(data: schema.Data) -> SourcedData:
    match data:
        case schema.Points():
            return _drawing(data)
        case schema.Shape():
            return Drawing.of(_shape(data))
        case schema.Dataset():
            return _dataset(data)
        case schema.Sample():
            return _sample(data.name)
        case schema.Surface():
            return _surface(data)
        case schema.Texts():
            y = _whole([label for label, _ in data.documents])
            require((y < len(data.classes)).all(), "A label names no class.")
            return Corpus(
                data.title, tuple(text for _, text in data.documents), y, tuple(data.classes)
            )
        case schema.Ratings():
            return _ratings(data)
        case schema.Matrix():
            return Matrix(data.title, _matrix(data.rows, data.columns), data.photo)
        case schema.Same():
            raise ValueError(f"Data number {data.number} is named before it is given.")
