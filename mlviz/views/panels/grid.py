"""A matrix of tinted cells, which may be clicked or typed into."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit

from mlviz.scene.panels import Grid, Tip
from mlviz.views.links import Links
from mlviz.views.panels.painted import (
    LEFT,
    LIT,
    MIDDLE,
    RIGHT,
    USUAL_WIDTH,
    PaintedPanel,
    draw_centred,
    draw_text,
)
from mlviz.views.plot.bitmap import draw_cells
from mlviz.views.plot.glyphs import pen
from mlviz.views.plot.text import text_width
from mlviz.views.theme import (
    ACCENT,
    GROUPS,
    INK,
    LINE,
    MUTED,
    PAPER,
    channels,
    font,
    look,
    px,
    tinted,
)

FULL_TINT = 0.62
TALLEST = 420
LEGIBLE = 9  # pixels of cell that a name or a number needs
MOST_OUTLINES = 400


class Layout(NamedTuple):
    cells: QRectF
    width: float  # of one cell
    height: float
    upright: bool  # the columns' names fit without being turned

    def cell(self, row: int, column: int) -> QRectF:
        left, top = self.cells.left() + column * self.width, self.cells.top() + row * self.height
        return QRectF(left, top, self.width, self.height)


class GridView(PaintedPanel[Grid]):
    stretches = True

    def __init__(self, links: Links, large: bool) -> None:
        super().__init__(links, large)
        self.editor = QLineEdit(self, alignment=Qt.AlignmentFlag.AlignCenter)
        self.editor.setAccessibleName("Cell")
        self.editor.hide()
        self.editor.editingFinished.connect(self._typed)
        self._editing = 0, 0

    def show_panel(self, panel: Grid, glide_ms: int | None) -> None:
        super().show_panel(panel, glide_ms)
        match self.links.pinned_by:
            case (key, int(row), int(column)) if key == panel.key and panel.members:
                inside = row < panel.tints.shape[0] and column < panel.tints.shape[1]
                self._pin(row, column) if inside else self.links.pin()

    def _margins(self) -> tuple[float, float, bool]:
        grid, advance = self.panel, partial(text_width, size=self.text_size)
        left = min(max(map(advance, grid.row_names), default=-9) + 9, 0.34 * self.width())
        width, longest = (self.width() - left) / grid.tints.shape[1], 0.0
        if width >= LEGIBLE:
            longest = max(map(advance, grid.column_names), default=0)
        upright = longest + 3 <= width
        return left, 0 if not longest else self.row if upright else min(longest + 8, 105), upright

    def needed_height(self) -> int:
        return int(self._margins()[1] + min(len(self.panel.tints) * (self.row + 3), TALLEST)) + 1

    def usual_size(self) -> tuple[float, float]:
        rows, columns = self.panel.tints.shape
        return max(USUAL_WIDTH, 100 + 50 * columns), max(240, 70 + 24 * rows)

    def _take_height(self) -> None:
        """In an enlarged interface, it gives some of that size back to keep its numbers."""
        super()._take_height()
        usual = self.magnification
        smaller = (n / 8 for n in (7, 6, 5) if self.large and n / 8 * look().scale >= 1)
        for magnification in (usual, *smaller):
            self.magnification = magnification
            if self._shows_text(self.layout_now()):
                return
        self.magnification = usual

    def layout_now(self) -> Layout:
        (left, top, upright), (rows, columns) = self._margins(), self.panel.tints.shape
        width, height = (
            (self.width() - left - 1) / columns,
            min((self.height() - top - 1) / rows, 56 if self.magnification == 1 else 140),
        )
        return Layout(QRectF(left, top, width * columns, height * rows), width, height, upright)

    def _at(self, pointer: QPointF | None) -> tuple[int, int] | None:
        """The row and column, where -1 is the names."""
        if pointer is None:
            return None
        layout, (rows, columns) = self.layout_now(), self.panel.tints.shape
        row = max(int((pointer.y() - layout.cells.top()) // max(layout.height, 1e-9)), -1)
        column = max(int((pointer.x() - layout.cells.left()) // max(layout.width, 1e-9)), -1)
        return (row, column) if row < rows and column < columns else None

    def hover(self, pointer: QPointF | None) -> None:
        grid, (row, column) = self.panel, self._at(pointer) or (-1, -1)
        if row >= 0 and grid.row_ids:
            self.links.hover(grid.row_ids[row])
        else:
            self.links.hover(grid.column_ids[column] if column >= 0 and grid.column_ids else None)

    def tip(self, pointer: QPointF) -> Tip | None:
        grid, layout, (row, column) = self.panel, self.layout_now(), self._at(pointer) or (-1, -1)
        if min(row, column) < 0 or self._shows_text(layout):
            return None
        names = [*grid.row_names[row : row + 1], *grid.column_names[column : column + 1]]
        return Tip(f"{', '.join(names)}\n{grid.text(row, column)}".strip())

    def click(self, pointer: QPointF) -> None:
        self.editor.clearFocus()
        grid, (row, column) = self.panel, self._at(pointer) or (-1, -1)
        if row >= 0 and column < 0 and grid.click_row:
            self.links.settings_asked.emit(grid.click_row(row))
        elif min(row, column) >= 0 and grid.members:
            again = self.links.pinned_by == (grid.key, row, column)
            self.links.pin() if again else self._pin(row, column)
        elif min(row, column) >= 0 and grid.edit:
            box, self._editing = self.layout_now().cell(row, column), (row, column)
            width, height = max(box.width(), 44), max(box.height(), 24)
            corner = min(box.left(), self.width() - width), box.top()
            self.editor.setGeometry(*(px(self.magnification * n) for n in (*corner, width, height)))
            guess = grid.faint is not None and grid.faint[row, column]
            self.editor.setText("" if guess else grid.text(row, column))
            self.editor.selectAll()
            self.editor.show()
            self.editor.setFocus()

    def _pin(self, row: int, column: int) -> None:
        assert self.panel.members is not None
        self.links.pin(self.panel.members(row, column), (self.panel.key, row, column))

    def _typed(self) -> None:
        modified, (row, column) = self.editor.isModified(), self._editing
        self.editor.setModified(False)
        self.editor.clearFocus()
        self.editor.hide()
        rows, columns = self.panel.tints.shape
        if modified and self.panel.edit and row < rows and column < columns:
            try:
                self.links.data_edited.emit(self.panel.edit(row, column, self.editor.text()))
            except ValueError as error:
                self.links.refused.emit(str(error))

    @staticmethod
    def _shows_text(layout: Layout) -> bool:
        return layout.height >= 13 and layout.width >= 20

    def draw(self, painter: QPainter) -> None:
        grid, layout = self.panel, self.layout_now()
        self._draw_tints(painter, layout)
        if len(self.links.lit):
            self._draw_lights(painter, layout)
        self._draw_names(painter, layout)
        if self._shows_text(layout):
            self._draw_texts(painter, layout)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(LINE))
        painter.drawRect(layout.cells)
        painter.setPen(pen(ACCENT, 2.5 if min(layout.width, layout.height) > LEGIBLE else 1))
        touched = np.zeros((0, 2), int) if grid.touched is None else np.argwhere(grid.touched)
        if len(touched) > MOST_OUTLINES:  # one outline round them all
            painter.drawRect(layout.cell(*touched.min(axis=0)) | layout.cell(*touched.max(axis=0)))
        else:
            for row, column in touched.tolist():
                painter.drawRect(layout.cell(row, column))
        match self.links.pinned_by:
            case (grid.key, int(row), int(column)):
                painter.setPen(pen(INK, 2.6))
                painter.drawRect(layout.cell(row, column).adjusted(1, 1, -1, -1))

    def _draw_tints(self, painter: QPainter, layout: Layout) -> None:
        grid = self.panel
        amount = np.clip(grid.tints, -1, 1)
        if isinstance(grid.role, np.ndarray):
            above = np.array([channels(k) for k in range(len(GROUPS))])[grid.role % len(GROUPS)]
        else:
            above = np.array(channels(grid.role))
        towards = np.where(amount[..., None] > 0, above, channels("negative"))
        draw_cells(painter, layout.cells, tinted(towards, FULL_TINT * np.abs(amount)))
        rows, columns = grid.tints.shape
        if min(layout.width, layout.height) >= LEGIBLE:
            cells = layout.cells
            left, top, width, height = cells.x(), cells.y(), cells.width(), cells.height()
            for row in range(1, rows):
                painter.fillRect(QRectF(left, top + row * layout.height, width, 1), PAPER)
            for column in range(1, columns):
                painter.fillRect(QRectF(left + column * layout.width, top, 1, height), PAPER)

    def _draw_lights(self, painter: QPainter, layout: Layout) -> None:
        grid, cells = self.panel, layout.cells
        for row in np.flatnonzero(np.isin(grid.row_ids, self.links.lit)).tolist():
            painter.fillRect(
                QRectF(0, layout.cell(row, 0).top(), cells.right(), layout.height), LIT
            )
        for column in np.flatnonzero(np.isin(grid.column_ids, self.links.lit)).tolist():
            painter.fillRect(
                QRectF(layout.cell(0, column).left(), 0, layout.width, cells.bottom()), LIT
            )

    def _draw_names(self, painter: QPainter, layout: Layout) -> None:
        grid, cells = self.panel, layout.cells
        painter.setFont(font(max(min(self.text_size, int(layout.height)), 1)))
        for row, name in enumerate(grid.row_names if layout.height >= LEGIBLE else ()):
            box = QRectF(0, layout.cell(row, 0).center().y() - 10, cells.left() - 6, 20)
            draw_text(painter, box, RIGHT, name)
        painter.setFont(font(max(min(self.text_size, int(layout.width)), 1)))
        for column, name in enumerate(grid.column_names if cells.top() else ()):
            left = layout.cell(0, column).left()
            if layout.upright:
                draw_text(painter, QRectF(left, 0, layout.width, cells.top()), MIDDLE, name)
                continue
            painter.save()
            painter.translate(left + layout.width / 2, cells.top() - 4)
            painter.rotate(-90)
            draw_text(painter, QRectF(0, -10, cells.top() - 4, 20), LEFT, name)
            painter.restore()

    def _draw_texts(self, painter: QPainter, layout: Layout) -> None:
        grid = self.panel
        largest = min(self.text_size + 3, 0.62 * layout.height)
        left, top = layout.cell(0, 0).center().x(), layout.cell(0, 0).center().y()
        faints = np.zeros(grid.tints.shape, bool) if grid.faint is None else grid.faint
        styles = defaultdict(list)
        for row, flags in enumerate(faints.tolist()):
            for column, faint in enumerate(flags):
                if text := grid.text(row, column):
                    size = int(min(largest, 1.5 * layout.width / max(len(text), 2.5)))
                    x, y = left + column * layout.width, top + row * layout.height
                    styles[size, faint].append((x, y, text))
        for (size, faint), texts in styles.items():
            painter.setPen(MUTED if faint else INK)
            typeface = font(max(size - faint, 9), bold=grid.faint is not None and not faint)
            draw_centred(painter, typeface, int(layout.width), texts)
