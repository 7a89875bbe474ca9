"""Keeps one item for each mark, by key, and glides them from step to step."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEasingCurve, QVariantAnimation

from mlviz.scene.marks import Arrow, Boxes, Caption, Dots, Labels, Lines, Mark
from mlviz.training.sampling import Field, Relief, Wash
from mlviz.views.plot.dots import DotsItem, LabelsItem, PilesItem
from mlviz.views.plot.item import MarkItem
from mlviz.views.plot.piles import Piles
from mlviz.views.plot.strokes import ArrowItem, BoxesItem, LinesItem
from mlviz.views.plot.surfaces import FieldItem, ReliefItem, WashItem

ITEMS: dict[type[Mark], type[MarkItem[Any]]] = {
    Dots: DotsItem,
    Piles: PilesItem,
    Lines: LinesItem,
    Arrow: ArrowItem,
    Boxes: BoxesItem,
    Field: FieldItem,
    Relief: ReliefItem,
    Wash: WashItem,
    Labels: LabelsItem,
}


class Layer:
    def __init__(self, box: pg.ViewBox, level: int | None = None) -> None:
        """With a level, all its marks go at that height. Otherwise each goes by its kind."""
        self.marks: tuple[Mark, ...] = ()
        self.dot_scale = self._magnification = 1.0
        self._box, self._level = box, level
        self._items: dict[tuple[type[Mark], str], MarkItem[Any]] = {}
        self._glide = QVariantAnimation(box)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.OutQuad)
        self._glide.valueChanged.connect(self._glide_to)

    def show(self, marks: Iterable[Mark], glide_ms: int | None = 0) -> None:
        """With None, a glide that is under way goes on towards the new marks."""
        self.marks = tuple(map(self._shrunk, marks))
        if glide_ms is not None:
            self._glide.stop()
        unused = set(self._items)
        for order, mark in enumerate(self.marks):
            if isinstance(mark, Caption):  # the canvas places it
                continue
            key = type(mark), mark.key
            unused.discard(key)
            if key not in self._items:
                self._items[key] = ITEMS[type(mark)](mark)
                self._box.addItem(self._items[key], ignoreBounds=True)
            item = self._items[key]
            item.magnification = self._magnification
            if not item.isVisible():
                item.set_mark(mark, glide=False)
                item.show()
            elif glide_ms is None:
                item.refine(mark)
            else:
                item.set_mark(mark, glide_ms > 0)
            item.setZValue((item.level() if self._level is None else self._level) + order / 100)
        for key in unused:
            self._items[key].hide()
        if glide_ms:
            self._glide.setDuration(glide_ms)
            self._glide.start()

    def magnify(self, magnification: float) -> None:
        self._magnification = magnification
        for item in self._items.values():
            item.magnification = magnification

    def _shrunk(self, mark: Mark) -> Mark:
        if self.dot_scale == 1 or not isinstance(mark, Dots):
            return mark
        return replace(mark, size=mark.size * self.dot_scale)

    @property
    def gliding(self) -> bool:
        return self._glide.state() == self._glide.State.Running

    @property
    def items(self) -> list[MarkItem[Any]]:
        return [item for item in self._items.values() if item.isVisible()]

    def _glide_to(self, share: float) -> None:
        for item in self._items.values():
            item.glide_to(share)
