"""Chooses one of the ready lessons."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QListView, QListWidget, QListWidgetItem, QWidget

from mlviz.lessons.ready import Ready, ready_lessons
from mlviz.views.scaling import sized
from mlviz.views.theme import px
from mlviz.views.widgets import column, dialog_buttons, label, named, row, size_within_screen

PICTURE = 176, 110


class LessonGallery(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Ready lessons")
        self._lessons = ready_lessons()
        self.list = named(sized(QListWidget(), icon=PICTURE), "Ready lessons")
        self.list.setViewMode(QListView.ViewMode.IconMode)
        self.list.setMovement(QListView.Movement.Static)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setWordWrap(True)
        for lesson in self._lessons:
            picture = QIcon(str(lesson.picture))
            picture.addFile(str(lesson.picture), mode=QIcon.Mode.Selected)
            item = QListWidgetItem(picture, lesson.title, self.list)
            item.setSizeHint(QSize(px(PICTURE[0] + 14), px(PICTURE[1] + 50)))
        summary, (buttons, _) = label(wrap=True), dialog_buttons(self, "Open")
        foot = row(summary, buttons)
        foot.setStretch(0, 1)
        self.setLayout(column(self.list, foot, margins=(14,)))
        self.list.currentRowChanged.connect(lambda n: summary.setText(self._lessons[n].summary))
        self.list.itemDoubleClicked.connect(self.accept)
        self.list.setCurrentRow(0)
        size_within_screen(self, 1000, 570)

    @property
    def chosen(self) -> Ready:
        return self._lessons[self.list.currentRow()]
