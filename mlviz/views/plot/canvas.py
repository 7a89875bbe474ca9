"""The main picture: the user's points, the step's marks, and messages about them."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent

from mlviz.algorithms.base import Ending
from mlviz.arrays import Bools, Bounds, Ints
from mlviz.data.points import look_up
from mlviz.data.sample import held_out_rows, spread
from mlviz.scene.marks import Dots, Mark
from mlviz.scene.scene import Grouping
from mlviz.training.messages import Frame, Picture
from mlviz.training.sampling import Viewport
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.item import ABOVE_POINTS, POINTS
from mlviz.views.plot.layer import Layer
from mlviz.views.plot.legend import Entry, entries
from mlviz.views.plot.view import PlotView
from mlviz.views.theme import ACCENT, INK, LINE, MUTED, PAPER, WARNING_TINT, colour, font
from mlviz.views.workspace import Workspace

EMPTY_HINT = "Click to place a point, or pick a shape on the left. Keys 1 to 8 choose the class."
EMPTY_VIEW = Bounds(-3, 3, -2, 2)
MOST_NAMED_GROUPS = 10
ROOM = (30, 30, 52, 56)  # pixels kept free when fitting: left, right, bottom, top


class Canvas(PlotView):
    text_size = 13
    view_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Canvas")
        self.setMinimumSize(320, 240)
        self.workspace = workspace
        self.picture: Picture | None = None
        self.message, self.remark, self.alarming = "", "", False
        self.selected: Ints = np.zeros(0, dtype=int)  # point ids
        self.marks_mistakes = False
        # What the current tool shows at the mouse.
        self.pointer: QPointF | None = None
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
        regroup = self._grouping is not None
        self.picture, self.message, self.remark = frame.picture, frame.message, frame.remark
        self.alarming = frame.ending is not Ending.CONVERGED
        self.layer.show(frame.picture.marks if frame.picture else (), glide_ms)
        if regroup or self._grouping:
            self.show_points()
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
    def _grouping(self) -> Grouping | None:
        return self.picture.scene.grouping if self.picture else None

    @property
    def _point_size(self) -> int:
        return int(np.interp(len(self.workspace.points), [300, 1000, 5000], [10, 7, 4]))

    def show_points(self) -> None:
        workspace, points, grouping = self.workspace, self.workspace.points, self._grouping
        groups, names = points.y, points.class_names
        if grouping:
            groups, names = look_up(points.ids, grouping.ids, grouping.groups, -1), grouping.names
        held_out = held_out_rows(points.ids, workspace.test_share, workspace.seed)
        marks = (
            Dots("training", points.X[~held_out], groups[~held_out], "point", self._point_size),
            Dots(
                "held out",
                points.X[held_out],
                groups[held_out],
                "hollow",
                self._point_size,
                legend="held out",
            ),
        )
        present = np.flatnonzero(np.bincount(groups + 1)) - 1
        self._group_legend = tuple(
            Entry(names[k] if k >= 0 else "in no cluster yet", "point", int(k), 9)
            for k in present[: MOST_NAMED_GROUPS * workspace.uses_points]
        )
        self.axis_labels = points.feature_names if workspace.uses_points else ("x", "y")
        self._points.show(marks if workspace.uses_points else ())
        self._show_notes()

    def _show_notes(self) -> None:
        notes, size = list(self._lights), self._point_size
        if self.marks_mistakes and self.picture:
            notes.append(
                Dots(
                    "mistakes", self.picture.mistakes, "ink", "cross", size, legend="misclassified"
                )
            )
        if len(self.selected) and self.workspace.uses_points:
            chosen = self.workspace.points.X[self.selection]
            notes.append(Dots("selected", chosen, "accent", "ring", size + 7, legend="selected"))
        self._notes.show(notes)
        self.legend = self._group_legend + entries((*self._points.marks, *self.layer.marks, *notes))
        self.viewport().update()

    def fit(self) -> None:
        """Shows all the data. Where distance matters, a circle in the model's units is round."""
        workspace, X = self.workspace, self.workspace.points.X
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
            stretch = spreads if workspace.drawing.standardize or lopsided else stretch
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

    def leaveEvent(self, _: QEvent) -> None:
        self.pointer = None
        self.viewport().update()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        super().drawForeground(painter, rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        middle, bottom = self.width() / 2, self.height() - 23.0
        if self.workspace.uses_points and not len(self.workspace.points):
            text = f"{self.message}\n{EMPTY_HINT}".strip()
            self._draw_bubble(
                painter, text, QPointF(middle, self.height() / 2 + 30), 15, PAPER, MUTED
            )
        else:
            if self.message:
                fill = WARNING_TINT if self.alarming else PAPER
                bottom = (
                    self._draw_bubble(painter, self.message, QPointF(middle, bottom), 14, fill, INK)
                    - 4
                )
            if self.remark:
                self._draw_bubble(painter, self.remark, QPointF(middle, bottom), 12, PAPER, MUTED)
        painter.setPen(pen(ACCENT, 1.3))
        painter.setBrush(colour("accent", 0.08))
        if self.band is not None:
            painter.drawRect(self.band)
        if self.pointer is not None and self.brush_radius:
            painter.drawEllipse(self.pointer, self.brush_radius, self.brush_radius)
        if self.pointer is not None and self.probe_text():
            above = self.pointer + QPointF(0, -12 if self.pointer.y() > 100 else 90)
            self._draw_bubble(painter, self.probe_text(), above, 14, INK, PAPER)

    def probe_text(self) -> str:
        if not self.probing or self.pointer is None or self.picture is None:
            return ""
        with np.errstate(all="ignore"):
            return self.picture.scene.probe(self.to_data(self.pointer))

    def _draw_bubble(
        self, painter: QPainter, text: str, foot: QPointF, size: int, fill: str, ink: str
    ) -> float:
        """Draws text in a box that stands on `foot`, and returns the box's top."""
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.setFont(font(size))
        box = painter.boundingRect(QRectF(0, 0, self.width() - 70, 0), flags, text).adjusted(
            -10, -4, 10, 4
        )
        box.moveBottom(foot.y())
        box.moveLeft(max(2, min(foot.x() - box.width() / 2, self.width() - box.width() - 2)))
        painter.setPen(pen(LINE))
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(box, 7, 7)
        painter.setPen(QColor(ink))
        painter.drawText(box.adjusted(9, 0, -9, 0), flags, text)
        return box.top()
