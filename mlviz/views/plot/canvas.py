"""The main picture: the user's points, the step's marks, and messages about them."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent, QTransform

from mlviz.arrays import Bools, Bounds, Floats, Ints
from mlviz.document.setup import Setup
from mlviz.scene.marks import Caption, Dots, Lines, Mark
from mlviz.scene.panels import Tip
from mlviz.training.lights import ROW_NUMBERS
from mlviz.training.messages import Pane, Picture
from mlviz.training.sampling import Viewport
from mlviz.views.keys import with_keys_here
from mlviz.views.links import Links
from mlviz.views.plot.axes import Ticks, named_ticks
from mlviz.views.plot.bubbles import draw_bubble
from mlviz.views.plot.corners import corner_boxes, freest
from mlviz.views.plot.dots import draw_word
from mlviz.views.plot.fitting import fitted_bounds
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.grid import CanvasGrid
from mlviz.views.plot.item import ABOVE_POINTS, BELOW_POINTS, POINTS
from mlviz.views.plot.layer import Layer
from mlviz.views.plot.legend import Entry, Legend, entries
from mlviz.views.plot.point_labels import PointLabels
from mlviz.views.plot.point_marks import group_legend, point_size
from mlviz.views.plot.point_placer import Placed, PointPlacer, Styles
from mlviz.views.plot.text import text_width
from mlviz.views.plot.view import PlotView
from mlviz.views.scaling import saved
from mlviz.views.theme import (
    ACCENT,
    INK,
    MUTED,
    PAPER,
    WARNING_TINT,
    colour,
    look,
)
from mlviz.views.workers import Jobs

SMALL_AREA = 320 * 200
EMPTY_HINT = with_keys_here(
    "Click to place a point, or press Ctrl+4 to type some. Keys 1 to 8 choose the class."
)
TICKS = 24  # pixels at the bottom
SMALL_LEGEND, CAPTION = 11, 17  # sizes of text


def _alike(first: Styles, second: Styles) -> bool:
    """Whether the points look the same in both, and so need not be drawn again."""
    (a, a_sizes), (b, b_sizes) = first, second
    if a is None or b is None or a_sizes or b_sizes:
        return not any((*first, *second))
    same = (
        a.ids is b.ids and (a.names, a.ungrouped) == (b.names, b.ungrouped) and a.shares is b.shares
    )
    return same and np.array_equal(a.groups, b.groups)


class Canvas(PlotView):
    text_size = 13
    view_changed = Signal()
    # Every pane follows these.
    moved = Signal(object)  # to a Viewport, or None to fit
    pointed = Signal(object)
    selection_changed = Signal(object)

    def __init__(self, setup: Setup, links: Links, background: Jobs) -> None:
        super().__init__(links)
        self.setAccessibleName("Canvas")
        self.setMinimumSize(160, 120)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setup = setup
        self.in_use = True  # False for a pane that has been closed
        self.picture: Picture | None = None
        self.message = ""
        self.selected: Ints = np.zeros(0, dtype=int)  # point ids
        self.marks_mistakes, self.has_legend = False, True
        # What the current tool shows at the mouse.
        self.brush_radius = 0.0
        self.band: QRectF | None = None
        self.probing = False
        self._points, self._notes = Layer(self.box, POINTS), Layer(self.box, ABOVE_POINTS + 1)
        self._placer = PointPlacer(background, self._show_placed)
        self.has_grid = self.has_labels = False
        self._grid_lines = Layer(self.box, BELOW_POINTS)
        self._labels: tuple[object, object, PointLabels] | None = None
        self._lights: tuple[Mark, ...] = ()
        self._group_legend: tuple[Entry, ...] = ()
        self._fitted_for_distance = setup.uses_distance
        self._pixels: tuple[object, object, Floats] | None = None
        self._placed: tuple[object, tuple[Legend, QRectF, int]] | None = None
        self.entries: tuple[Entry, ...] = ()
        self.home: Viewport | None = None  # what stays in view when the size changes
        self.box.sigRangeChanged.connect(lambda: self._show_grid())
        self.box.sigRangeChanged.connect(lambda: self.view_changed.emit())
        links.marks_lit.connect(self.light)

    @property
    def viewport_spec(self) -> Viewport:
        return Viewport(self.bounds, self.extent.width(), self.extent.height())

    @property
    def selection(self) -> Bools:
        return np.isin(self.setup.points.ids, self.selected)

    def select(self, chosen: Bools) -> None:
        self.selection_changed.emit(self.setup.points.ids[chosen])

    def show_selected(self, ids: Ints) -> None:
        self.selected = ids
        self._show_notes()

    def clear_picture(self) -> None:
        self.picture, self.message, self._lights = None, "", ()
        self.layer.show(())
        self.show_points()

    def show_pane(self, pane: Pane, glide_ms: int | None) -> None:
        if self.home is None and self._fitted_for_distance != self.setup.uses_distance:
            self._fit()
        before = self._styles
        self.picture, self.message = pane.picture, pane.message
        self._show_marks(glide_ms)
        if not _alike(before, self._styles):
            self.show_points(glide_ms)
        else:
            self._show_notes()

    def _show_marks(self, glide_ms: int | None) -> None:
        marks = self.picture.marks if self.picture else ()
        doubled = ROW_NUMBERS if self.has_labels else None
        self.layer.show((mark for mark in marks if mark.key != doubled), glide_ms)

    @property
    def grid(self) -> CanvasGrid | None:
        return CanvasGrid.over(self.viewport_spec) if self.has_grid else None

    def snapped(self, position: QPointF) -> Floats:
        """The place in the data's units, on the grid if it shows."""
        xy, grid = self.to_data(position), self.grid
        return grid.nearest(xy) if grid else xy

    def show_guides(self, grid: bool, labels: bool) -> None:
        if (grid, labels) != (self.has_grid, self.has_labels):
            self.has_grid, self.has_labels, self._axes = grid, labels, None
            self._show_marks(0)
            self.show_home(self.home)
            self._choose_legend()
            self._show_grid()
            self.viewport().update()

    def _show_grid(self) -> None:
        self._grid_lines.show(grid.marks() if (grid := self.grid) else ())

    def tick_values(self, axis: int, most: float) -> Ticks:
        """With a grid, each tick is on one of its lines."""
        if category := self.setup.points.plane.categories[axis]:
            return named_ticks(category.values, most)
        if (grid := self.grid) is None:
            return super().tick_values(axis, most)
        return grid.ticks(axis, 2.2 * most)

    @property
    def point_labels(self) -> PointLabels | None:
        if not (self.has_labels and self.setup.uses_points):
            return None
        pixels, size = self._point_pixels(), self.extent
        taken = [self.legend_place()[1]] if self.legend else []
        taken += [self.caption_box(m.text) for m in self.layer.marks if isinstance(m, Caption)]
        if self._labels is None or self._labels[0] is not pixels or self._labels[1] != taken:
            room = QRectF(30, 4, size.width() - 34, size.height() - 4 - TICKS)
            self._labels = pixels, taken, PointLabels.placed(self.setup.points, pixels, room, taken)
        return self._labels[2]

    def layers(self) -> tuple[Layer, ...]:
        return self._grid_lines, self.layer, self._points, self._notes

    def light(self, marks: tuple[Mark, ...]) -> None:
        self._lights = marks
        self._show_notes()

    def set_marks_mistakes(self, marked: bool) -> None:
        self.marks_mistakes = marked
        self._show_notes()

    @property
    def _styles(self) -> Styles:
        scene = self.picture.scene if self.picture else None
        return (scene.grouping, scene.sizing) if scene else (None, None)

    def linked(self) -> list[tuple[Floats, Ints]]:
        points = self.setup.points
        return [*super().linked(), *[(points.xy, points.ids)] * self.setup.uses_points]

    def show_points(self, glide_ms: int | None = 0) -> None:
        if self.in_use:
            self._placer.place(self.setup, self._styles, glide_ms)

    def _show_placed(self, placed: Placed, glide_ms: int | None) -> None:
        self._points.show(placed.marks, glide_ms)
        self._group_legend = placed.legend
        self.axis_labels = self.setup.points.plane.names if self.setup.uses_points else ("x", "y")
        self._show_notes()

    def _show_notes(self) -> None:
        notes, size = list(self._lights), point_size(self.setup.points)
        if self.marks_mistakes and self.picture:
            notes.append(
                Dots(
                    "mistakes",
                    self.picture.mistakes,
                    "negative",
                    "cross",
                    size,
                    legend="misclassified",
                )
            )
        if len(self.selected) and self.setup.uses_points:
            chosen = self.setup.points.xy[self.selection]
            notes.append(Dots("selected", chosen, "accent", "ring", size + 7, legend="selected"))
        self._notes.show(notes)
        self.entries = self._group_legend + entries((*self.layer.marks, *notes))
        self._choose_legend()
        self.viewport().update()

    def _fit(self) -> None:
        self._fitted_for_distance = self.setup.uses_distance
        self.set_bounds(fitted_bounds(self.setup, self.extent, self.has_legend, self.has_grid))

    def show_home(self, home: Viewport | None) -> None:
        """Shows all of that view, in its proportions; or else fits the data."""
        self.home = home
        if home is None:
            self._fit()
            return
        size = np.array([self.width(), self.height()]) / (home.width, home.height)
        half = home.bounds.size * size / size.min() / 2
        bounds = Bounds.around(home.bounds.centre + np.array([-half, half]))
        self.set_bounds(home.bounds if (size == 1).all() else bounds)

    def fit(self) -> None:
        self.moved.emit(None)

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        bounds = self.bounds
        pivot = bounds.centre if about is None else self.to_data(about)
        zoomed = pivot + (np.reshape(bounds, (2, 2)).T - pivot) / factor
        size = zoomed[1] - zoomed[0]
        # Stay where a pixel is still many floating-point steps wide.
        if (size > 1e-9 * np.maximum(np.abs(pivot), 1e-20)).all() and size.max() < 1e30:
            self._move_to(zoomed)

    def pan(self, offset: QPointF) -> None:
        shift = self.to_data(QPointF()) - self.to_data(offset)
        self._move_to(np.reshape(self.bounds, (2, 2)).T + shift)

    def shows(self, xy: Floats) -> bool:
        """With room to spare."""
        offsets = np.abs(xy - self.bounds.centre)
        return bool((offsets < 0.47 * self.bounds.size).all())

    def bring_into_view(self, xy: Floats) -> None:
        """Zooms out as far as it takes."""
        if not self.shows(xy):
            view = self.bounds
            both = Bounds.around(np.vstack([np.reshape(view, (2, 2)).T, xy]), 0.08)
            half = view.size * (both.size / view.size).max() / 2
            self._move_to(both.centre + np.array([-half, half]))

    def _move_to(self, corners: Floats) -> None:
        self.moved.emit(Viewport(Bounds.around(corners), self.width(), self.height()))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None and hasattr(self, "home"):
            self.show_home(self.home)
            self._choose_legend()
            self._show_grid()
            self.view_changed.emit()  # the size is part of it, even if the bounds stay

    def restyle(self) -> None:
        super().restyle()
        self.view_changed.emit()

    def _point_pixels(self) -> Floats:
        points, key = self.setup.points, (self.bounds, self.extent, self.setup.uses_points)
        if self._pixels is None or self._pixels[0] is not points or self._pixels[1] != key:
            xy = points.xy if self.setup.uses_points else np.zeros((0, 2))
            self._pixels, self._placed = (points, key, self.to_pixels(xy) / self.pixel), None
        return self._pixels[2]

    def _choose_legend(self) -> None:
        """On a small canvas, a whole legend would hide the picture, so only the classes stay."""
        self.legend = self.entries if self.has_legend else ()
        size = self.extent
        if size.width() * size.height() < SMALL_AREA and self.legend:
            classes = len(group_legend(self.setup.points, self._styles[0]))
            self.legend = self.legend[:classes] if self.setup.uses_points else ()

    def legend_place(self, hints: bool = True) -> tuple[Legend, QRectF, int]:
        """The legend, its box, and how many points lie there: none, if any corner is free."""
        xy, size, key = self._point_pixels(), self.extent, (self.legend, self.axis_labels, hints)
        if self._placed is None or self._placed[0] != key:
            name = min(text_width(self.axis_labels[1], 12, True), 200) + 16
            room = QRectF(name, 6, size.width() - name - 6, size.height() - 6 - TICKS)
            tried = [
                (legend, box)
                for text in (self.text_size, SMALL_LEGEND)
                for legend in [Legend(self.legend, room.width(), text, hints)]
                for box in corner_boxes(room, legend.size).values()
            ]
            # Smaller text at the top comes before a jump to the bottom.
            tried.sort(key=lambda each: each[1].top() > room.top())
            best, covered = freest([box for _, box in tried], xy)
            self._placed = key, (*tried[best], covered)
        return self._placed[1]

    def draw_legend(self, painter: QPainter, hints: bool) -> None:
        legend, box, covered = self.legend_place(hints)
        legend.draw(painter, box.topLeft())
        if covered:  # the points win
            to_pixels = self._transform() * QTransform.fromScale(1 / self.pixel, 1 / self.pixel)
            with saved(painter):
                painter.setClipRect(box)
                for item in self._points.items:
                    item.draw(painter, item.shown, to_pixels)

    def caption_box(self, text: str) -> QRectF:
        """The corner that the points and the curves leave freest."""
        curves = (m.paths for m in self.layer.marks if isinstance(m, Lines) and m.role == "ink")
        paths = [self.to_pixels(path) / self.pixel for paths in curves for path in paths]
        top = self.legend_place()[1].bottom() + 4 if self.legend else 6
        top = top if top < self.extent.height() / 2 else 30
        room = QRectF(44, top, self.extent.width() - 52, self.extent.height() - top - TICKS - 4)
        size = QSizeF(text_width(text, CAPTION, True), CAPTION + 4)
        boxes = list(corner_boxes(room, size).values())[::-1]
        # A curve through the words is worse than a few points under them.
        xy = np.concatenate([self._point_pixels(), *paths * 5])
        return boxes[freest(boxes, xy)[0]]

    def draw_over(self, painter: QPainter, on_screen: bool) -> None:
        super().draw_over(painter, on_screen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for mark in self.layer.marks:
            if isinstance(mark, Caption):
                draw_word(painter, self.caption_box(mark.text).topLeft(), mark.text, "ink", CAPTION)
        if labels := self.point_labels:
            labels.draw(painter, on_screen)
        room, scale = self.extent, look().scale
        if on_screen and self.setup.uses_points and not len(self.setup.points):
            foot = QPointF(room.width() / 2, room.height() / 2 + 30)
            draw_bubble(painter, room, EMPTY_HINT, foot, 15, PAPER, MUTED)
        elif self.picture is None and self.message and self.setup.comparing:
            foot = QPointF(room.width() / 2, room.height() - 23)
            draw_bubble(painter, room, self.message, foot, 13, WARNING_TINT, INK)
        painter.setPen(pen(ACCENT, 1.3))
        painter.setBrush(colour("accent", 0.08))
        if self.band is not None:
            painter.drawRect(QTransform.fromScale(1 / scale, 1 / scale).mapRect(self.band))
        if self.pointer is not None and self.brush_radius:
            painter.drawEllipse(self.pointer / scale, self.brush_radius, self.brush_radius)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.pointed.emit(None)

    def probe_text(self) -> str:
        if not self.probing or self.pointer is None or self.picture is None:
            return ""
        with np.errstate(all="ignore"):
            return self.picture.scene.probe(self.to_data(self.pointer))

    def tip(self) -> Tip | None:
        return Tip(text) if (text := self.probe_text()) else super().tip()
