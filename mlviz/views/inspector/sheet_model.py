"""The data table's cells: the data, each point's set, what the step computed, and a blank row."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from mlviz.arrays import Bools
from mlviz.data.sheets import SHEETS, Sheet
from mlviz.data.typed import typed_number
from mlviz.document.setup import Setup
from mlviz.scene.words import number
from mlviz.training.row_table import SETS, ComputedColumn, RowTable
from mlviz.views.links import Links
from mlviz.views.theme import DESK, LINE, MUTED

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LONGEST_EXACT = 8  # characters
FILLED = "A gap, filled with the training rows' median or commonest value"
COMPUTED = "Computed at this step"


def _written(value: float) -> str:
    """A typed number keeps its digits."""
    exact = f"{value + 0.0:.10g}"
    return exact.replace("-", "−") if len(exact) <= LONGEST_EXACT else number(value, 4)


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QObject, links: Links) -> None:
        super().__init__(parent)
        self._links = links
        self.sheet: Sheet | None = None
        self.names: tuple[str, ...] = ()  # of the data's own columns
        self.draft: dict[int, str] = {}  # what has been typed into the blank row, by column
        self._is_test: Bools | None = None  # for points with a test set
        self._table: RowTable | None = None
        self.computed: tuple[ComputedColumn, ...] = ()

    @property
    def blank_row(self) -> int:
        return len(self.sheet.data) if self.sheet else 0

    @property
    def set_column(self) -> int | None:
        return None if self._is_test is None else len(self.names)

    @property
    def first_computed(self) -> int:
        return len(self.names) + (self._is_test is not None)

    def follow(self, setup: Setup) -> None:
        data, rows = setup.shown_data, self.blank_row
        sheet = SHEETS[type(data)](data) if type(data) in SHEETS else None
        names, is_test = sheet.header() if sheet else (), None
        if setup.uses_points:
            if setup.kind == "points" and not data.y.any():  # clustering asks for no class
                names = data.column_names
            if setup.share_for_testing is not None and (setup.test_share or len(data.test_ids)):
                is_test = setup.is_test
        same_columns = names == self.names and (is_test is None) == (self._is_test is None)
        if sheet and same_columns and len(data) == rows:
            self.sheet, self._is_test = sheet, is_test
            self.dataChanged.emit(self.index(0, 0), self.index(rows, self.columnCount() - 1))
            return
        self.beginResetModel()
        if names != self.names:
            self.draft = {}
        self.sheet, self.names, self._is_test = sheet, names, is_test
        self.endResetModel()

    def show_table(self, table: RowTable | None) -> None:
        """Never by a reset, which would close the cell that is being typed into."""
        if table is self._table:
            return
        first, had = self.first_computed, len(self.computed)
        columns, self._table = table.columns if table else (), table
        if len(columns) > had:
            self.beginInsertColumns(ROOT, first + had, first + len(columns) - 1)
            self.computed = columns
            self.endInsertColumns()
        elif len(columns) < had:
            self.beginRemoveColumns(ROOT, first + len(columns), first + had - 1)
            self.computed = columns
            self.endRemoveColumns()
        self.computed = columns
        if columns and self.sheet:
            last = self.columnCount() - 1
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, first, last)
            self.dataChanged.emit(self.index(0, first), self.index(self.blank_row, last))

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.blank_row + 1 if self.sheet and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.first_computed + len(self.computed)

    @property
    def headings(self) -> tuple[str, ...]:
        sets = ("set",) * (self._is_test is not None)
        return *self.names, *sets, *(column.name for column in self.computed)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            name = "+" if section == self.blank_row else section + 1
            return name if role == Role.DisplayRole else None
        if role == Role.ToolTipRole and section == self.set_column:
            return "Double-click a cell to move its point to the other set"
        if role == Role.ToolTipRole and section >= self.first_computed:
            return COMPUTED
        shown = role == Role.DisplayRole and section < self.columnCount()
        return self.headings[section] if shown else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        typed = len(self.names) if index.row() == self.blank_row else self.first_computed
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if 0 <= index.column() < typed else flags

    def data(self, index: Index, role: int = 0) -> Any:
        assert self.sheet is not None
        row, column = index.row(), index.column()
        if row == self.blank_row:
            return self._blank_cell(column, role)
        if role == Role.BackgroundRole:
            if self.sheet.id(row) == self._links.hovered:
                return QColor(LINE)
            return QColor(DESK) if column >= self.first_computed else None
        if role in (Role.ForegroundRole, Role.ToolTipRole) and self.sheet.is_filled(row, column):
            return QColor(MUTED) if role == Role.ForegroundRole else FILLED
        shown = role in (Role.DisplayRole, Role.EditRole)
        return self.text(row, column, exact=role == Role.EditRole) if shown else None

    def text(self, row: int, column: int, exact: bool = False) -> str:
        assert self.sheet is not None
        if column >= self.first_computed:
            return self._computed_cell(row, self.computed[column - self.first_computed])
        if self._is_test is not None and column == self.set_column:
            return SETS[int(self._is_test[row])]
        cell = self.sheet.cell(row, column)
        if exact:
            return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")
        text = cell if isinstance(cell, str) else _written(cell)
        return f"({text})" if self.sheet.is_filled(row, column) else text

    def _blank_cell(self, column: int, role: int) -> Any:
        if role == Role.ForegroundRole:
            return QColor(MUTED)
        if role == Role.DisplayRole and not (column or self.draft):
            return "new…"
        return self.draft.get(column, "") if role in (Role.DisplayRole, Role.EditRole) else None

    def _computed_cell(self, row: int, column: ComputedColumn) -> str:
        position = (
            self._table.position(self.sheet.data, row) if self._table and self.sheet else None
        )
        return "" if position is None else column.text(position)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if not self.flags(index) & Qt.ItemFlag.ItemIsEditable:
            return False
        return self._unless_refused(lambda: self._type(index.row(), index.column(), value))

    def _type(self, row: int, column: int, text: str) -> None:
        assert self.sheet is not None
        if row == self.blank_row:
            self._draft(column, text)
        elif text == self.text(row, column, exact=True):
            return
        elif column != self.set_column:
            self._links.data_edited.emit(self.sheet.with_cell(row, column, text))
        elif (name := text.strip().lower()) in ("train", "training", "test"):
            chosen = np.arange(self.blank_row) == row
            self._links.data_edited.emit(self.sheet.data.assigned(chosen, name == "test"))
        else:
            raise ValueError(f"A set is train or test, not {text!r}, so nothing was changed.")

    def _draft(self, column: int, text: str) -> None:
        assert self.sheet is not None
        texts = self.sheet.cells_in(text) if column == 0 else [text]
        cells = {n: each.strip() for n, each in enumerate(texts, start=column)}
        for n in self.sheet.number_columns():
            if cells.get(n):
                typed_number(cells[n])
        self._show_draft({n: cell for n, cell in (self.draft | cells).items() if cell})

    @property
    def missing(self) -> int | None:
        """The first column that the blank row still needs."""
        assert self.sheet is not None
        return next((n for n in self.sheet.required_columns() if n not in self.draft), None)

    def add_draft(self) -> bool:
        """Only now does the blank row become data."""
        return self._unless_refused(self._add_draft)

    def _add_draft(self) -> None:
        assert self.sheet is not None
        data = self.sheet.with_row([self.draft.get(n, "") for n in range(len(self.sheet.header()))])
        self.discard_draft()
        self._links.data_edited.emit(data)

    def discard_draft(self) -> None:
        self._show_draft({})

    def _show_draft(self, draft: dict[int, str]) -> None:
        self.draft, row = draft, self.blank_row
        if self.sheet:
            self.dataChanged.emit(self.index(row, 0), self.index(row, len(self.names) - 1))

    def remove(self, rows: Bools) -> None:
        if self.sheet and rows.any():
            self._links.data_edited.emit(self.sheet.without(rows))

    def _unless_refused(self, edit: Callable[[], None]) -> bool:
        try:
            edit()
        except ValueError as error:
            self._links.refused.emit(str(error))
            return False
        return True
