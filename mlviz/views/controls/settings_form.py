"""The algorithm and its settings, built from its Params."""

from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QButtonGroup, QToolButton, QWidget

from mlviz.algorithms.base import Race
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Choice, Number, Setting, Starts, settings_of
from mlviz.views.controls.fields import ChoiceField, Combo, Field, NumberField
from mlviz.views.theme import MUTED, icon
from mlviz.views.widgets import column, discard_children, group_icon, label
from mlviz.views.workspace import Workspace

BY_HAND = "by hand"


class SettingsForm(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        names = {id: algorithm.name for id, algorithm in ALGORITHMS.items()}
        self.chooser = Combo("Algorithm", names, self._choose)
        self.chooser.setObjectName("algorithm")
        self.fields: dict[str, Field] = {}
        self.racers: dict[str, tuple[QToolButton, NumberField]] = {}
        self._tagline = label(style="small", wrap=True)
        self.fold = QToolButton(self)
        self.fold.setObjectName("fold")
        self.fold.setText("More settings")
        self.fold.setCheckable(True)
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._main, self._more = column(gap=7), column(gap=7)
        parts = label("ALGORITHM", "heading"), self.chooser, self._tagline
        self.setLayout(column(*parts, self._main, self.fold, self._more, gap=7))
        self.fold.toggled.connect(self._refresh)
        workspace.algorithm_changed.connect(self._rebuild)
        workspace.settings_changed.connect(self._refresh)
        self._rebuild()

    def _choose(self, id: str) -> None:
        if id != self._workspace.algorithm.id:
            self._workspace.choose(ALGORITHMS[id])

    def _rebuild(self) -> None:
        algorithm = self._workspace.algorithm
        self.chooser.show_value(algorithm.id)
        self._tagline.setText(algorithm.tagline)
        discard_children(self._main)
        discard_children(self._more)
        self.fields, self.racers = {}, {}
        settings = dict(settings_of(algorithm.params))
        if race := algorithm.race:
            self._main.addWidget(
                self._race_table(race, settings.pop(race.setting), settings.pop(race.rate))
            )
        for name, setting in settings.items():
            if field := self._field(name, setting):
                self.fields[name] = field
                field.setToolTip(f"{setting.help} ({name})")
                (self._main if setting.main else self._more).addWidget(field)
        self._refresh()

    def _field(self, name: str, setting: Setting) -> Field | None:
        setter = partial(self._set, name)
        if isinstance(setting, Number):
            return NumberField(setting, setter)
        if isinstance(setting, Choice):
            extra = {BY_HAND: "By hand"} if isinstance(setting, Starts) else {}
            return ChoiceField(setting.label, {**setting.options, **extra}, setter)
        return None  # a place is set on the canvas

    def _set(self, name: str, value: Any) -> None:
        if value == BY_HAND:
            self._workspace.place(name, np.zeros((0, 2)))
        else:
            self._workspace.set_value(name, value)

    def _race_table(self, race: Race, racers: Setting, rate: Setting) -> QWidget:
        assert isinstance(racers, Choice)
        assert isinstance(rate, Number)
        table, rows = (
            QWidget(),
            column(label(f"Click a name to follow it. {rate.label}:", "small", True), gap=1),
        )
        table.setLayout(rows)
        group = QButtonGroup(table)
        for role, (racer, name) in enumerate(racers.options.items()):
            follow = QToolButton()
            follow.setObjectName("racer")
            follow.setText(name)
            follow.setIcon(group_icon(role, "dot"))
            follow.setIconSize(QSize(14, 14))
            follow.setCheckable(True)
            follow.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            follow.clicked.connect(partial(self._follow, race, racer))
            group.addButton(follow)
            field = NumberField(rate, partial(self._workspace.set_rate, racer), follow, inline=True)
            self.racers[racer] = follow, field
            rows.addWidget(field)
        return table

    def _follow(self, race: Race, racer: str, _checked: bool = True) -> None:
        self._workspace.set_value(race.setting, racer)

    def _refresh(self) -> None:
        workspace, unfolded = self._workspace, self.fold.isChecked()
        self.fold.setIcon(icon("chevron-down" if unfolded else "chevron-right", MUTED))
        settings, params = (
            settings_of(workspace.algorithm.params),
            SimpleNamespace(**workspace.values),
        )
        for name, field in self.fields.items():
            value, setting = workspace.values[name], settings[name]
            field.show_value(BY_HAND if isinstance(value, tuple) else value)
            field.setVisible(setting.applies(params) and (setting.main or unfolded))
        for n, (racer, (follow, rate)) in enumerate(self.racers.items()):
            follow.setChecked(n == workspace.focus)
            rate.show_value(workspace.rates[racer])
