"""The algorithm and its settings, built from its Params."""

from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QButtonGroup, QToolButton, QWidget

from mlviz.algorithms.base import AnyAlgorithm, Race
from mlviz.algorithms.catalogue import FAMILIES
from mlviz.algorithms.example import Example
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import (
    Choice,
    Flag,
    Layers,
    Number,
    Place,
    Setting,
    Starts,
    Switches,
    Text,
    settings_of,
)
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.loading import load
from mlviz.data.matrix import SamplePhoto
from mlviz.data.shapes import Shape
from mlviz.resampling.choice import METHODS, NONE
from mlviz.views.controls.fields import (
    ChoiceField,
    Combo,
    Field,
    FlagField,
    LayersField,
    NumberField,
    SwitchesField,
    TextField,
)
from mlviz.views.icons import icon
from mlviz.views.scaling import sized
from mlviz.views.theme import MUTED
from mlviz.views.widgets import column, discard_children, group_icon, label
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace

PLACED = "placed"
PRELOAD_MS = 900


def has_control(setting: Setting) -> bool:
    """Otherwise it is set in the picture."""
    return bool(setting.label) and type(setting) is not Place


def field_for(workspace: Workspace, name: str) -> Field | None:
    """None for a setting that is made in the picture."""
    setting = settings_of(workspace.setup.algorithm.params)[name]
    field: Field

    def setter(value: Any) -> None:
        workspace.set_value(name, value, field.stroke)

    match setting:
        case Setting(label=""):
            return None
        case Number():
            field = NumberField(setting, setter)
        case Starts():
            options = {**setting.options, PLACED: "Placed"}
            field = ChoiceField(setting.label, options, partial(_choose_start, workspace, name))
        case Choice():
            field = ChoiceField(setting.label, setting.options, setter)
        case Flag():
            field = FlagField(setting.label, setter)
        case Switches():
            field = SwitchesField(setting, setter)
        case Layers():
            field = LayersField(setting, setter)
        case Text():
            field = TextField(setting, setter)
        case _:
            return None
    field.setToolTip(f"{setting.help} ({name})")
    return field


def _choose_start(workspace: Workspace, name: str, value: str) -> None:
    if value == PLACED:
        workspace.place(name, np.zeros((0, 2)))
    else:
        workspace.set_value(name, value)


def show_settings(workspace: Workspace, fields: dict[str, Field], unfolded: bool) -> None:
    settings, params = (
        settings_of(workspace.setup.algorithm.params),
        SimpleNamespace(**workspace.setup.values),
    )
    for name, field in fields.items():
        value, setting = workspace.setup.values[name], settings[name]
        placed = isinstance(setting, Starts) and not isinstance(value, str)
        field.show_value(PLACED if placed else value)
        suits = bool(workspace.setup.points.categories) or not setting.needs_categories
        field.setVisible(suits and setting.applies(params) and (setting.main or unfolded))


