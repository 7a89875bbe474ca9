"""The first rows of a table, as they were read."""

from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from mlviz.tables.reading import Reading
from mlviz.views.theme import ACCENT_TINT, INK, MUTED, WARNING_TINT, px
from mlviz.views.widgets import named

MOST_ROWS, MOST_COLUMNS, LONGEST = 50, 40, 70


class PreviewRows(QTableWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "The first rows", "Features are dark, and the target is tinted")
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(px(22))

    def show_reading(self, reading: Reading) -> None:
        """If no table could be made of the cells, they are shown as they are."""
        table, choice, names = reading.table, reading.choice, list[str]()
        raw = reading.cells.rows[:MOST_ROWS] if reading.cells else []
        lines, rows = [row.number for row in raw], [row.cells[:MOST_COLUMNS] for row in raw]
        if table is not None:
            lines, names = table.lines[:MOST_ROWS].tolist(), table.names[:MOST_COLUMNS]
            shown = (column.texts[:MOST_ROWS] for column in table.columns[:MOST_COLUMNS])
            rows = list(zip(*shown, strict=True))
        self.clear()
        self.setRowCount(len(rows))
        self.setColumnCount(max(map(len, rows), default=0))
        self.setHorizontalHeaderLabels(names)
        self.setVerticalHeaderLabels(list(map(str, lines)))
        for n, cells in enumerate(rows):
            for k, text in enumerate(cells):
                item = QTableWidgetItem(text[:LONGEST])
                used = choice is not None and k in (*choice.features, choice.target)
                item.setForeground(INK if used else MUTED)
                if used and table and (table.columns[k].missing[n] or table.columns[k].words[n]):
                    item.setBackground(WARNING_TINT)
                elif choice and k == choice.target:
                    item.setBackground(ACCENT_TINT)
                self.setItem(n, k, item)
        self.resizeColumnsToContents()
