"""No point hides another, and what is exported invites nothing."""

import numpy as np
import pytest
from driver import count_colour, pixels_of
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from mlviz.arrays import Bounds
from mlviz.scene.marks import Arrow, Dots, Labels, Lines, Regions, pointwise
from mlviz.scene.network import Layer, Network, Unit
from mlviz.scene.panels import Bar, Bars, Gallery, Grid, Passage, Passages, Plot, Table, Tile, Word
from mlviz.training.sampling import Sampler, Viewport
from mlviz.views import theme
from mlviz.views.actions import SCALES
from mlviz.views.controls.fields import Slider
from mlviz.views.links import Links
from mlviz.views.panels.catalogue import VIEWS
from mlviz.views.plot.legend import entries
from mlviz.views.plot.piles import piled

SQUARE = Bounds(-4, 4, -4, 4)
RNG = np.random.default_rng(0)
SIZES = (460, 360), (1600, 900)


@pytest.fixture
def shown(qtbot, qapp):
    theme.apply(qapp, theme.Look())

    def show(panel, width=460, height=360):
        view = VIEWS[type(panel)](Links(None), True)
        qtbot.addWidget(view)
        view.resize(width, height)
        view.show()
        view.show_panel(panel, 0)
        qapp.processEvents()
        return view

    return show


def plot(*marks):
    return Plot("plot", "", marks, SQUARE)


def exported(view):
    file, svg = QBuffer(), QSvgGenerator()
    svg.setOutputDevice(file)
    with QPainter(svg) as painter:
        view.paint_onto(painter)
    return bytes(file.data()).decode()


@pytest.mark.parametrize("n", [400, 3000, 60_000])
@pytest.mark.parametrize("order", ["sorted", "alternating"])
def test_two_classes_in_one_crowd_show_equally(shown, n, order):
    groups = np.arange(n) % 2 if order == "alternating" else np.arange(n) // (n // 2)
    xy = RNG.uniform(-1, 1, (n, 2)) * (0.8 if n < 500 else 2)
    pixels = pixels_of(shown(plot(Dots("points", xy, groups, "dot", 9 if n < 500 else 5))))
    first, second = (count_colour(pixels, theme.colour(k), 30) for k in (0, 1))
    assert first / (first + second) == pytest.approx(0.5, abs=0.08)


def test_a_stray_point_survives_in_a_dense_crowd(shown):
    xy = np.vstack([[[3, 3]], RNG.normal(size=(60_000, 2)) / 3])
    groups = (np.arange(len(xy)) == 0).astype(int)
    assert count_colour(pixels_of(shown(plot(Dots("a", xy, groups, "point", 7)))), theme.colour(1))


def test_coincident_points_are_a_pie_of_their_classes(shown):
    xy, groups = np.array([[0.0, 0]] * 4 + [[2, 2]]), np.array([0, 0, 0, 1, 2])
    marks = Dots("a", xy, groups, "point", 24), Dots("test", xy[:1], groups[3:4], "hollow", 24)
    piles, alone, tested = piled(marks)
    assert piles.slices == (((0, False, 3), (1, False, 1), (1, True, 1)),)
    assert (alone.xy.tolist(), len(tested.xy)) == ([[2, 2]], 0)
    view = shown(plot(marks[0]))
    first, second = (count_colour(pixels_of(view), theme.colour(k)) for k in (0, 1))
    assert first / second == pytest.approx(3, rel=0.15)
    assert [entry.text for entry in view.legend] == ["several at one place"]