class SettingsForm(QWidget):
    def __init__(self, workspace: Workspace, background: Worker) -> None:
        super().__init__()
        self._workspace, self._background = workspace, background
        # The preset being loaded. Another one, a slide or another pane takes its place.
        self._awaited: Example | None = None
        self._lists_own_code = False
        self.chooser = Combo("Algorithm", {}, self._choose)
        for title, family in FAMILIES.items():
            self.chooser.add_heading(title)
            for id, (name, _) in family.items():
                self.chooser.addItem(name, id)
        self.presets = Combo("Ready examples", {}, self._load_preset)
        self.presets.setPlaceholderText("Ready examples…")
        self.chooser.setObjectName("algorithm")
        self.fields: dict[str, Field] = {}
        self._built_for: AnyAlgorithm | None = None
        self._unbuilt: dict[str, Setting] = {}
        self.racers: dict[str, tuple[QToolButton, NumberField]] = {}
        self._tagline = label(style="small", wrap=True)
        self.fold = QToolButton(self)
        self.fold.setObjectName("fold")
        self.fold.setText("More settings")
        self.fold.setToolTip("Show or fold away the other settings")
        self.fold.setCheckable(True)
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._main, self._more = column(gap=7), column(gap=7)
        parts = self.chooser, self._tagline, self.presets
        self.setLayout(column(*parts, self._main, self.fold, self._more, gap=7))
        self.fold.toggled.connect(self._refresh)
        # Once the window is up, the other algorithms are imported ahead of their first use.
        QTimer.singleShot(
            PRELOAD_MS, self, lambda: background.submit(lambda: [*ALGORITHMS.values()], len)
        )
        workspace.algorithm_changed.connect(self._show_algorithm)
        workspace.settings_changed.connect(self._refresh)

    def _choose(self, id: str) -> None:
        if id != self._workspace.setup.algorithm.id:
            self._workspace.choose(self._workspace.setup.focused.algorithm_with(id))

    def _list_own_code(self) -> None:
        """First in the chooser, once there is some."""
        if self._lists_own_code:
            self.chooser.removeItem(0)
        own = self._workspace.setup.focused.own_code
        self._lists_own_code = own is not None
        if own:
            self.chooser.insertItem(0, own.name, own.id)

    def _load_preset(self, title: str) -> None:
        preset = self._awaited = self._workspace.setup.algorithm.presets[title]

        def show(data: Any) -> None:
            if self._awaited is preset:
                self._workspace.load_preset(title, data)

        if isinstance(preset.data, Real | SamplePhoto):
            self._background.submit(partial(load, preset.data), show)
        else:
            show(Drawing.of(preset.data) if isinstance(preset.data, Shape) else preset.data)

    def _show_algorithm(self) -> None:
        algorithm, self._awaited = self._workspace.setup.algorithm, None
        self._list_own_code()
        self.chooser.show_value(algorithm.id)
        method = self._workspace.setup.method
        reminder = f"{METHODS[method]} is on. The Scores tab turns it off."
        self._tagline.setText(algorithm.tagline if method == NONE else reminder)
        self.presets.set_options({title: title for title in algorithm.presets})
        shown = (t for t, e in algorithm.presets.items() if e is self._workspace.setup.example)
        self.presets.show_value(next(shown, None))
        self.presets.setVisible(bool(algorithm.presets))
        if algorithm is not self._built_for:
            self._start_fields(algorithm)
        self._refresh()

    def _start_fields(self, algorithm: AnyAlgorithm) -> None:
        discard_children(self._main)
        discard_children(self._more)
        self.fields, self.racers = {}, {}
        settings = dict(settings_of(algorithm.params))
        if race := algorithm.race:
            self._main.addWidget(
                self._race_table(race, settings.pop(race.setting), settings.pop(race.rate))
            )
        self._built_for, self._unbuilt = algorithm, settings

    def _race_table(self, race: Race, racers: Setting, rate: Setting) -> QWidget:
        assert isinstance(racers, Choice)
        assert isinstance(rate, Number)
        table, rows = (
            QWidget(),
            column(label(f"Click one to follow. {rate.label}:", "small", True), gap=1),
        )
        table.setLayout(rows)
        group = QButtonGroup(table)
        for role, (racer, name) in enumerate(racers.options.items()):
            follow = QToolButton()
            follow.setObjectName("racer")
            follow.setText(name)
            follow.setToolTip(f"Follow {name}")
            follow.setIcon(group_icon(role, "dot"))
            sized(follow, icon=14)
            follow.setCheckable(True)
            follow.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            follow.clicked.connect(partial(self._follow, race, racer))
            group.addButton(follow)
            field = NumberField(rate, partial(self._set_rate, racer), follow, inline=True)
            self.racers[racer] = follow, field
            rows.addWidget(field)
        return table

    def _set_rate(self, racer: str, rate: Any) -> None:
        self._workspace.set_rate(racer, rate, self.racers[racer][1].stroke)

    def _follow(self, race: Race, racer: str, _checked: bool = True) -> None:
        self._workspace.set_value(race.setting, racer)

    def _refresh(self) -> None:
        workspace, unfolded = self._workspace, self.fold.isChecked()
        self.fold.setIcon(icon("chevron-down" if unfolded else "chevron-right", MUTED))
        settings = settings_of(workspace.setup.algorithm.params)
        # Folded settings get their controls when they are first unfolded.
        for name in [name for name, setting in self._unbuilt.items() if setting.main or unfolded]:
            setting = self._unbuilt.pop(name)
            if field := field_for(workspace, name):
                self.fields[name] = field
                (self._main if setting.main else self._more).addWidget(field)
        show_settings(workspace, self.fields, unfolded)
        self.fold.setVisible(any(has_control(s) and not s.main for s in settings.values()))
        for n, (racer, (follow, rate)) in enumerate(self.racers.items()):
            follow.setChecked(n == workspace.setup.focus)
            rate.show_value(workspace.setup.rates[racer])
