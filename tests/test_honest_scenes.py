"""Nothing is left out of a picture without saying so."""

import re
from dataclasses import replace

import numpy as np
import pytest
from support import VIEW, example_spec, finished

import mlviz
from mlviz.algorithms.linear.logistic.picture import panels as logistic_panels
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.supervised import DECISION
from mlviz.data.points import Points
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Lines
from mlviz.scene.panels import Plot
from mlviz.scene.subsets import some_rows
from mlviz.training.engine import Engine
from mlviz.training.messages import Request, Seek
from mlviz.training.run import END
from mlviz.views.panels.plot import off_the_scale

ON_POINTS = [name for name in ALGORITHMS if isinstance(example_spec(name).data, Points)]
NOT_BY_ROW = ("regions", "splits", "switched")  # whose number need not grow with the rows


def polished(spec, step=END):
    engine, request = Engine(), Request((spec,), VIEW, commands=(Seek(step),))
    return engine.serve(request).picture, engine.polish(request).picture


def by_key(things):
    return {each.key: each for each in things}


def counts(name, n):
    """How many dots or sticks each mark has at each step, and whether it says that it has some."""
    regression = example_spec(name).data.regression
    spec, found = example_spec(name, Shape("sine" if regression else "moons", n, 0.6)), {}
    engine = Engine()
    for step in range(9):
        request = Request((spec,), VIEW, commands=(Seek(step),), workings=False)
        if (picture := engine.serve(request).picture) is None:
            continue
        panels = (*picture.panels, *picture.score_panels, *sum(picture.columns, ()))
        plots = [(p.title, p.marks) for p in panels if isinstance(p, Plot)]
        for title, marks in [("", picture.marks), *plots]:
            words = " ".join([title, *(mark.legend for mark in marks)])
            said = re.search(r"\d of \d|largest|earliest|1 in \d|last \d", words)
            said = said or any(mark.out_of >= n / 4 for mark in marks)
            for mark in marks:
                if isinstance(mark, Dots | Lines) and mark.key not in NOT_BY_ROW:
                    size = len(mark.xy if isinstance(mark, Dots) else mark.paths)
                    found[step, title[:9], mark.key] = size, bool(said or mark.out_of)
    return found


@pytest.mark.parametrize("name", [name for name in ON_POINTS if name != "gan"])
def test_a_mark_that_stops_growing_with_the_data_says_so(name):
    """A GAN's marks are of its own samples, whose number is fixed."""
    most = min(ALGORITHMS[name].most_points or 3000, 3000)
    few, many = counts(name, most * 2 // 3), counts(name, most)
    assert many
    for key, (size, said) in many.items():
        if size >= 100 and key in few and size <= few[key][0]:
            assert said, key


@pytest.mark.parametrize("period", [2, 3, 5, 10])
def test_some_rows_hold_every_class_of_a_periodic_table(period):
    rows = some_rows(9000, 300)
    assert len(set(rows.tolist())) == 300
    assert np.bincount(rows % period) == pytest.approx(300 / period, rel=0.15)


@pytest.mark.parametrize("shape", ["overlapping", "moons", "blobs"])
def test_a_converged_path_ends_at_the_bottom_of_the_contours_of_10000_rows(shape):
    spec = example_spec("logistic-regression", Shape(shape, 10_000, 0.9))
    now = finished(spec).moment(END)
    plot = by_key(logistic_panels(now))["contours"]
    bowl, (end,) = by_key(plot.marks)["loss"], by_key(plot.marks)["here"].xyz
    xs, ys = (end + np.outer(np.arange(-3, 4), plot.bounds.size / 40)).T
    for heights in (bowl.heights, bowl.estimate):
        assert heights(xs, ys).argmin() == 24
    moving, resting = (by_key(by_key(p.panels)["contours"].marks)["loss"] for p in polished(spec))
    assert (moving.legend, resting.legend) == ("estimated", "")


def test_predicted_against_true_shows_or_counts_every_point():
    data = Shape("sine", 22, 0.4)
    spec = example_spec("linear-regression", data, solver="exact", degree=10, test_share=0.5)
    plot = by_key(polished(spec)[0].score_panels)["truth"]
    xy = np.vstack([mark.xy for mark in plot.marks if isinstance(mark, Dots)])
    (edge,) = off_the_scale(plot)
    assert len(xy) == 22
    assert plot.bounds.contains(xy).sum() + len(edge.xy) == 22
    assert plot.bounds.contains(edge.xy).all()
    assert set(edge.ids) <= set(spec.data.ids[spec.prepared().is_test])
    assert edge.legend == f"{len(edge.xy)} off the scale"


def test_predicted_against_true_keeps_the_worst_of_many():
    spec = example_spec("linear-regression", Shape("sine", 9000, 0.4))
    dots = by_key(by_key(polished(spec)[0].score_panels)["truth"].marks)["point"]
    now = finished(spec).moment(END)
    errors = np.abs(spec.algorithm.predict(now, now.data.X) - now.data.y)
    assert set(now.data.ids[errors.argsort()[-50:]]) <= set(dots.ids)
    assert "of 9,000" in dots.legend


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_probe_says_where_a_point_is_as_its_multiplier_does(kernel):
    spec = example_spec("svm", Shape("overlapping", 60), kernel=kernel)
    now = replace(finished(spec).moment(END), view=VIEW.bounds)
    scene = spec.algorithm.draw(now)
    margin, alpha = by_key(by_key(scene.panels())["kkt"].marks)["points"].xy.T
    for zone, rows in (
        ("on", (alpha > 0) & (alpha < spec.params.C)),
        ("beyond", margin > 1.01),
        ("inside", np.abs(margin) < 0.99),
    ):
        assert rows.any()
        assert all(scene.probe(xy).endswith(f"{zone} the margin") for xy in now.data.xy[rows])


def test_a_hundred_neighbours_get_no_spokes():
    for k, spokes in ((5, True), (100, False)):
        marks = by_key(polished(example_spec("knn", Shape("moons", 300), n_neighbors=k))[0].marks)
        assert (len(marks["found"].xy), "routes" in marks) == (k, spokes)


XOR = [[0.1, 0.1], [0.7, 0.7], [0.1, 0.7], [0.7, 0.1]], [0, 0, 1, 1]
TWINS = [[0.1, 0.3], [0.7, 0.2], [0.4, 0.9]] * 2, [0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("name", "rows", "settings"),
    [
        ("svm", XOR, {"kernel": "linear"}),
        ("svm", TWINS, {"kernel": "rbf"}),
        ("svm", TWINS, {"kernel": "poly"}),
        ("discriminant-analysis", XOR, {}),
    ],
)
def test_rounding_is_not_drawn_as_a_boundary(name, rows, settings):
    spec = example_spec(name, Points.of(*map(np.array, rows)), test_share=0, **settings)
    for picture in polished(spec):
        assert not len(by_key(picture.marks)[DECISION].boundary)
        assert picture.metrics["accuracy"] == 0.5


def test_a_tiny_w_is_not_taken_for_rounding():
    X = 1e-7 * np.array([[-1.0, 0], [-2, 1], [1, 0], [2, 1]])
    assert mlviz.train("svm", X, [0, 0, 1, 1], kernel="linear").model["coef"][0][0] > 0


def test_a_few_points_of_t_sne_have_the_legends_colours():
    picture, _ = polished(example_spec("t-sne/By hand"))
    on_map = next(mark for mark in picture.columns[0][0].marks if isinstance(mark, Dots))
    assert picture.scene.grouping.shares is on_map.shares is None
    assert on_map.role.tolist() == picture.scene.grouping.groups.tolist()
