"""Chooses the points: a ready shape or real data, and how they are split and scaled."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from mlviz.algorithms.settings import Number
from mlviz.data.datasets import DATASETS, load
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.shapes import SHAPES, Shape
from mlviz.data.table import Table
from mlviz.scene.words import count
from mlviz.views.controls.fields import Combo, NumberField
from mlviz.views.controls.thumbnails import Thumbnails, shape_picture
from mlviz.views.widgets import column, discard_children, group_icon, label, row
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
HELD_OUT = Number(
    "Held out",
    "The percentage kept from training, drawn hollow.",
    slider=(0, 50),
    whole=True,
    least=0,
    most=95,
)
MOST_CLASS_SWITCHES = 12


class PointsPanel(QWidget):
    def __init__(self, workspace: Workspace, chores: Worker, mark_mistakes: QAction) -> None:
        super().__init__()
        self._workspace, self._chores = workspace, chores
        self._awaited: str | None = None  # the dataset being loaded
        self._whole: object = None  # the data that the axis and class controls were built for
        self._count = label(style="small")
        pictures = {name: (kind.title, shape_picture(name)) for name, kind in SHAPES.items()}
        self.thumbnails = Thumbnails(pictures, 5, self._choose_shape)
        self.real = Combo(
            "Real data", {name: d.title for name, d in DATASETS.items()}, self._choose_dataset
        )
        self.real.setPlaceholderText("Real data…")
        self.shape_fields = {
            name: NumberField(setting, partial(self._reshape, name), inline=True)
            for name, setting in SHAPE_SETTINGS.items()
        }
        self.axes: list[Combo] = []
        self.classes: dict[int, QCheckBox] = {}
        self._extract_controls = column(gap=4)
        self.held_out = NumberField(
            HELD_OUT, lambda share: workspace.set_test_share(share / 100), inline=True, unit="%"
        )
        self.standardize = QCheckBox("Standardize")
        self.standardize.setToolTip(
            "Give every feature mean 0 and standard deviation 1 for training."
        )
        self.mistakes = QCheckBox(mark_mistakes.text())
        heading = row(label("DATA", "heading"), None, self._count)
        sources = column(
            self.thumbnails, self.real, *self.shape_fields.values(), self._extract_controls, gap=5
        )
        self.setLayout(
            column(heading, sources, self.held_out, self.standardize, self.mistakes, gap=5)
        )
        self.standardize.clicked.connect(workspace.set_standardize)
        self.mistakes.toggled.connect(mark_mistakes.setChecked)
        mark_mistakes.toggled.connect(self.mistakes.setChecked)
        workspace.points_changed.connect(self._refresh)
        workspace.algorithm_changed.connect(self._refresh)
        self._refresh()

    def _choose_shape(self, name: str) -> None:
        self._awaited, drawing = None, self._workspace.drawing
        if isinstance(drawing.source, Shape):
            shaped = Drawing.of(replace(drawing.source, name=name), drawing.standardize)
        else:
            shaped = Drawing.of(Shape(name))
        self._workspace.load(shaped, fit=True)

    def _reshape(self, name: str, value: Any) -> None:
        drawing = self._workspace.drawing
        reshaped = Drawing.of(replace(drawing.source, **{name: value}), drawing.standardize)
        self._workspace.load(reshaped, fit=False, stroke=self.shape_fields[name].slider.stroke)

    def _choose_dataset(self, name: str) -> None:
        self._awaited = name
        self._count.setText("loading…")
        self._chores.submit(partial(load, name), partial(self._dataset_loaded, name))

    def _dataset_loaded(self, name: str, table: Table) -> None:
        if name == self._awaited:
            whole = table.points(table.numeric_features())
            self._workspace.load(Drawing.of(Extract(name, whole, DATASETS[name].axes)), fit=True)

    def _extract_again(self, _changed: object = None) -> None:
        source = self._workspace.drawing.source
        assert isinstance(source, Extract)
        across, up = (axis.currentData() for axis in self.axes)
        hidden = frozenset(k for k, shown in self.classes.items() if not shown.isChecked())
        self._workspace.load(
            Drawing.of(replace(source, axes=(across, up), hidden=hidden)), fit=True
        )

    def _build_extract_controls(self, source: Extract) -> None:
        features = dict(enumerate(source.whole.feature_names))
        for name in ("Across", "Up"):
            self.axes.append(Combo(name, features, self._extract_again))
            caption, holder = label(name), QWidget()
            caption.setFixedWidth(46)
            holder.setLayout(row(caption, self.axes[-1]))
            self._extract_controls.addWidget(holder)
        for k in np.unique(source.whole.y)[:MOST_CLASS_SWITCHES].tolist():
            shown = self.classes[k] = QCheckBox(source.whole.class_names[k].replace("&", "&&"))
            shown.setIcon(group_icon(k))
            shown.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            shown.clicked.connect(self._extract_again)
            self._extract_controls.addWidget(shown)

    def _refresh(self) -> None:
        workspace, source = self._workspace, self._workspace.drawing.source
        self._count.setText(count(len(workspace.points), "point"))
        self.held_out.show_value(round(100 * workspace.test_share))
        self.standardize.setChecked(workspace.drawing.standardize)
        self.mistakes.setVisible(workspace.algorithm.needs == "classes")
        self.thumbnails.show_chosen(source.name if isinstance(source, Shape) else None)
        self.real.show_value(source.name)
        for name, field in self.shape_fields.items():
            field.setVisible(isinstance(source, Shape))
            if isinstance(source, Shape):
                field.show_value(getattr(source, name))
        whole = source.whole if isinstance(source, Extract) else None
        if whole is not self._whole:
            discard_children(self._extract_controls)
            self._whole, self.axes, self.classes = whole, [], {}
            if isinstance(source, Extract):
                self._build_extract_controls(source)
        if isinstance(source, Extract):
            for axis, feature in zip(self.axes, source.axes, strict=True):
                axis.show_value(feature)
            for k, shown in self.classes.items():
                shown.setChecked(k not in source.hidden)
