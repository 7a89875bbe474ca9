"""Controls for one setting each."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, cast

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import (
    QColor,
    QIntValidator,
    QMouseEvent,
    QStandardItem,
    QStandardItemModel,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListView,
    QSizePolicy,
    QSlider,
    QStyle,
    QToolButton,
    QWidget,
)

from mlviz.algorithms.settings import Layers, Number, Switches, Text, read_value
from mlviz.data.typed import AmbiguousNumber, typed_number
from mlviz.views.scaling import sized
from mlviz.views.theme import UNGROUPED, font, px
from mlviz.views.widgets import column, frame, label, row

NOTCHES = 200
Setter = Callable[[Any], None]  # raises ValueError to refuse


class Slider(QSlider):
    """Goes straight to a click, and leaves the wheel to the panel that it is in."""

    def __init__(self, name: str, most: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setRange(0, most)
        self.stroke = object()  # the same throughout one drag
        self.dragged = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.stroke, self.dragged = object(), True
        self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, _: QMouseEvent) -> None:
        self.dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, span = round(event.position().x()) - px(8), self.width() - px(16)
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, span))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Combo(QComboBox):
    def __init__(self, name: str, options: Mapping[Any, str], chosen: Setter) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setView(QListView())
        self.setMaxVisibleItems(40)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._options: Mapping[Any, str] = {}
        self.set_options(options)
        self.activated.connect(lambda index: chosen(self.itemData(index)))

    def set_options(self, options: Mapping[Any, str]) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            for value, text in options.items():
                self.addItem(text, value)

    def event(self, event: QEvent) -> bool:
        # While it is closed, a letter is the window's shortcut and not a search of its options.
        if event.type() == QEvent.Type.ShortcutOverride and not self.view().isVisible():
            return False
        return super().event(event)

    def add_heading(self, text: str) -> None:
        heading = QStandardItem(text.upper())
        heading.setEnabled(False)
        heading.setFont(font(px(10), bold=True))
        heading.setForeground(QColor(UNGROUPED))
        cast(QStandardItemModel, self.model()).appendRow(heading)

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Field(QWidget):
    @property
    def stroke(self) -> object:
        """Changes that share one, as those of a drag do, are undone together."""
        return None

    def show_value(self, value: Any) -> None:
        raise NotImplementedError


class NumberField(Field):
    """A slider over the telling range, and a box in which any valid value can be typed."""

    def __init__(
        self,
        setting: Number,
        setter: Setter,
        lead: QWidget | None = None,
        inline: bool = False,
        unit: str = "",
    ) -> None:
        super().__init__()
        self._setting, self._setter, self._unit = setting, setter, unit
        low, high = setting.slider
        self._notches = int(high - low) if setting.whole and not setting.log else NOTCHES
        # "No limit" is one notch past the largest number.
        self.slider = Slider(setting.label, self._notches + bool(setting.none))
        self.box = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight)
        self.box.setAccessibleName(setting.label)
        sized(self.box, 54 if inline else 62)
        self.complaint = label(style="complaint", wrap=True)
        self.complaint.hide()
        name = lead or label(setting.label)
        if inline:
            sized(name, 92 if lead else 60)
            self.setLayout(column(row(name, self.slider, self.box, gap=4), self.complaint, gap=2))
        else:
            self.setLayout(column(row(name, None, self.box), self.slider, self.complaint, gap=2))
        self.setToolTip(setting.help)
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self._typed)
        self.box.returnPressed.connect(self.box.clearFocus)

    def set_range(self, slider: tuple[float, float]) -> None:
        """Of a setting that is not whole. The next value that is shown places the handle."""
        self._setting = replace(self._setting, slider=slider)

    def show_value(self, value: Any) -> None:
        setting = self._setting
        self.complaint.hide()  # the text that it was about is going
        text = setting.none if value is None else value
        text = text if isinstance(text, str) else f"{value:.10g}{self._unit}"
        if text != self.box.text() or self.box.isModified():  # or it would be painted again
            self.box.setText(text)
            self.box.setCursorPosition(0)
        if not isinstance(value, str) and self._value_at(self.slider.value()) != value:
            with QSignalBlocker(self.slider):
                self.slider.setValue(
                    self.slider.maximum() if value is None else self._notch_of(value)
                )

    @property
    def stroke(self) -> object:
        return self.slider.stroke if self.slider.dragged else None

    def _notch_of(self, value: float) -> int:
        low, high = self._setting.slider
        value = min(max(value, low), high)
        share = (
            math.log(value / low, high / low)
            if self._setting.log
            else (value - low) / (high - low or 1)
        )
        return round(share * self._notches)

    def _value_at(self, notch: int) -> float | None:
        if notch > self._notches:
            return None
        (low, high), share = self._setting.slider, notch / (self._notches or 1)
        value = low * (high / low) ** share if self._setting.log else low + share * (high - low)
        value = float(f"{value:.2g}")
        return round(value) if self._setting.whole else value

    def _slid(self, notch: int) -> None:
        self._set(self._value_at(notch))

    def _typed(self) -> None:
        if self.box.isModified():
            self.box.setModified(False)
            text = self.box.text().strip().removesuffix(self._unit)
            try:
                number = typed_number(text, self._setting.whole)
            except AmbiguousNumber as error:
                self._complain(error)
            except ValueError:  # it may be a word, such as "auto"
                self._set(read_value(text))
            else:
                self._set(int(number) if number.is_integer() else number)

    def _complain(self, error: ValueError) -> None:
        self.complaint.setText(str(error))
        self.complaint.show()

    def _set(self, value: Any) -> None:
        try:
            self._setter(self._setting.check(" ".join(self._setting.label.split()), value))
        except ValueError as error:
            self._complain(error)
        else:
            self.complaint.hide()


class ChoiceField(Field):
    """Side by side if there are few options, and a list otherwise."""

    def __init__(self, name: str, options: Mapping[str, str], setter: Setter) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self.combo = (
            Combo(name, options, setter)
            if len(options) > 3 or len("".join(options.values())) > 28
            else None
        )
        if self.combo is not None:
            self.setLayout(column(label(name), self.combo, gap=4))
            return
        group = QButtonGroup(self)
        for value, text in options.items():
            choice = self.buttons[value] = QToolButton()
            choice.setText(text)
            choice.setAccessibleName(f"{name} {text}".strip())
            choice.setCheckable(True)
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.clicked.connect(lambda _=False, value=value: setter(value))
            group.addButton(choice)
        segments = row(gap=0, margins=(2,))
        for choice in self.buttons.values():
            segments.addWidget(choice, len(choice.text()) + 4)
        self.setLayout(column(*[label(name)] * bool(name), frame("segments", segments), gap=4))

    def show_value(self, value: Any) -> None:
        if self.combo is not None:
            self.combo.show_value(value)
        else:
            self.buttons[value].setChecked(True)


class FlagField(Field):
    def __init__(self, name: str, setter: Setter) -> None:
        super().__init__()
        self.check = QCheckBox(name)
        self.check.clicked.connect(lambda: setter(self.check.isChecked()))
        self.setLayout(row(self.check))

    def show_value(self, value: Any) -> None:
        self.check.setChecked(value)


def chip(text: str, name: str = "") -> QToolButton:
    made = QToolButton()
    made.setObjectName("chip")
    made.setText(text)
    made.setAccessibleName(name or text)
    made.setToolTip(name)
    return made


class SwitchesField(Field):
    def __init__(self, setting: Switches, setter: Setter) -> None:
        super().__init__()
        self.buttons = {value: chip(text) for value, text in setting.options.items()}
        for switch in self.buttons.values():
            switch.setCheckable(True)
            switch.clicked.connect(
                lambda: setter([value for value, on in self.buttons.items() if on.isChecked()])
            )
        switches = row(*self.buttons.values(), None, gap=3)
        self.setLayout(column(label(setting.label), switches, gap=4))

    def show_value(self, value: Any) -> None:
        for option, switch in self.buttons.items():
            switch.setChecked(option in value)


class LayersField(Field):
    """A box for each layer, between buttons that add and remove a unit."""

    def __init__(self, setting: Layers, setter: Setter) -> None:
        super().__init__()
        self._setter, self._sizes, self._most = setter, tuple[int, ...](), setting.most_units
        self.fewer, self.more = chip("−", "Remove a layer"), chip("+", "Add a layer")
        self.fewer.clicked.connect(lambda: setter(self._sizes[:-1]))
        self.more.clicked.connect(lambda: setter(self._sizes + (self._sizes[-1:] or (4,))))
        self.layers: list[tuple[QToolButton, QLineEdit, QToolButton]] = []
        columns = row(gap=4)
        for n in range(setting.most_layers):
            name, box = f"layer {n + 1}", QLineEdit(alignment=Qt.AlignmentFlag.AlignCenter)
            less, plus = chip("−", f"Remove a unit from {name}"), chip("+", f"Add a unit to {name}")
            box.setAccessibleName(f"Units in {name}")
            box.setValidator(QIntValidator(1, setting.most_units, box))
            box.editingFinished.connect(
                lambda n=n, box=box: self._resize(n, box.locale().toInt(box.text())[0])
            )
            box.returnPressed.connect(box.clearFocus)
            less.clicked.connect(lambda _=False, n=n: self._resize(n, self._sizes[n] - 1))
            plus.clicked.connect(lambda _=False, n=n: self._resize(n, self._sizes[n] + 1))
            for part in (less, box, plus):
                sized(part, 32, 22 if part is box else 16)
            self.layers.append((less, box, plus))
            columns.addLayout(column(plus, box, less, gap=1))
        columns.addStretch()
        for button in (self.fewer, self.more):
            sized(button, 26, 20)
        self.setLayout(
            column(row(label(setting.label), None, self.fewer, self.more, gap=3), columns, gap=3)
        )

    def _resize(self, layer: int, units: int) -> None:
        if layer < len(self._sizes) and 1 <= units <= self._most:
            self._setter((*self._sizes[:layer], units, *self._sizes[layer + 1 :]))

    def show_value(self, value: Any) -> None:
        self._sizes = value
        self.fewer.setEnabled(bool(value))
        self.more.setEnabled(len(value) < len(self.layers))
        for n, parts in enumerate(self.layers):
            parts[1].setText(str(value[n]) if n < len(value) else "1")
            for part in parts:
                part.setVisible(n < len(value))


class TextField(Field):
    def __init__(self, setting: Text, setter: Setter) -> None:
        super().__init__()
        self.box = QLineEdit(maxLength=setting.longest)
        self.box.setAccessibleName(setting.label)
        sized(self.box, height=28)
        self.box.textEdited.connect(setter)
        self.box.returnPressed.connect(self.box.clearFocus)
        self.setLayout(column(label(setting.label), self.box, gap=4))

    def show_value(self, value: Any) -> None:
        if value != self.box.text():
            self.box.setText(value)
            self.box.setCursorPosition(0)
