"""The main picture: the user's points, the step's marks, and messages about them."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QPainter, QResizeEvent

from mlviz.algorithms.base import Ending
from mlviz.arrays import Bools, Bounds, Floats, Ints
from mlviz.data.plane import spread
from mlviz.data.sample import held_out_rows
from mlviz.scene.marks import Dots, Mark
from mlviz.scene.panels import Tip
from mlviz.scene.scene import Grouping, Sizing
from mlviz.training.messages import Frame, Picture
from mlviz.training.sampling import Viewport
from mlviz.views.links import Links
from mlviz.views.plot.bubbles import draw_bubble
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.item import ABOVE_POINTS, POINTS
from mlviz.views.plot.layer import Layer
from mlviz.views.plot.legend import Entry, entries
from mlviz.views.plot.point_marks import group_legend, point_marks, point_size
from mlviz.views.plot.view import PlotView
from mlviz.views.theme import ACCENT, INK, MUTED, PAPER, WARNING_TINT, colour
from mlviz.views.workspace import Workspace

EMPTY_HINT = "Click to place a point, or pick a shape on the left. Keys 1 to 8 choose the class."
EMPTY_VIEW = Bounds(-3, 3, -2, 2)
ROOM = (30, 30, 52, 56)  # pixels kept free when fitting: left, right, bottom, top


class Canvas(PlotView):
    text_size = 13
    view_changed = Signal()

    def __init__(self, workspace: Workspace, links: Links) -> None:
        super().__init__(links)
        self.setAccessibleName("Canvas")
        self.setMinimumSize(200, 200)
        self.workspace = workspace
        self.picture: Picture | None = None
        self.message, self.remark, self.alarming = "", "", False
        self.selected: Ints = np.zeros(0, dtype=int)  # point ids
        self.marks_mistakes = False
        # What the current tool shows at the mouse.
        self.brush_radius = 0.0
        self.band: QRectF | None = None
        self.probing = False
        self._points, self._notes = Layer(self.box, POINTS), Layer(self.box, ABOVE_POINTS + 1)
        self._lights: tuple[Mark, ...] = ()
        self._group_legend: tuple[Entry, ...] = ()
        self._fitted = True  # and so fitted again when resized
        self.box.sigRangeChanged.connect(self._on_range_changed)
        workspace.points_changed.connect(self.show_points)
        workspace.settings_changed.connect(self.show_points)
        links.marks_lit.connect(self.light)

    @property
    def viewport_spec(self) -> Viewport:
        return Viewport(self.bounds, self.width(), self.height())

    @property
    def selection(self) -> Bools:
        return np.isin(self.workspace.points.ids, self.selected)

    def select(self, chosen: Bools) -> None:
        self.selected = self.workspace.points.ids[chosen]
        self._show_notes()

    def clear_picture(self) -> None:
        self.picture, self.message, self.remark, self._lights = None, "", "", ()
        self.layer.show(())
        self.show_points()

    def show_frame(self, frame: Frame, glide_ms: int | None) -> None:
        restyle = any(self._styles)
        self.picture, self.message, self.remark = frame.picture, frame.message, frame.focused.remark
        self.alarming = frame.ending is not Ending.CONVERGED
        self.layer.show(frame.picture.marks if frame.picture else (), glide_ms)
        if restyle or any(self._styles):
            self.show_points(glide_ms)
        else:
            self._show_notes()

    def report(self, message: str) -> None:
        self.message, self.alarming = message, True
        self.viewport().update()

    def light(self, marks: tuple[Mark, ...]) -> None:
        self._lights = marks
        self._show_notes()

    def set_marks_mistakes(self, marked: bool) -> None:
        self.marks_mistakes = marked
        self._show_notes()

    @property
    def _styles(self) -> tuple[Grouping | None, Sizing | None]:
        scene = self.picture.scene if self.picture else None
        return (scene.grouping, scene.sizing) if scene else (None, None)

    def linked(self) -> list[tuple[Floats, Ints]]:
        points = self.workspace.points
        return [*super().linked(), *[(points.xy, points.ids)] * self.workspace.uses_points]

    def show_points(self, glide_ms: int | None = 0) -> None:
        workspace, points, (grouping, sizing) = self.workspace, self.workspace.points, self._styles
        if workspace.uses_points:
            held_out = held_out_rows(points.ids, workspace.share_held_out, workspace.seed)
            self._points.show(point_marks(points, held_out, grouping, sizing), glide_ms)
            self._group_legend, self.axis_labels = (
                group_legend(points, grouping),
                points.plane.names,
            )
        else:
            self._points.show(())
            self._group_legend, self.axis_labels = (), ("x", "y")
        self._show_notes()

    def _show_notes(self) -> None:
        notes, size = list(self._lights), point_size(self.workspace.points)
        if self.marks_mistakes and self.picture:
            notes.append(
                Dots(
                    "mistakes", self.picture.mistakes, "ink", "cross", size, legend="misclassified"
                )
            )
        if len(self.selected) and self.workspace.uses_points:
            chosen = self.workspace.points.xy[self.selection]
            notes.append(Dots("selected", chosen, "accent", "ring", size + 7, legend="selected"))
        self._notes.show(notes)
        self.legend = self._group_legend + entries((*self._points.marks, *self.layer.marks, *notes))
        self.viewport().update()

    def fit(self) -> None:
        """Shows all the data. Where distance matters, a circle in the model's units is round."""
        workspace, X = self.workspace, self.workspace.points.xy
        stretch = np.ones(2)
        if not workspace.uses_points:
            bounds = workspace.objective.bounds
        elif len(X) < 2:
            bounds = (
                Bounds.around(np.vstack([X + EMPTY_VIEW[::2], X + EMPTY_VIEW[1::2]]))
                if len(X)
                else EMPTY_VIEW
            )
        else:
            bounds, spreads = Bounds.around(X, 0.03), spread(X)
            lopsided = spreads.max() > 3 * spreads.min() and not workspace.algorithm.uses_distance
            plane = workspace.points.plane
            if workspace.points.regression:
                stretch = bounds.size / (self.width(), self.height())
            elif plane.axes and plane.axes[1] is not None:
                stretch = spreads if workspace.drawing.standardize or lopsided else stretch
            elif plane.axes:
                bounds = bounds._replace(bottom=0, top=0)
        left, right, bottom, top = ROOM if workspace.uses_points else (0, 0, 0, 0)
        size = np.array([self.width(), self.height()])
        per_pixel = stretch * (bounds.size / stretch / (size - (left + right, bottom + top))).max()
        centre = bounds.centre + per_pixel * (right - left, top - bottom) / 2
        self.set_bounds(Bounds.around(centre + np.outer([-0.5, 0.5], size * per_pixel)))
        self._fitted = True

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        bounds = self.bounds
        pivot = bounds.centre if about is None else self.to_data(about)
        zoomed = pivot + (np.reshape(bounds, (2, 2)).T - pivot) / factor
        size = zoomed[1] - zoomed[0]
        # Stay where a pixel is still many floating-point steps wide.
        if (size > 1e-9 * np.maximum(np.abs(pivot), 1e-20)).all() and size.max() < 1e30:
            self.set_bounds(Bounds.around(zoomed))

    def pan(self, offset: QPointF) -> None:
        shift = self.to_data(QPointF()) - self.to_data(offset)
        self.set_bounds(Bounds.around(np.reshape(self.bounds, (2, 2)).T + shift))

    def _on_range_changed(self) -> None:
        self._fitted = False
        self.view_changed.emit()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if event is None or not hasattr(self, "_fitted"):
            super().resizeEvent(event)
            return
        before, bounds, fitted = self.box.size(), self.bounds, self._fitted
        super().resizeEvent(event)
        if fitted:
            self.fit()
        else:  # at the same scale, so that circles stay round
            half = (
                bounds.size * (self.width() / before.width(), self.height() / before.height()) / 2
            )
            self.set_bounds(Bounds.around(np.array([bounds.centre - half, bounds.centre + half])))

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        super().drawForeground(painter, rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        middle, bottom = self.width() / 2, self.height() - 23.0
        if self.workspace.uses_points and not len(self.workspace.points):
            text = f"{self.message}\n{EMPTY_HINT}".strip()
            draw_bubble(
                painter,
                self.size(),
                text,
                QPointF(middle, self.height() / 2 + 30),
                15,
                PAPER,
                MUTED,
            )
        else:
            if self.message:
                fill = WARNING_TINT if self.alarming else PAPER
                bottom = (
                    draw_bubble(
                        painter, self.size(), self.message, QPointF(middle, bottom), 14, fill, INK
                    )
                    - 4
                )
            if self.remark:
                draw_bubble(
                    painter, self.size(), self.remark, QPointF(middle, bottom), 12, PAPER, MUTED
                )
        painter.setPen(pen(ACCENT, 1.3))
        painter.setBrush(colour("accent", 0.08))
        if self.band is not None:
            painter.drawRect(self.band)
        if self.pointer is not None and self.brush_radius:
            painter.drawEllipse(self.pointer, self.brush_radius, self.brush_radius)
        self.draw_tip(painter)

    def probe_text(self) -> str:
        if not self.probing or self.pointer is None or self.picture is None:
            return ""
        with np.errstate(all="ignore"):
            return self.picture.scene.probe(self.to_data(self.pointer))

    def tip(self) -> Tip | None:
        return Tip(text) if (text := self.probe_text()) else super().tip()
