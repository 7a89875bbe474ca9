"""Chooses the plane, the features and the classes of real or imported data."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy, QWidget

from mlviz.data.drawing import Drawing, Extract
from mlviz.data.points import Points
from mlviz.views.controls.fields import Combo
from mlviz.views.scaling import sized
from mlviz.views.widgets import column, group_icon, label, row
from mlviz.views.workspace import Workspace

MOST_CLASS_SWITCHES = 12
PRINCIPAL = -1


class ExtractControls(QWidget):
    def __init__(self, workspace: Workspace, whole: Points) -> None:
        super().__init__()
        self.whole, self._workspace = whole, workspace
        features = {each.first: each.name for each in whole.given_features}
        self._features, self._wide = list(features), len(features) + whole.regression > 2
        plane = {PRINCIPAL: "First PCA axis" if whole.regression else "The PCA plane"}
        self.axes = (
            Combo("Across", plane | features if self._wide else features, self._turn),
            Combo("Up", features, self._turn),
        )
        self._rows = [QWidget(), QWidget()]
        for holder, axis in zip(self._rows, self.axes, strict=True):
            caption = label(axis.accessibleName())
            sized(caption, 46)
            holder.setLayout(row(caption, axis))
        self.all_features = QCheckBox(f"Train on all {len(features):,} features")
        self.all_features.setToolTip("Otherwise the model sees only what the canvas shows.")
        self.all_features.clicked.connect(self._extract_again)
        self.classes: dict[int, QCheckBox] = {}
        present = np.flatnonzero(np.bincount(whole.y))[:MOST_CLASS_SWITCHES].tolist()
        switches = QGridLayout()
        switches.setSpacing(3)
        columns = 3 if all(len(whole.class_names[k]) < 3 for k in present) else 1
        for n, k in enumerate(present if len(present) > 1 else ()):
            shown = self.classes[k] = QCheckBox(whole.class_names[k].replace("&", "&&"))
            shown.setIcon(group_icon(k))
            shown.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            shown.clicked.connect(self._extract_again)
            switches.addWidget(shown, *divmod(n, columns))
        self.setLayout(column(*self._rows, self.all_features, switches, gap=4))

    def show_source(self, source: Extract) -> None:
        across, up = source.axes or (PRINCIPAL, None)
        self.axes[0].show_value(across)
        self.axes[1].show_value(up)
        self._rows[1].setVisible(up is not None and not self.whole.regression)
        self.all_features.setVisible(self._wide and source.axes is not None)
        self.all_features.setChecked(source.all_features)
        for k, shown in self.classes.items():
            shown.setChecked(k not in source.hidden)

    def _turn(self, _chosen: int) -> None:
        across, up = (axis.currentData() for axis in self.axes)
        features = self._features
        if self.whole.regression:
            up = self.whole.X.shape[1] - 1
        elif len(features) > 1 and up in (None, across) and across != PRINCIPAL:
            up = features[(features.index(across) + 1) % len(features)]
        axes = None if across == PRINCIPAL else (across, up)
        self._workspace.load(self._workspace.setup.drawing.seen_on(axes), fit=True)

    def _extract_again(self) -> None:
        source = self._workspace.setup.drawing.source
        assert isinstance(source, Extract)
        hidden = frozenset(k for k, shown in self.classes.items() if not shown.isChecked())
        source = replace(source, hidden=hidden, all_features=self.all_features.isChecked())
        self._workspace.load(
            Drawing.of(source, self._workspace.setup.drawing.standardize), fit=True
        )
