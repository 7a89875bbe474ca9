"""The coordinates in which a mark stays on what it marks, whatever the size of its panel.

A stroke's `panel` is a panel's name, then " @ " and the part of it that the points are relative to.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtWidgets import QAbstractScrollArea, QTableView, QWidget

from mlviz.arrays import Floats
from mlviz.views.inspector.code_view import CodeView
from mlviz.views.inspector.formula_view import FormulaView
from mlviz.views.panels.diagram import DiagramView
from mlviz.views.panels.grid import GridView
from mlviz.views.panels.painted import PaintedPanel
from mlviz.views.panels.space.view import SpaceView
from mlviz.views.plot.canvas import Canvas
from mlviz.views.plot.view import PlotView
from mlviz.views.theme import px

PART, AND = " @ ", "; "
NEAR = 8  # pixels between a stroke and a node or symbol that it marks


class Anchor(NamedTuple):
    origin: Floats  # in the view's pixels
    unit: Floats

    @classmethod
    def of(cls, left: float, top: float, width: float, height: float) -> "Anchor":
        return cls(np.array([left, top], float), np.array([width or 1, height or 1], float))

    def to_pixels(self, points: Floats) -> Floats:
        return np.asarray(self.origin + self.unit * points)

    def from_pixels(self, pixels: Floats) -> Floats:
        return np.asarray((pixels - self.origin) / self.unit)


def surface_of(view: QWidget) -> QWidget:
    """The widget whose pixels the anchors speak of."""
    return view.viewport() if isinstance(view, QAbstractScrollArea) else view


def part_under(view: QWidget, pixels: Floats) -> str:
    """A plot's axes, or the outermost nodes or symbols that the stroke covers, or nothing."""
    if isinstance(view, PlotView):
        return _axes_of(view)
    if isinstance(view, SpaceView):
        return _side_of(view)
    low, high = pixels.min(axis=0) - px(NEAR), pixels.max(axis=0) + px(NEAR)
    reach = QRectF(*low.tolist(), *(high - low).tolist())
    covered = {name: box for name, box in _landmarks(view).items() if box.intersects(reach)}
    if not covered:
        return ""
    edges = np.array([box.getCoords() for box in covered.values()])
    outermost = {*edges[:, :2].argmin(axis=0), *edges[:, 2:].argmax(axis=0)}
    return AND.join(name for n, name in enumerate(covered) if n in outermost)


def anchor_of(view: QWidget, part: str) -> Anchor | None:
    """None while that part is not shown."""
    if isinstance(view, PlotView):
        return _in_data(view) if part in ("", _axes_of(view)) else None
    if isinstance(view, SpaceView):
        return _in_space(view) if part == _side_of(view) else None
    if not part:
        return _whole(view)
    landmarks, around = _landmarks(view), QRectF()
    for name in part.split(AND):
        if name not in landmarks:
            return None
        around = around.united(landmarks[name])
    return Anchor.of(around.x(), around.y(), around.width(), around.height())


def _axes_of(view: PlotView) -> str:
    if isinstance(view, Canvas) and view.setup.uses_points and not view.setup.points.plane.axes:
        return "principal components"  # whose names change with every point
    return AND.join(view.axis_labels)


def _in_data(view: PlotView) -> Anchor:
    bounds, area = view.bounds, view.area
    across, up = np.array([area.width(), -area.height()]) / bounds.size
    return Anchor.of(
        area.left() - across * bounds.left, area.bottom() - up * bounds.bottom, across, up
    )


def _side_of(view: SpaceView) -> str:
    """A mark on a 3D panel fits only the side that it was seen from."""
    seen, labels = view.projection, view.panel.labels
    if seen.is_flat:
        return AND.join(labels[:2])
    return AND.join([*labels, f"from {seen.camera.azimuth:.0f}°, {seen.camera.elevation:.0f}°"])


def _in_space(view: SpaceView) -> Anchor:
    seen, bounds = view.projection, view.panel.bounds
    centre, unit = view.scale * np.array([seen.centre, seen.scales])
    if not seen.is_flat:
        return Anchor(centre, unit)
    unit = unit * seen.sides[:2] * (2, -2) / bounds.size
    return Anchor(centre - unit * bounds.centre, unit)


def _whole(view: QWidget) -> Anchor:
    size: QSize = QWidget.size(view)
    if isinstance(view, QTableView):
        corner = view.columnViewportPosition(0), view.rowViewportPosition(0)
        return Anchor.of(*corner, view.horizontalHeader().length(), view.rowHeight(0))
    if isinstance(view, CodeView):
        return Anchor.of(0, -view.verticalScrollBar().value() * view.scale, view.scale, view.scale)
    if isinstance(view, FormulaView):
        return Anchor.of(0, 0, view.scale, view.scale)
    if isinstance(view, GridView):
        cell = _scaled(view.layout_now().cell(0, 0), view.scale * view.magnification)
        return Anchor.of(cell.x(), cell.y(), cell.width(), cell.height())
    if isinstance(view, PaintedPanel) and not view.stretches:
        return Anchor.of(0, 0, size.width(), view.row * view.scale * view.magnification)
    return Anchor.of(0, 0, size.width(), size.height())


def _landmarks(view: QWidget) -> dict[str, QRectF]:
    """What moves about when a tree is laid out again, or when text wraps."""
    if isinstance(view, DiagramView):
        return _numbered(zip(_paths(view), view.boxes(), strict=True), view.scale)
    if isinstance(view, FormulaView):
        return _numbered(((f"symbol {n}", box) for n, box in view.spots), view.scale)
    if isinstance(view, CodeView):
        return _numbered(((variable.name, box) for variable, box in view.names()), view.scale)
    return {}


def _paths(view: DiagramView) -> list[str]:
    """Each node's turns from the root, which stay the same as the tree grows."""
    paths, children = ["node"] * len(view.panel.nodes), Counter[int]()
    for parent, child, _ in sorted(view.panel.links):
        children[parent] += 1
        paths[child] = f"{paths[parent]}.{children[parent]}"
    return paths


def _numbered(boxes: Iterable[tuple[str, QRectF]], scale: float) -> dict[str, QRectF]:
    seen, found = Counter[str](), {}
    for name, box in boxes:
        seen[name] += 1
        found[f"{name} #{seen[name]}"] = _scaled(box, scale)
    return found


def _scaled(box: QRectF, scale: float) -> QRectF:
    return QRectF(box.topLeft() * scale, box.size() * scale)
