"""Controls for one number or one choice."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QComboBox,
    QLineEdit,
    QListView,
    QSizePolicy,
    QSlider,
    QStyle,
    QToolButton,
    QWidget,
)

from mlviz.algorithms.settings import Number, read_value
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

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.stroke = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, span = round(event.position().x()) - 8, self.width() - 16
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, span))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Combo(QComboBox):
    def __init__(self, name: str, options: Mapping[Any, str], chosen: Setter) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setView(QListView())
        self.setMaxVisibleItems(24)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for value, text in options.items():
            self.addItem(text, value)
        self.activated.connect(lambda index: chosen(self.itemData(index)))

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Field(QWidget):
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
        self.box.setFixedWidth(54 if inline else 62)
        self.complaint = label(style="complaint", wrap=True)
        self.complaint.hide()
        name = lead or label(setting.label)
        if inline:
            name.setFixedWidth(92 if lead else 60)
            self.setLayout(column(row(name, self.slider, self.box, gap=4), self.complaint, gap=2))
        else:
            self.setLayout(column(row(name, None, self.box), self.slider, self.complaint, gap=2))
        self.setToolTip(setting.help)
        self.slider.valueChanged.connect(self._slid)
        self.box.editingFinished.connect(self._typed)
        self.box.returnPressed.connect(self.box.clearFocus)

    def show_value(self, value: Any) -> None:
        setting = self._setting
        self.box.setText(
            setting.none
            if value is None
            else value
            if isinstance(value, str)
            else f"{value:.10g}{self._unit}"
        )
        self.box.setCursorPosition(0)
        if not isinstance(value, str) and self._value_at(self.slider.value()) != value:
            with QSignalBlocker(self.slider):
                self.slider.setValue(
                    self.slider.maximum() if value is None else self._notch_of(value)
                )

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
            self._set(
                read_value(self.box.text().strip().removesuffix(self._unit).replace("−", "-"))
            )

    def _set(self, value: Any) -> None:
        try:
            self._setter(self._setting.check(" ".join(self._setting.label.split()), value))
        except ValueError as error:
            self.complaint.setText(str(error))
            self.complaint.show()
        else:
            self.complaint.hide()


class ChoiceField(Field):
    """Side by side if there are few options, and a list otherwise."""

    def __init__(self, name: str, options: Mapping[str, str], setter: Setter) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self.combo = Combo(name, options, setter) if len(options) > 3 else None
        if self.combo is not None:
            self.setLayout(column(label(name), self.combo, gap=4))
            return
        group = QButtonGroup(self)
        for value, text in options.items():
            choice = self.buttons[value] = QToolButton()
            choice.setText(text)
            choice.setCheckable(True)
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.clicked.connect(lambda _=False, value=value: setter(value))
            group.addButton(choice)
        segments = row(gap=0, margins=(2,))
        for choice in self.buttons.values():
            segments.addWidget(choice, len(choice.text()) + 4)
        self.setLayout(column(label(name), frame("segments", segments), gap=4))

    def show_value(self, value: Any) -> None:
        if self.combo is not None:
            self.combo.show_value(value)
        else:
            self.buttons[value].setChecked(True)
