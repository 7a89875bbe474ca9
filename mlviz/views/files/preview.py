"""Shows how a table was read, and lets the user correct it before it is used."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)
from shiboken6 import isValid

from mlviz.arrays import Bounds
from mlviz.data.drawing import Drawing
from mlviz.data.kinds import Kind
from mlviz.scene.marks import Dots
from mlviz.scene.panels import Plot
from mlviz.scene.subsets import some_rows
from mlviz.scene.words import count
from mlviz.tables.reading import Reading
from mlviz.tables.sources import ENCODINGS
from mlviz.tables.splitter import SEPARATORS
from mlviz.views.controls.fields import Combo
from mlviz.views.files.preview_rows import PreviewRows
from mlviz.views.links import Links
from mlviz.views.panels.stack import PanelStack
from mlviz.views.priority import LONGEST_WAIT, PaintsFirst
from mlviz.views.scaling import sized
from mlviz.views.tasks import BackgroundTask, BackgroundTasks
from mlviz.views.widgets import column, dialog_buttons, frame, label, named, row, size_within_screen

USES = {
    "classes": "Classification",
    "values": "Regression",
    "points": "Points with no target",
    "labelled texts": "Texts with labels",
    "texts": "Texts",
    "ratings": "Ratings: user, item",
    "matrix": "A matrix",
}
NONE = -1
MOST_DOTS = 3000


class Ticks(QListWidget):
    def __init__(self, name: str, changed: Callable[[], None]) -> None:
        super().__init__()
        named(self, name)
        self._names: list[str] = []
        self.itemChanged.connect(lambda _: changed())

    def show_ticks(self, names: Iterable[str], ticked: Iterable[int]) -> None:
        with QSignalBlocker(self):
            if (names := list(names)) != self._names:
                self._names = names
                self.clear()
                for name in names:
                    QListWidgetItem(name, self)
            chosen = set(ticked)
            for n in range(self.count()):
                self.item(n).setCheckState(
                    Qt.CheckState.Checked if n in chosen else Qt.CheckState.Unchecked
                )

    @property
    def ticked(self) -> tuple[int, ...]:
        return tuple(
            n for n in range(self.count()) if self.item(n).checkState() == Qt.CheckState.Checked
        )


class Preview(QDialog):
    taken = Signal(object, str)  # the data, and what it is for

    def __init__(
        self, parent: QWidget, source: Path | str, wanted: Kind, tasks: BackgroundTasks
    ) -> None:
        super().__init__(parent)
        self.reading, self._tasks, self.pending = Reading(source, wanted), tasks, 0
        self._painted = Event()
        self.setWindowTitle(self.reading.title)
        self.sheet = Combo("Sheet", {}, lambda name: self._split(sheet=name))
        self.encoding = Combo(
            "Encoding",
            {"": "Automatic", **ENCODINGS},
            lambda name: self._split(encoding=name or None),
        )
        self.separator = Combo("Separator", SEPARATORS, lambda mark: self._split(separator=mark))
        self.header = named(QSpinBox(), "Header row")
        self.header.setSpecialValueText("None")
        self.header.setKeyboardTracking(False)
        self.header.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.use = Combo(
            "Use for", USES, lambda kind: self._work(partial(self.reading.used_for, kind))
        )
        self.target = Combo("Target", {}, self._choose_target)
        self.features = Ticks("Features", lambda: self._choose(features=self.features.ticked))
        self.filter, self.values = (
            Combo("Filter rows by", {}, self._choose_filter),
            Ticks("Keep", self._keep),
        )
        self.skip_words = named(
            QCheckBox("Skip rows with a word for a number"), "Skip rows with a word"
        )
        self.fill_gaps = named(
            QCheckBox("Fill gaps, and keep their rows"),
            "Fill gaps",
            "With the median or the commonest value of the training rows",
        )
        self.standardize = named(
            QCheckBox("Standardize"), "Standardize", "Ticked when ranges differ tenfold"
        )
        self.rows, self.scatter = PreviewRows(), PanelStack(Links(self), buttons=())
        self.notes, self.complaint = (
            label("Reading…", "small", True),
            label(style="complaint", wrap=True),
        )
        self._form = QFormLayout()
        self._lay_out()
        self.header.valueChanged.connect(
            lambda line: self._work(
                replace(self.reading, header=line, table=None, choice=None).completed
            )
        )
        self.skip_words.clicked.connect(lambda skip: self._choose(skip_words=skip))
        self.fill_gaps.clicked.connect(lambda fill: self._choose(fill_gaps=fill))
        self.accepted.connect(self._hand_over)
        self.installEventFilter(PaintsFirst(self))
        self._work(partial(_once_painted, self._painted, self.reading))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        QTimer.singleShot(0, self, self._painted.set)

    def _lay_out(self) -> None:
        parts = self.sheet, self.encoding, self.separator, self.header, self.use, self.target
        for part in (*parts, self.features, self.filter, self.values):
            self._form.addRow(part.accessibleName(), part)
        self._form.setContentsMargins(0, 0, 0, 0)
        sized(self.values, height=90)
        buttons, self.go = dialog_buttons(self, "Use the rows")
        controls = sized(
            frame("page", column(self._form, self.skip_words, self.fill_gaps, self.standardize)),
            310,
        )
        shown = column(self.rows, self.scatter, self.notes, self.complaint)
        shown.setStretch(0, 1)
        self.setLayout(column(row(controls, shown, gap=14), buttons, margins=(14,)))
        # What only some tables need waits until this one has been read.
        for part in (self.sheet, self.values):
            self._form.setRowVisible(part, False)
        for extra in (self.complaint, self.skip_words, self.fill_gaps):
            extra.hide()
        self.go.setFocus()
        size_within_screen(self, 980, 620)

    def _split(self, **changes: Any) -> None:
        self._work(
            replace(
                self.reading, header=None, cells=None, table=None, choice=None, **changes
            ).completed
        )

    def _choose(self, **changes: Any) -> None:
        if self.reading.choice is not None:
            self.reading = replace(self.reading, choice=replace(self.reading.choice, **changes))
            self._work(self.reading.completed)

    def _choose_target(self, target: int) -> None:
        features = tuple(n for n in self.features.ticked if n != target)
        self._choose(target=None if target == NONE else target, features=features)

    def _choose_filter(self, position: int) -> None:
        self._choose(keep=tuple(f for f in self.reading.filters if f[0] == position))

    def _keep(self) -> None:
        position = self.filter.currentData()
        values = dict(self.reading.filters)[position]
        self._choose(keep=((position, tuple(values[n] for n in self.values.ticked)),))

    def _work(self, job: Callable[[], Reading]) -> None:
        def task() -> BackgroundTask:
            self.pending += 1
            self.go.setEnabled(False)
            reading, scatter = yield lambda: _with_scatter(job())
            self.pending -= 1
            if not self.pending and isValid(self):
                self.scatter.show_panels(scatter, 0)
                self._show(reading)

        self._tasks.start(task())

    def _show(self, reading: Reading) -> None:
        before, self.reading = self.reading, reading
        cells, taken, sourced = reading.cells, reading.taken, reading.sourced
        self.sheet.set_options({name: name for name in (cells.sheets if cells else ())})
        self.sheet.show_value(cells and cells.sheet)
        self.separator.show_value(cells.separator if cells else reading.separator)
        self._form.setRowVisible(self.sheet, bool(cells and cells.sheets))
        self.encoding.show_value(reading.encoding or "")
        self._form.setRowVisible(
            self.encoding, cells.encoded if cells else isinstance(reading.source, Path)
        )
        self._form.setRowVisible(self.separator, not cells or cells.separator is not None)
        self._form.setRowVisible(self.header, not (cells and cells.names))
        with QSignalBlocker(self.header):
            self.header.setValue(reading.table.header if reading.table else reading.header or 0)
        self._show_choice(reading)
        self.rows.show_reading(reading)
        notes = taken.notes if taken else reading.table.notes if reading.table else ()
        self.notes.setText(" ".join(notes))
        self.complaint.setText(reading.complaint)
        self.complaint.setVisible(bool(reading.complaint))
        self.skip_words.setVisible(
            self.skip_words.isChecked() or "holds numbers." in reading.complaint
        )
        chosen = reading.choice.features if reading.choice else ()
        columns = reading.table.columns if reading.table else ()
        has_gaps = any(columns[n].missing.any() for n in chosen)
        self.fill_gaps.setChecked(bool(reading.choice and reading.choice.fill_gaps))
        self.fill_gaps.setVisible(has_gaps and isinstance(sourced, Drawing))
        self.standardize.setVisible(isinstance(sourced, Drawing))
        if isinstance(sourced, Drawing) and not (
            before.taken and taken and before.taken.features == taken.features
        ):
            self.standardize.setChecked(sourced.standardize)
        skipped = f", skipping {taken.skipped:,}" if taken and taken.skipped else ""
        self.go.setText(
            f"Use {count(len(taken.data), 'row')}{skipped}" if taken else "Use the rows"
        )
        self.go.setEnabled(taken is not None)
        self.go.setDefault(True)  # which it stops being when it loses the focus
        if before.cells is None:
            self.go.setFocus()

    def _show_choice(self, reading: Reading) -> None:
        names, choice, filters = (
            reading.table.names if reading.table else [],
            reading.choice,
            dict(reading.filters),
        )
        for part in (self.use, self.target, self.features, self.filter):
            part.setEnabled(choice is not None)
        self.target.set_options({NONE: "None", **dict(enumerate(names))})
        self.filter.set_options({NONE: "Nothing", **{n: names[n] for n in filters if names}})
        self.features.show_ticks(names, choice.features if choice else ())
        position, kept = choice.keep[0] if choice and choice.keep else (NONE, ())
        values = filters.get(position, ())
        self.filter.show_value(position)
        self.values.show_ticks(values, (n for n, value in enumerate(values) if value in kept))
        self._form.setRowVisible(self.values, bool(values))
        if choice is not None:
            self.use.show_value(choice.kind)
            self.target.show_value(NONE if choice.target is None else choice.target)

    def _hand_over(self) -> None:
        sourced, choice = self.reading.sourced, self.reading.choice
        if isinstance(sourced, Drawing):
            sourced = replace(sourced, standardize=self.standardize.isChecked())
        if sourced is not None and choice is not None:
            self.taken.emit(sourced, choice.kind)


def _once_painted(painted: Event, reading: Reading) -> Reading:
    """Beside the reader, the dialog's first paint takes three times as long."""
    painted.wait(LONGEST_WAIT)
    return reading.completed()


def _with_scatter(reading: Reading) -> tuple[Reading, tuple[Plot, ...]]:
    sourced = reading.sourced
    return reading, (_scatter(sourced),) if isinstance(sourced, Drawing) else ()


def _scatter(drawing: Drawing) -> Plot:
    points, some = drawing.points, some_rows(len(drawing.points), MOST_DOTS)
    dots = Dots("points", points.xy[some], points.y[some], "point", 7, out_of=len(points))
    across, up = (each.values if each else () for each in points.plane.categories)
    bounds = Bounds.around(points.xy[some], 0.2 if across or up else 0.05)
    plot = Plot("scatter", "The chosen columns", (dots,), bounds, *points.plane.names, height=230)
    return replace(plot, x_names=across, y_names=up)
