"""The data table's keys, which are a spreadsheet's, and the sizes of its text and columns."""

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QTableView, QWidget

from mlviz.arrays import Floats
from mlviz.data.sheets import PointsSheet
from mlviz.training.row_table import SETS
from mlviz.views.inspector.sheet_model import Index, SheetModel
from mlviz.views.keys import keys_here
from mlviz.views.plot.text import text_width
from mlviz.views.theme import look, px

Key = Qt.Key
ENTER = Key.Key_Return, Key.Key_Enter
LEAVING_KEYS = *ENTER, Key.Key_Tab, Key.Key_Backtab
PLAYING_KEYS = Key.Key_Space, Key.Key_F5
CLICKER_KEYS = Key.Key_Left, Key.Key_Right, Key.Key_PageUp, Key.Key_PageDown
USUAL_TEXT, LARGE_TEXTS = 12, range(30, 11, -1)
ROW_HEIGHT, PADDING, NARROWEST, WIDEST = 1.7, 1.15, 2.9, 24  # in sizes of the text
FLUSH = "QLineEdit { padding: 0; border-radius: 0; } ::section:horizontal { padding-left: 1px; }"
MEASURED_CELLS, FEWEST_ROWS = 400, 8


class CellDelegate(QStyledItemDelegate):
    left = Signal(QLineEdit, int)  # by that key

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not (isinstance(editor, QLineEdit) and editor.isModified()):
            super().setEditorData(editor, index)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        pressed = event.type() == QEvent.Type.KeyPress
        if pressed and isinstance(event, QKeyEvent) and event.key() in LEAVING_KEYS:
            self.left.emit(editor, event.key())
            return True
        return super().eventFilter(editor, event)