def test_a_large_pile_keeps_its_one_odd_point_and_many_piles_grow():
    (piles, _) = piled([Dots("a", np.zeros((500, 2)), np.arange(500) // 499, "point")])
    assert piles.slices == (((0, False, 16), (1, False, 1)),)
    grid = np.array([(x, y) for x in range(30) for y in range(30)] * 3, dtype=float)
    (piles, rest) = piled([Dots("a", grid, np.arange(2700) % 2, "point", 4)])
    assert (len(piles.tops.xy), len(rest.xy), piles.legend[:6]) == (900, 0, "larger")
    assert piles.tops.size.min() > 4


def test_many_rings_take_far_less_ink_each(shown):
    xy = np.array([(x, y) for x in range(10) for y in range(10)]) * 0.7 - 3.2

    def ink(n):
        marks = [Dots("rings", xy[:n], "accent", "ring", 17)]
        return (255 - pixels_of(shown(plot(*marks)))).sum()

    assert (ink(100) - ink(0)) / 100 < 0.35 * (ink(10) - ink(0)) / 10


@pytest.mark.parametrize(
    ("offset", "named"), [(0, ["boundary", "margin"]), (4.5, ["margin"]), (9, [])]
)
def test_a_legend_names_only_the_lines_that_are_in_the_picture(offset, named):
    leads = pointwise(lambda xy: np.stack([-xy[:, 0] - offset, xy[:, 0] + offset]))
    regions = Regions("a", leads, (0, 1), margin=1, margin_legend="margin", legend="boundary")
    field = Sampler().sample(regions, Viewport(SQUARE, 200, 200), False, lambda: False)
    assert [entry.text for entry in entries([field]) if entry.kind != "tint"] == named


def test_a_legend_counts_what_is_left_out_and_keeps_hints_off_exports(shown):
    xy = RNG.normal(size=(5, 2))
    dots = Dots("a", xy, legend="centroid", hint="drag it")
    sticks = Lines("b", np.stack([xy, xy + 1], axis=1), out_of=12_000)
    view = shown(plot(dots, sticks, Labels("c", xy[:1], ("drag me",), is_hint=True)))
    written = exported(view)
    assert "lines (5 of 12,000)" in written
    assert ">centroid<" in written
    plain = shown(plot(Dots("a", xy, legend="centroid"), sticks))
    assert written == exported(plain)
    assert not np.array_equal(pixels_of(view), pixels_of(plain))


UNITS = (Unit("a", "", label="x1"),)
PANELS = [
    plot(Lines("a", (np.eye(2),), "muted", legend="a line")),
    Bars("a", "", (Bar("first", 1, "1"), Bar("second", 2, "2"))),
    Table("a", "", ("", "score"), (("first", "1"), ("second", "2"))),
    Grid("a", "", np.zeros((2, 2)), lambda i, j: "12", ("no", "yes"), ("no", "yes")),
    Gallery("a", "", (Tile(None, "first"), Tile(None, "second")), 2),
    Passages("a", "", (Passage((Word("hello", 0),), id=0),)),
    Passages("a", "", (Passage((Word("hello", 0),)),)),
    Network("a", "", (Layer("in", UNITS), Layer("out", UNITS)), (np.ones((1, 1)),), "weight", str),
]


@pytest.mark.parametrize("panel", PANELS, ids=lambda panel: type(panel).__name__)
def test_text_grows_with_a_large_panel(shown, panel):
    small, large = (count_colour(pixels_of(shown(panel, *size)), theme.INK, 70) for size in SIZES)
    assert large > 4 * small > 0


FAR_ENDS = np.array([[0, 0], [3e9, 1e9]])


@pytest.mark.parametrize(
    "mark",
    [
        Lines("far", FAR_ENDS[None], "accent", 3),
        Lines("far", (np.vstack([FAR_ENDS, [[4e9, -1e9]]]),), "accent", 3),
        Arrow("far", *FAR_ENDS, "accent"),
    ],
    ids=["segment", "path", "arrow"],
)
def test_a_line_that_ends_far_out_of_view_keeps_its_direction(shown, mark):
    view = shown(plot(mark))
    ((x, y),) = view.to_pixels(np.array([[3.0, 1.0]])).round().astype(int)
    assert count_colour(pixels_of(view)[y - 1 : y + 2, x - 1 : x + 2], theme.ACCENT)


def test_an_endless_dashed_line_has_its_gaps(shown):
    def ink(dashed):
        line = Lines("split", np.array([[[1, -1e30], [1, 1e30]]]), "accent", 3, dashed=dashed)
        return count_colour(pixels_of(shown(plot(line))), theme.ACCENT, 60)

    assert 0.4 < ink(True) / ink(False) < 0.85


@pytest.mark.parametrize("scale", SCALES)
def test_a_sliders_handle_is_round_at_every_scale(qtbot, qapp, scale):
    theme.apply(qapp, theme.Look(scale=scale))
    try:
        slider = Slider("Size", 10)
        qtbot.addWidget(slider)
        slider.resize(200, 50)
        away = np.abs(pixels_of(slider) - theme.channels("accent"))
    finally:
        theme.apply(qapp, theme.Look())
    rows, columns = np.nonzero(away.max(axis=2) < 40)
    top = columns[rows == rows.min()]
    assert np.ptp(top) < 0.75 * np.ptp(columns)
