"""A lesson from its file. The file is only ever read as data."""

from dataclasses import replace
from importlib.resources.abc import Traversable

import numpy as np
from pydantic import ValidationError

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.registry import find
from mlviz.algorithms.settings import unknown
from mlviz.arrays import Bounds, Floats, Ints
from mlviz.data.corpus import Corpus
from mlviz.data.datasets import DATASETS, Real
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.formula import parse
from mlviz.data.kinds import Data, SourcedData, kind_of, unlabelled
from mlviz.data.loading import extract_of, sample_photo
from mlviz.data.matrix import Matrix
from mlviz.data.objective import SURFACES, Objective
from mlviz.data.plane import Axes, Plane
from mlviz.data.points import Points
from mlviz.data.ratings import Ratings
from mlviz.data.samples import samples
from mlviz.data.shapes import SHAPES, Shape
from mlviz.lessons import schema
from mlviz.lessons.lesson import VERSION, Lesson, Script, Slide, View
from mlviz.training.messages import MOST_PANES, Pin, Scoring
from mlviz.training.run import END, Edit, Journal
from mlviz.training.sampling import Viewport
from mlviz.training.spec import RunSpec, checked_spec

FARTHEST = 1e300


def read_lesson(file: Traversable) -> Lesson:
    """Raises ValueError with the cause."""
    try:
        return decode(file.read_bytes())
    except OSError as error:
        raise ValueError(f"Cannot read {file.name}: {error.strerror or error}.") from None
    except ValueError as error:
        raise ValueError(f"Cannot open {file.name}. {error}") from None


def decode(content: bytes) -> Lesson:
    content = content.removeprefix(b"\xef\xbb\xbf")
    try:
        version = schema.Header.model_validate_json(content).version
        if version > VERSION:
            raise ValueError(
                f"It was saved by a newer mlviz, in format {version}, and this one reads up to "
                f"format {VERSION}. Update mlviz."
            )
        lesson = schema.Lesson.model_validate_json(content)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " > ".join(
            str(part + 1 if isinstance(part, int) else part)[:30] for part in fault["loc"]
        )
        cause = fault["msg"][:200] + (f" (at {place})" if place else "")
        raise ValueError(f"It is damaged, or not a lesson: {cause}.") from None
    slides = []
    for number, slide in enumerate(lesson.slides, start=1):
        try:
            slides.append(_slide(slide))
        except ValueError as error:
            raise ValueError(f"Slide {number} is damaged: {error}") from None
    current, others = min(lesson.current, len(slides) - 1), tuple(map(_data, lesson.other_data))
    return Lesson(tuple(slides), lesson.title, lesson.summary, current, others)


def _require(sound: object, fault: str) -> None:
    if not sound:
        raise ValueError(fault)


def _plain(data: SourcedData) -> Data:
    return data.points if isinstance(data, Drawing) else data


def _step(step: int | str) -> int:
    return END if isinstance(step, str) else step


def _bounds(box: schema.Box) -> Bounds:
    bounds = Bounds(*box)
    _require(bounds.left < bounds.right and bounds.bottom < bounds.top, "A view has no area.")
    _require(max(map(abs, box)) < FARTHEST, "A view is too large to draw.")
    return bounds


def _slide(slide: schema.Slide) -> Slide:
    data, view, pinned = _data(slide.data), slide.view, slide.pinned
    journals = tuple(_journal(run, _plain(data)) for run in slide.runs)
    specs = [journal[-1].spec for journal in journals]
    _check_together(specs, _plain(data))
    if isinstance(data, Drawing):
        data = replace(data, standardize=specs[0].standardize)
    return Slide(
        data,
        journals,
        min(slide.focus, len(journals) - 1),
        _step(slide.step),
        Pin(_journal(pinned, _plain(data)), _step(pinned.step)) if pinned else None,
        View(
            Viewport(_bounds(view.bounds), *view.pixels) if view.bounds else None,
            view.tab,
            view.speed,
            view.mistakes,
            Scoring(view.scores, view.positive, view.threshold),
            view.row,
        ),
        Script(slide.title, slide.notes, slide.question, tuple(slide.controls)),
        _slide(slide.draft) if slide.draft else None,
    )


def _check_together(specs: list[RunSpec], data: Data) -> None:
    first, race = specs[0], specs[0].algorithm.race
    shared = all(
        spec.data is data and (spec.seed, spec.standardize) == (first.seed, first.standardize)
        for spec in specs
    )
    _require(shared, "Its runs must share the data, the seed and Standardize.")
    if race:
        _require(all(s.algorithm is first.algorithm for s in specs), "A race cannot be compared.")
        racers = [getattr(spec.params, race.setting) for spec in specs]
        _require(racers == list(race.suggest_rates(data)), "A race needs each racer, in order.")
    else:
        most = MOST_PANES if isinstance(data, Points) else 1
        _require(len(specs) <= most, "It has more runs than can be compared.")


def _journal(run: schema.Run, data: Data) -> Journal:
    algorithm, edits = find(run.algorithm), []
    setups: list[schema.Setup] = [*run.earlier, run]
    steps = [-1, *(earlier.until_step for earlier in run.earlier)]
    _require(steps == sorted(steps), "Its edits are out of order.")
    for step, setup in zip(steps[::-1], setups[::-1], strict=True):
        if isinstance(setup.data, schema.Difference):
            data = _undone(data, setup.data)
        elif setup.data is not None:
            data = _plain(_data(setup.data))
        edits.append(Edit(step, _spec(algorithm, data, setup, run)))
    return tuple(edits[::-1])