class SheetView(QTableView):
    def __init__(self, cells: SheetModel, large: bool) -> None:
        super().__init__()
        self._cells, self._large = cells, large
        self._fitted: object = None
        self._widths: dict[tuple[int, str], float] = {}
        self._blank_shown = not large  # on the stage, only while the table has the keys
        delegate = CellDelegate(self)
        delegate.left.connect(self._leave_cell)
        self.setItemDelegate(delegate)
        self.setModel(cells)
        self.setAccessibleName("The data")
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setHighlightSections(False)
        cells.modelReset.connect(self._start_over)
        self.verticalScrollBar().valueChanged.connect(lambda _: self.fit_columns())

    def _start_over(self) -> None:
        self._fitted, self._widths = None, {}
        self._show_blank(self._blank_shown)

    # Typing

    def start_typing(self) -> None:
        if self._cells.sheet:
            self.setFocus()
            self._go_to(self._cells.blank_row, 0)

    def _go_to(self, row: int, column: int, typing: bool = False) -> None:
        self.setCurrentIndex(index := self._cells.index(row, column))
        self.scrollTo(index)
        if typing and index.isValid():
            self.edit(index)

    def _leave_cell(self, editor: QLineEdit, key: int) -> None:
        cells, index, text = self._cells, self.currentIndex(), editor.text()
        row, column = index.row(), index.column()
        is_new, step = row == cells.blank_row, -1 if key == Key.Key_Backtab else 1
        self.closeEditor(editor, CellDelegate.EndEditHint.NoHint)
        if not cells.setData(index, text):
            self._go_to(row, column, typing=True)
            if isinstance(again := self.indexWidget(index), QLineEdit):
                again.setText(text)
                again.selectAll()
            return
        if is_new and column == 0 and step > 0 and cells.sheet:
            column = len(cells.sheet.cells_in(text)) - 1
        if is_new and (key in ENTER or column + step >= len(cells.names)):
            self._finish_row()
        elif key in ENTER:
            self._go_to(row + 1, column if row + 1 < cells.blank_row else 0)
        else:
            row, column = divmod(max(row * len(cells.names) + column + step, 0), len(cells.names))
            self._go_to(row, column, typing=True)

    def _finish_row(self) -> None:
        """Or goes to the cell that it still needs."""
        cells = self._cells
        if cells.draft and cells.missing is not None:
            self._go_to(cells.blank_row, cells.missing, typing=True)
        elif not cells.draft or cells.add_draft():
            self._go_to(cells.blank_row, 0)

    def remove_selected(self) -> None:
        rows, selection = np.zeros(self._cells.blank_row, bool), self.selectionModel().selection()
        for span in map(selection.at, range(selection.count())):
            rows[span.top() : span.bottom() + 1] = True
        self._cells.remove(rows)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cells, index, key = self._cells, self.currentIndex(), event.key()
        if key == Key.Key_Escape:
            cells.discard_draft()
            self.clearFocus()
        elif QKeySequence(key) in keys_here("Del") or key == Key.Key_Delete:
            self.remove_selected()
        elif key in ENTER and index.row() == cells.blank_row and cells.draft:
            self._finish_row()
        elif key in ENTER:
            if cells.flags(index) & Qt.ItemFlag.ItemIsEditable:
                self.edit(index)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """A key in a computed cell would otherwise jump to another row."""

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        cells, index = self._cells, self.indexAt(event.position().toPoint())
        if index.column() == cells.set_column and index.row() < cells.blank_row:
            cells.setData(index, SETS[index.data() == SETS[0]])
        else:
            super().mouseDoubleClickEvent(event)

    def event(self, event: QEvent) -> bool:
        # It is a place to type, so it keeps plain keys from the window's shortcuts.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            commanding = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if not commanding and event.key() not in PLAYING_KEYS + CLICKER_KEYS * self._large:
                event.accept()
                return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._show_blank(True)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._show_blank(
            not self._large or self.isAncestorOf(self.window().focusWidget() or self.window())
        )

    def _show_blank(self, shown: bool) -> None:
        self._blank_shown = shown
        if self._large:
            self.setRowHidden(self._cells.blank_row, not shown)

    # Sizes

    def restyle(self) -> None:
        self.fit_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def fit_columns(self) -> None:
        """To the cells in view. A column never narrows again, or it would jump at every step."""
        cells = self._cells
        if not (cells.sheet and self.isVisible()):
            return
        top, count = max(self.rowAt(0), 0), cells.columnCount()
        rows = range(top, min(top + min(MEASURED_CELLS // count + 1, 50), cells.blank_row))
        names = list(enumerate(cells.headings))
        self._widths = {
            name: max(self._widths.get(name, 0), self._width(*name, rows)) for name in names
        }
        fitted = self._widths, cells.blank_row, self.size(), look().scale
        if fitted != self._fitted:
            self._fitted = fitted
            self._share_room(np.array(list(self._widths.values())))

    def _width(self, column: int, heading: str, rows: range) -> float:
        """In sizes of the text."""
        texts = heading, *(self._cells.text(row, column) for row in rows)
        widest = max(text_width(text[:100], 20) for text in texts) / 20
        return min(max(widest + PADDING, NARROWEST + 0.6 * (column == 0)), WIDEST)

    def _share_room(self, widths: Floats) -> None:
        """On the stage, the text is as large as lets every column and the first rows fit."""
        cells, scale, size = self._cells, look().scale, USUAL_TEXT
        numbers = 0.65 * len(str(cells.blank_row)) + PADDING
        room = self.width() / scale - 12  # less the scroll bar
        if self._large:
            lines = ROW_HEIGHT * (min(cells.blank_row, FEWEST_ROWS) + 1.5)
            most = min(room / (widths.sum() + numbers), self.height() / scale / lines)
            size = next((each for each in LARGE_TEXTS if each <= most), LARGE_TEXTS[-1])
        self._set_text_size(size)
        self.verticalHeader().setFixedWidth(px(numbers * size))
        room = room / size - numbers
        self._lead_with_computed(widths[: cells.first_computed].sum() > room - NARROWEST)
        for column, width in enumerate(widths * min(max(room / widths.sum(), 1), 2)):
            self.setColumnWidth(column, int(width * size * scale))

    def _set_text_size(self, size: int) -> None:
        style = f"QTableView, QHeaderView::section, QLineEdit {{ font-size: {px(size)}px; }}"
        if (style := style + FLUSH) != self.styleSheet():
            self.setStyleSheet(style)
        self.verticalHeader().setDefaultSectionSize(px(max(ROW_HEIGHT * size, 23)))

    def _lead_with_computed(self, leading: bool) -> None:
        """After many features they would be out of sight. The target goes with them."""
        cells, header = self._cells, self.horizontalHeader()
        first = len(cells.names) - isinstance(cells.sheet, PointsSheet)
        # With no number to plot, the table is the only picture of the features.
        unplotted = isinstance(cells.sheet, PointsSheet) and not cells.sheet.data.has_numbers
        first *= bool(leading and cells.computed and not unplotted)
        order = [*range(first, header.count()), *range(first)]
        for position, column in enumerate(order):
            header.moveSection(header.visualIndex(column), position)
