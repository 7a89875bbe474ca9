"""Chooses the points: a ready shape or real data, and how they are split and scaled."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QWidget

from mlviz.algorithms.settings import Number
from mlviz.data.datasets import DATASETS, Real
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.loading import load
from mlviz.data.shapes import GALLERIES, SHAPES, Shape
from mlviz.scene.words import count
from mlviz.views.controls.extract_controls import ExtractControls
from mlviz.views.controls.fields import Combo, NumberField
from mlviz.views.controls.thumbnails import Thumbnails, shape_picture
from mlviz.views.keys import with_keys_here
from mlviz.views.widgets import column, discard_children, label, row, text_button
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace

SHAPE_SETTINGS = {
    "size": Number(
        "Size", "How many points.", slider=(10, 10_000), log=True, whole=True, least=1, most=200_000
    ),
    "noise": Number("Noise", "How far the points stray.", slider=(0, 1), least=0, most=10),
    "seed": Number(
        "Seed",
        "Another draw of the same shape.",
        slider=(0, 20),
        whole=True,
        least=0,
        most=2**32 - 1,
    ),
}
TEST_SET = Number(
    "Test set",
    "The percentage kept from training, drawn hollow.",
    slider=(0, 50),
    whole=True,
    least=0,
    most=95,
)


def test_share_field(workspace: Workspace) -> NumberField:
    def setter(share: float) -> None:
        workspace.set_test_share(share / 100, field.stroke)

    field = NumberField(TEST_SET, setter, inline=True, unit="%")
    return field


class PointsPanel(QWidget):
    open_asked = Signal()

    def __init__(self, workspace: Workspace, background: Worker, mark_mistakes: QAction) -> None:
        super().__init__()
        self._workspace, self._background = workspace, background
        self._awaited: str | None = None  # the dataset being loaded
        self._count = label(style="small")
        self.galleries = {
            kind: Thumbnails(
                {name: SHAPES[name].title for name in names},
                shape_picture,
                5,
                self._choose_shape,
            )
            for kind, names in GALLERIES.items()
        }
        self.real = Combo("Real data", {}, self._choose_dataset)
        self.open = text_button(
            "File…", with_keys_here("Open your own table (Ctrl+O), or drop or paste one")
        )
        self.open.clicked.connect(self.open_asked)
        self.shape_fields = {
            name: NumberField(setting, partial(self._reshape, name), inline=True)
            for name, setting in SHAPE_SETTINGS.items()
        }
        self.extract: ExtractControls | None = None
        self._extract_controls = column(gap=4)
        self.test_share = test_share_field(workspace)
        self.standardize = QCheckBox("Standardize")
        self.standardize.setToolTip(
            "Give every feature mean 0 and standard deviation 1 for training."
        )
        self.mistakes = QCheckBox(mark_mistakes.text())
        self.mistakes.setToolTip(mark_mistakes.toolTip())
        heading = row(label("DATA", "heading"), None, self._count)
        sources = column(
            *self.galleries.values(),
            row(self.real, self.open, gap=4),
            *self.shape_fields.values(),
            self._extract_controls,
            gap=5,
        )
        self.setLayout(
            column(heading, sources, self.test_share, self.standardize, self.mistakes, gap=5)
        )
        self.standardize.clicked.connect(workspace.set_standardize)
        self.mistakes.toggled.connect(mark_mistakes.setChecked)
        mark_mistakes.toggled.connect(self.mistakes.setChecked)
        workspace.points_changed.connect(self._refresh)
        workspace.algorithm_changed.connect(self._show_algorithm)
        self._show_algorithm()

    def _choose_shape(self, name: str) -> None:
        self._awaited, drawing = None, self._workspace.setup.drawing
        if isinstance(drawing.source, Shape):
            shaped = Drawing.of(replace(drawing.source, name=name), drawing.standardize)
        else:
            shaped = Drawing.of(Shape(name))
        self._workspace.load(shaped, fit=True)

    def _reshape(self, name: str, value: Any) -> None:
        drawing = self._workspace.setup.drawing
        reshaped = Drawing.of(replace(drawing.source, **{name: value}), drawing.standardize)
        self._workspace.load(reshaped, fit=False, stroke=self.shape_fields[name].stroke)

    def _choose_dataset(self, name: str) -> None:
        self._awaited = name
        self._count.setText("loading…")
        self._background.submit(partial(load, Real(name)), self._dataset_loaded)

    def _dataset_loaded(self, drawing: Drawing) -> None:
        if drawing.source.name == self._awaited:
            self._workspace.load(drawing, fit=True)

    @property
    def thumbnails(self) -> Thumbnails:
        return self.galleries.get(self._workspace.setup.kind, self.galleries["points"])

    def _show_algorithm(self) -> None:
        workspace, self._awaited = self._workspace, None
        for gallery in self.galleries.values():
            gallery.setVisible(gallery is self.thumbnails)
        regression = workspace.setup.kind == "values"
        self.real.set_options(
            {n: d.title for n, d in DATASETS.items() if d.regression == regression}
        )
        self.mistakes.setVisible(workspace.setup.kind == "classes")
        self.test_share.setVisible(workspace.setup.algorithm.has_test_set)
        self._refresh()

    def _refresh(self) -> None:
        workspace, source = self._workspace, self._workspace.setup.drawing.source
        self._count.setText(count(len(workspace.setup.points), "point"))
        self.test_share.show_value(round(100 * workspace.setup.test_share))
        self.standardize.setChecked(workspace.setup.drawing.standardize)
        self.thumbnails.show_chosen(source.name if isinstance(source, Shape) else None)
        self.real.show_value(source.name)
        self.real.setPlaceholderText(source.name if isinstance(source, Extract) else "Real data…")
        for name, field in self.shape_fields.items():
            field.setVisible(isinstance(source, Shape))
            if isinstance(source, Shape):
                field.show_value(getattr(source, name))
        whole = source.whole if isinstance(source, Extract) else None
        if whole is not (self.extract.whole if self.extract else None):
            discard_children(self._extract_controls)
            self.extract = None if whole is None else ExtractControls(workspace, whole)
            if self.extract:
                self._extract_controls.addWidget(self.extract)
        if self.extract and isinstance(source, Extract):
            self.extract.show_source(source)