def _spec(algorithm: AnyAlgorithm, data: Data, setup: schema.Setup, run: schema.Run) -> RunSpec:
    standardize = run.standardize and isinstance(data, Points)
    spec = checked_spec(algorithm, data, setup.settings, run.seed, standardize, setup.held_out)
    _require(
        unlabelled(spec.kind) == kind_of(data), f"{algorithm.name} needs another kind of data."
    )
    return spec


def _matrix(rows: list[list[float]], columns: int) -> Floats:
    _require(all(len(row) == columns for row in rows), f"Every row must have {columns} numbers.")
    return np.array(rows, dtype=float).reshape(len(rows), columns)


def _whole(values: list[int]) -> Ints:
    return np.array(values, dtype=int)


def _sound(points: Points) -> Points:
    _require(len(points.y) == len(points.ids) == len(points), "Each point needs a label and an id.")
    _require((points.y < len(points.class_names)).all(), "A label names no class.")
    _require((np.diff(points.ids, append=points.next_id) > 0).all(), "The points' ids must rise.")
    with np.errstate(all="ignore"):
        _require((np.abs(points.xy) <= FARTHEST).all(), "A point is too far away to draw.")
    return points


def _undone(later: Data, difference: schema.Difference) -> Points:
    if not isinstance(later, Points):
        raise ValueError("Only points can be stored as a difference.")
    rows = _matrix(difference.rows, later.X.shape[1])
    _require(len(rows) == len(difference.ids) == len(difference.labels), "A difference is ragged.")
    kept = later.without(np.isin(later.ids, difference.absent + difference.ids))
    ids, y = (
        np.append(kept.ids, _whole(difference.ids)),
        np.append(kept.y, _whole(difference.labels)),
    )
    order = ids.argsort()
    X = np.vstack([kept.X, rows])[order]
    return _sound(replace(later, X=X, y=y[order], ids=ids[order], next_id=difference.next_id))


def _axes(axes: Axes | None, columns: int) -> Axes | None:
    _require(all((axis or 0) < columns for axis in axes or (1,)), "An axis names no column.")
    return axes


def _points(rows: schema.Rows) -> Points:
    width, plane = len(rows.columns), rows.plane
    _require(width > rows.regression, "Regression needs a feature and a target.")
    _require(len(plane.origin) == len(plane.onto) == width, "The plane does not fit the columns.")
    _require(
        not rows.image_shape or np.prod(rows.image_shape) == width, "A picture's size is wrong."
    )
    back = _matrix(list(plane.back), width)
    seen_on = Plane(
        np.array(plane.origin), np.array(plane.onto), back, plane.names, _axes(plane.axes, width)
    )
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
        )
    )


def _shape(shape: schema.Shape) -> Shape:
    _require(shape.name in SHAPES, unknown("shape", shape.name, list(SHAPES)))
    return Shape(shape.name, shape.size, shape.noise, shape.seed)


def _drawing(data: schema.Points) -> Drawing:
    points, source = _points(data.points), data.source
    if isinstance(source, schema.Shape):
        _require(_shape(source).regression == points.regression, "The shape is of another kind.")
        return Drawing(_shape(source), points, False)
    whole = _points(source.whole) if source.whole else points
    axes, hidden = _axes(source.axes, whole.X.shape[1]), frozenset(source.hidden)
    return Drawing(Extract(source.name, whole, axes, hidden, source.all_features), points, False)


def _dataset(data: schema.Dataset) -> Drawing:
    _require(data.name in DATASETS, unknown("dataset", data.name, list(DATASETS)))
    extract = replace(extract_of(Real(data.name, data.most)), all_features=data.all_features)
    if data.axes is not None:
        axes = None if isinstance(data.axes, str) else _axes(data.axes, extract.whole.X.shape[1])
        extract = replace(extract, axes=axes)
    return Drawing.of(extract)


def _sample(name: str) -> SourcedData:
    ready: dict[str, SourcedData] = {**samples(), **SURFACES}
    _require(name in (*ready, "photo"), unknown("sample", name, [*ready, "photo"]))
    return ready[name] if name in ready else sample_photo()


def _surface(data: schema.Surface) -> Objective:
    parse(data.formula)
    read = Objective(data.title, data.formula, data.start, _bounds(data.bounds))
    fields = ("title", "formula", "start", "bounds")
    same = (s for s in SURFACES.values() if all(getattr(s, f) == getattr(read, f) for f in fields))
    return next(same, read)


def _ratings(data: schema.Ratings) -> Ratings:
    user, item, value, ids = np.array(data.ratings, dtype=float).reshape(-1, 4).T
    known = (user < len(data.users)).all() and (item < len(data.items)).all()
    _require(known, "A rating names no user or no item.")
    items, tags = tuple(name for name, _ in data.items), tuple(tuple(t) for _, t in data.items)
    columns = user.astype(int), item.astype(int), value.copy(), ids.astype(int)
    return Ratings(data.title, tuple(data.users), items, tags, *columns)


def _data(data: schema.Data) -> SourcedData:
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
            _require((y < len(data.classes)).all(), "A label names no class.")
            return Corpus(
                data.title, tuple(text for _, text in data.documents), y, tuple(data.classes)
            )
        case schema.Ratings():
            return _ratings(data)
        case schema.Matrix():
            return Matrix(data.title, _matrix(data.rows, data.columns), data.photo)
