"""Messages that float over the stage, with buttons or progress, and stop nothing."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QProgressBar, QToolButton, QWidget

from mlviz.views.theme import px
from mlviz.views.widgets import column, label, named, row, text_button

Choices = Mapping[str, Callable[[], object]]


class Notice(QFrame):
    def __init__(self, text: str, choices: Choices, done: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.text = label(text, wrap=True)
        self.progress = named(QProgressBar(textVisible=False, maximum=1000), "Progress")
        self.buttons: dict[str, QToolButton] = {}
        for name, choose in choices.items():
            self.buttons[name] = text_button(name, name)
            self.buttons[name].clicked.connect(lambda: done())
            self.buttons[name].clicked.connect(lambda _=False, choose=choose: choose())
        words = row(self.text, *self.buttons.values())
        words.setStretch(0, 1)
        self.setLayout(column(words, self.progress, gap=4, margins=(12, 7, 8, 7)))
        self.progress.hide()


class Notices(QWidget):
    def __init__(self, stage: QWidget) -> None:
        super().__init__(stage)
        self.shown: dict[str, Notice] = {}
        self._stage, self._column = stage, column(gap=4)
        self.setLayout(self._column)
        self.hide()
        stage.installEventFilter(self)

    def say(self, key: str, text: str, choices: Choices | None = None) -> Notice:
        """Takes the place of any notice with that key."""
        self.withdraw(key)
        notice = Notice(text, choices or {"OK": lambda: None}, lambda: self.withdraw(key))
        self.shown[key] = notice
        self._column.addWidget(notice)
        notice.show()
        self._place()
        return notice

    def complain(self, text: str) -> None:
        self.say("complaint", text)

    def withdraw_news(self) -> None:
        """Such as that a file has been written, which should not follow into a lecture."""
        for key in [key for key, each in self.shown.items() if list(each.buttons) == ["OK"]]:
            if key != "complaint":
                self.withdraw(key)

    def withdraw(self, key: str) -> None:
        if notice := self.shown.pop(key, None):
            notice.hide()
            notice.deleteLater()
            self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        width = min(self._stage.width() - px(24), px(620))
        height = self._column.totalHeightForWidth(width) + px(8)
        self.setGeometry((self._stage.width() - width) // 2, px(38), width, height)
        self.setVisible(bool(self.shown))
        self.raise_()
