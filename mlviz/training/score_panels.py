"""The Scores tab's tables, confusion matrices and threshold curves."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from mlviz.algorithms.clustering import silhouette
from mlviz.algorithms.moment import AnyMoment
from mlviz.arrays import Bools, Bounds, Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Glyph, Lines, Mark, Role, curve
from mlviz.scene.panels import Changes, Grid, Panel, Plot, Table
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import capitalised, number, percent
from mlviz.training.messages import Scoring
from mlviz.training.scores import Scores, parts
from mlviz.training.thresholds import (
    Detector,
    PrecisionRecall,
    Roc,
    ThresholdCurve,
    rates_at,
    rates_in_words,
    rates_of,
)

PART_NAMES = {"": "Training", "test_": "Test set"}
PART_ROLES: dict[str, Role] = {"": "muted", "test_": "ink"}
METRIC_NAMES = {"r2": "R²", "mse": "Mean squared error", "rmse": "RMSE", "bic": "BIC", "aic": "AIC"}
MOST_DOTS, WORST_KEPT = 2000, 100
RATES = Bounds(-0.04, 1.04, -0.05, 1.05)
WIDEST_ERROR = 2  # times the range of the true values
# The page of the Scores tab that holds each panel.
PAGE_OF = dict.fromkeys(("panes", "metrics", "confusion", "test-confusion", "truth"), "errors")
PAGE_OF |= dict.fromkeys(("f1", "roc", "precision-recall", "rates"), "threshold")
Row = tuple[str, ...]


def metrics_table(now: AnyMoment, metrics: dict[str, float], more: tuple[Row, ...] = ()) -> Table:
    split = any(name.startswith("test_") for name in metrics)
    columns = PART_NAMES if split else {"": "Training" if isinstance(now.data, Sample) else ""}

    sampled = isinstance(now.data, Sample) and len(now.data.X) > silhouette.MOST_POINTS
    notes = {"silhouette": f" (on up to {silhouette.MOST_POINTS:,} rows)" * sampled}
    rows = [
        (_title(name) + notes.get(name, ""), *(_cell(metrics, prefix + name) for prefix in columns))
        for name in metrics
        if not name.startswith("test_")
    ]
    return Table("metrics", "At this step", ("", *columns.values()), (*rows[:1], *more, *rows[1:]))


def classifier_panels(detector: Detector, scores: Scores, scoring: Scoring) -> tuple[Panel, ...]:
    data, rows = detector.now.data, _detection_rows(detector, scores.predictions)
    panels: list[Panel] = []
    if scoring.page != "threshold":
        table = metrics_table(detector.now, scores.metrics, rows)
        title = f"At this step, with {detector.name} as the positive class"
        panels += [
            replace(table, title=title),
            *(_confusion(*part, data, scores.predictions) for part in parts(data).items()),
        ]
    if scoring.page != "errors":
        table = Table("rates", f"Detecting {detector.name}", _header(data), rows)
        panels += [*(plot(detector, scoring) for plot in (_f1_plot, _roc_plot, _pr_plot)), table]
    return tuple(panels)


def _header(data: Sample) -> Row:
    return "", *(PART_NAMES[prefix] for prefix in parts(data))


def _curves(detector: Detector, kind: type[ThresholdCurve]) -> dict[str, ThresholdCurve]:
    """For the parts that hold both the class and some other."""
    data = detector.now.data
    actual, scores = data.points.y == detector.positive, detector.row_scores[detector.position]
    return {
        prefix: kind.of(scores[rows], actual[rows])
        for prefix, rows in parts(data).items()
        if 0 < actual[rows].sum() < rows.sum()
    }


def _detection_rows(detector: Detector, predictions: Ints) -> tuple[Row, ...]:
    data = detector.now.data
    actual, flagged = data.points.y == detector.positive, predictions == detector.positive
    found = [rates_in_words(actual[rows], flagged[rows]) for rows in parts(data).values()]
    rows = [(name, *(part[name] for part in found)) for name in found[0]]
    for name, kind in (("Area under ROC", Roc), ("Average precision (AP)", PrecisionRecall)):
        curves = _curves(detector, kind)
        rows.append((name, *(f"{curves[p].area:.3f}" if p in curves else "–" for p in parts(data))))
    return tuple(rows)


def _confusion(prefix: str, rows: Bools, data: Sample, predictions: Ints) -> Grid:
    points, classes = data.points, np.unique(data.points.y)
    true, predicted = np.searchsorted(classes, [points.y[rows], predictions[rows]])
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, (true, predicted), 1)
    shares = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    names = tuple(points.class_names[k] for k in classes)
    return Grid(
        "test-confusion" if prefix else "confusion",
        f"{PART_NAMES[prefix]}: true class down, predicted across",
        0.8 * shares * (2 * np.eye(len(classes)) - 1),
        lambda row, column: f"{counts[row, column]:,}",
        names,
        names,
        members=lambda row, column: points.ids[rows][(true == row) & (predicted == column)],
        hint="click a cell",
    )


def _moves_threshold(
    scoring: Scoring, threshold: Callable[[Floats], float]
) -> Callable[[Floats], Changes]:
    return lambda xy: {"scoring": replace(scoring, threshold=float(threshold(xy)))}


def _f1_plot(detector: Detector, scoring: Scoring) -> Plot:
    data, scores = detector.now.data, detector.row_scores[detector.position]
    low, high = (
        (0, 1) if detector.gives_probabilities else (min(scores.min(), -1), max(scores.max(), 1))
    )
    if (level := detector.level) is not None:
        low, high = min(low, level), max(high, level)
    thresholds, actual = np.linspace(low, high, 201), data.points.y == detector.positive
    marks: list[Mark] = [
        Lines(
            prefix,
            curve(thresholds, rates_at(scores[rows], actual[rows], thresholds)["F1"]),
            PART_ROLES[prefix],
            2.4,
            legend=PART_NAMES[prefix].lower(),
        )
        for prefix, rows in parts(data).items()
    ]
    if level is not None:
        upright = curve(np.full(2, level), np.array([-1, 2]))
        marks.append(Lines("threshold", upright, "accent", 3, legend=f"threshold {number(level)}"))
    return Plot(
        "f1",
        "F1 against the threshold",
        tuple(marks),
        Bounds.around(np.array([[low, 0], [high, 1]]), 0.03),
        detector.quantity,
        "F1",
        height=155,
        hint="drag the threshold",
        drag=_moves_threshold(scoring, lambda xy: round(float(np.clip(xy[0], low, high)), 3)),
    )


def _curve_marks(
    detector: Detector, curves: dict[str, ThresholdCurve], area: str
) -> Iterator[Mark]:
    data = detector.now.data
    actual, scores = data.points.y == detector.positive, detector.row_scores[detector.position]
    for prefix, each in curves.items():
        name, width = PART_NAMES[prefix].lower(), 1.4 if len(curves) > 1 and not prefix else 3
        legend = f"{name}, {area} {each.area:.3f}"
        yield Lines(prefix, (each.line,), PART_ROLES[prefix], width, legend=legend)
        if detector.level is not None:
            rows = parts(data)[prefix]
            here = each.points(rates_of(actual[rows], scores[rows] > detector.level))
            yield Dots(prefix, here, "accent", "ball", 11)


def _roc_plot(detector: Detector, scoring: Scoring) -> Plot:
    curves, diagonal = _curves(detector, Roc), (np.array([[0, 0], [1, 1]]),)
    chance = Lines("chance", diagonal, "muted", 1, True, legend="random classifier")
    return Plot(
        "roc",
        "ROC: each threshold is one point of the curve",
        (chance, *_curve_marks(detector, curves, "AUC")),
        RATES,
        "false positive rate",
        "true positive rate (recall)",
        height=170,
        hint="drag along it",
        drag=_moves_threshold(scoring, list(curves.values())[-1].threshold_near),
    )


def _pr_plot(detector: Detector, scoring: Scoring) -> Plot:
    curves = _curves(detector, PrecisionRecall)
    last = list(curves.values())[-1]
    share = curve(np.array([0, 1]), np.full(2, last.path[-1, 1]))  # of the positive rows
    chance = Lines("chance", share, "muted", 1, True, legend="random classifier")
    return Plot(
        "precision-recall",
        "Precision against recall",
        (chance, *_curve_marks(detector, curves, "AP")),
        RATES,
        "recall",
        "precision",
        height=170,
        hint="drag along it",
        drag=_moves_threshold(scoring, last.threshold_near),
    )


def regressor_panels(now: AnyMoment, scores: Scores) -> tuple[Panel, ...]:
    points, is_test = now.data.points, now.data.is_test
    xy = np.column_stack([points.truth, scores.predictions])
    ends = np.array([points.truth.min(), points.truth.max()])

    def dots(name: str, part: Bools, glyph: Glyph) -> Dots:
        rows = np.flatnonzero(part)
        if len(rows) > MOST_DOTS:  # the worst are the ones to see
            errors = np.abs(xy[rows, 1] - xy[rows, 0])
            worst = np.argpartition(errors, -WORST_KEPT)[-WORST_KEPT:]
            rows = rows[np.union1d(some_rows(len(rows), MOST_DOTS), worst)]
            name += f" ({MOST_DOTS:,} of {part.sum():,}, and the worst)"
        return Dots(glyph, xy[rows], 0, glyph, 7, ids=points.ids[rows], legend=name)

    marks = (
        Lines("perfect", curve(ends, ends), "muted", 1.4, True, legend="perfect"),
        dots("training", ~is_test, "point"),
        dots("test set", is_test, "hollow"),
    )
    # A wild prediction must not flatten the rest. The plot shows it at its edge, and counts it.
    reach = ends + WIDEST_ERROR * np.ptp(ends) * np.array([-1, 1])
    near = xy[(reach[0] <= xy[:, 1]) & (xy[:, 1] <= reach[1]), 1]
    heights = near.min(initial=ends[0]), near.max(initial=ends[1])
    bounds = Bounds.around(np.column_stack([ends, heights]), 0.08)
    plot = Plot("truth", "Predicted against true", marks, bounds, "true", "predicted", height=270)
    return metrics_table(now, scores.metrics), plot


def comparison_table(names: tuple[str, ...], metrics: list[dict[str, float]], focus: int) -> Table:
    """A row for each pane, with the first few scores that any of them has."""
    usual = ("accuracy", "test_accuracy", "r2", "test_r2")
    found = dict.fromkeys(name for pane in metrics for name in pane)
    columns = [name for name in usual if name in found] or list(found)[:2]
    header = ("Test set" if name.startswith("test_") else _title(name) for name in columns)
    rows = tuple(
        (name, *(_cell(pane, column) for column in columns))
        for name, pane in zip(names, metrics, strict=True)
    )
    roles = tuple(range(len(names)))
    return Table("panes", "The panes side by side", ("", *header), rows, roles, "dot", chosen=focus)


def _title(name: str) -> str:
    return METRIC_NAMES.get(name, capitalised(name.replace("_", " ")))


def _cell(metrics: dict[str, float], name: str) -> str:
    if name not in metrics:
        return "–"
    return percent(metrics[name]) if name.endswith("accuracy") else number(metrics[name], 4)
