"""The Data tab: the rows that the algorithm learns from, to be read and typed into."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView, QWidget

from mlviz.data.sheets import SHEETS, Sheet
from mlviz.document.setup import Setup
from mlviz.views.links import Links
from mlviz.views.panels.title import PanelTitle
from mlviz.views.scaling import sized
from mlviz.views.theme import LINE, px
from mlviz.views.widgets import column, row, text_button

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
MOST_FITTED_COLUMNS = 12


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: QWidget, links: Links) -> None:
        super().__init__(parent)
        self._links = links
        self.sheet: Sheet | None = None
        self.names: tuple[str, ...] = ()

    def follow(self, data: Any) -> bool:
        """Says whether the columns have changed."""
        before = self.rowCount(), self.names
        sheet = SHEETS[type(data)](data) if type(data) in SHEETS else None
        names = sheet.header() if sheet else ()
        if sheet and len(data) and before == (len(data), names):
            self.sheet = sheet
            self.dataChanged.emit(self.index(0, 0), self.index(len(data) - 1, len(names) - 1))
            return False
        self.beginResetModel()
        self.sheet, self.names = sheet, names
        self.endResetModel()
        return names != before[1]

    def apply(self, data: Any) -> None:
        self._links.data_edited.emit(data)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.sheet.data) if self.sheet and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Role.DisplayRole:
            return None
        return self.names[section] if orientation == Qt.Orientation.Horizontal else section + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = 0) -> Any:
        assert self.sheet is not None
        if role == Role.BackgroundRole and self.sheet.id(index.row()) == self._links.hovered:
            return QColor(LINE)
        if role not in (Role.DisplayRole, Role.EditRole):
            return None
        cell = self.sheet.cell(index.row(), index.column())
        if isinstance(cell, str):
            return cell
        return f"{cell:.10g}" if role == Role.DisplayRole else repr(cell)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        assert self.sheet is not None
        try:
            if value != self.data(index, Role.EditRole):
                self.apply(self.sheet.with_cell(index.row(), index.column(), value))
        except ValueError as error:
            self._links.refused.emit(str(error))
            return False
        return True


class SheetView(QTableView):
    def restyle(self) -> None:
        self.verticalHeader().setDefaultSectionSize(px(30 if self.objectName() else 23))

    def event(self, event: QEvent) -> bool:
        # It is a place to type, so it keeps plain keys from the window's shortcuts.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            commanding = event.modifiers() & Qt.KeyboardModifier.ControlModifier
            if not commanding and event.key() not in (Qt.Key.Key_Space, Qt.Key.Key_F5):
                event.accept()
                return True
        return super().event(event)


class DataPage(QWidget):
    def __init__(self, links: Links, large: bool = False) -> None:
        super().__init__()
        self._links = links
        self.model, self.view = SheetModel(self, links), SheetView()
        self._data: Any = None
        self.view.setObjectName("large" * large)
        self.view.setModel(self.model)
        self.view.setAccessibleName("The data")
        self.view.setMouseTracking(True)
        self.view.setTabKeyNavigation(False)
        self.view.setWordWrap(False)
        self.view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.view.restyle()
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.horizontalHeader().setResizeContentsPrecision(20)
        self.add = text_button("Add a row", "Add a row at the end")
        self.remove = text_button("Remove", "Remove the selected rows")
        tools = row(None, self.add, self.remove)
        if not large:  # on the stage, its card has them
            buttons = sized(PanelTitle(links), 42)
            buttons.show_title("data", "")
            tools.addWidget(buttons)
        self.setLayout(column(tools, self.view, margins=(0,) if large else (10, 8, 8, 0)))
        self.add.clicked.connect(self._add)
        self.remove.clicked.connect(self._remove)
        self.view.entered.connect(self._hover)
        self.view.pressed.connect(self._pick)
        links.lights_changed.connect(self.view.viewport().update)

    def show_setup(self, setup: Setup) -> None:
        if setup.data is not self._data:
            self._data = setup.data
            self._follow()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._follow()
        elif event.type() == QEvent.Type.Leave:
            self._links.hover(None)
        return super().event(event)

    def _follow(self) -> None:
        if (
            self.isVisible()
            and self.model.follow(self._data)
            and len(self.model.names) <= MOST_FITTED_COLUMNS
        ):
            self.view.resizeColumnsToContents()
            self.view.setColumnWidth(len(self.model.names) - 1, 50)
        self.add.setEnabled(self.model.sheet is not None)

    def _hover(self, index: QModelIndex) -> None:
        if self.model.sheet:
            self._links.hover(self.model.sheet.id(index.row()))

    def _pick(self, index: QModelIndex) -> None:
        if self.model.sheet:
            self._links.pick(self.model.sheet.id(index.row()))

    def _add(self) -> None:
        if self.model.sheet:
            self.model.apply(self.model.sheet.with_new_row())
            last = self.model.index(self.model.rowCount() - 1, len(self.model.names) - 1)
            self.view.setCurrentIndex(last)
            self.view.setFocus()

    def _remove(self) -> None:
        rows = np.zeros(self.model.rowCount(), dtype=bool)
        selection = self.view.selectionModel().selection()
        for span in map(selection.at, range(selection.count())):
            rows[span.top() : span.bottom() + 1] = True
        if self.model.sheet and rows.any():
            self.model.apply(self.model.sheet.without(rows))
