"""The tools above the canvas. Where they do not all fit, the rarest stay in the menus."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from mlviz.views.actions import Actions
from mlviz.views.presenting.buttons import pen_button
from mlviz.views.theme import px
from mlviz.views.widgets import button, row

NARROWEST = 400


class Toolbar(QFrame):
    def __init__(self, commands: Actions) -> None:
        super().__init__()
        self.setObjectName("card")
        runs = commands.pin, commands.add_pane, commands.close_pane
        edits = (
            commands.undo,
            commands.redo,
            commands.grid,
            commands.labels,
            commands.from_above,
            commands.fit,
            commands.clear,
        )
        tools, others = ({a: button(a) for a in each} for each in (commands.tools, runs + edits))
        tools[commands.pen] = pen_button(commands)
        classes = [button(action, 15) for action in commands.classes]
        groups = tools.values(), classes, others.values()
        first, second, last = (row(*group, gap=0) for group in groups)
        self.setLayout(row(first, second, None, last, margins=(4, 2)))
        self._buttons = [each for group in groups for each in group]
        rare = (others[action] for action in (commands.clear, commands.pin, commands.close_pane))
        self._first_to_go = [*classes[:3:-1], *rare, classes[3], others[commands.add_pane]]
        self._first_to_go += others[commands.labels], others[commands.grid]
        self._raise = others[commands.from_above]
        self._raise.hide()

    def offer_surface(self, offered: bool) -> None:
        if offered == self._raise.isHidden():
            self._raise.setVisible(offered)
            self._fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(px(NARROWEST), super().minimumSizeHint().height())

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        wanted = (each for each in self._buttons if each is not self._raise or not each.isHidden())
        excess = sum(each.sizeHint().width() for each in wanted) + px(26) - self.width()
        for each in self._first_to_go:
            each.setVisible(excess <= 0)
            excess -= each.sizeHint().width()
