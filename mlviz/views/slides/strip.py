"""The list of slides, with the buttons that change it."""

from functools import lru_cache

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QWidget

from mlviz.data.drawing import Drawing
from mlviz.data.kinds import SourcedData
from mlviz.data.objective import Objective
from mlviz.document.exercise import Answer
from mlviz.document.layout import CANVAS
from mlviz.document.slide import Slide
from mlviz.views.actions import Actions
from mlviz.views.controls.thumbnails import points_picture, surface_picture
from mlviz.views.icons import icon
from mlviz.views.keys import with_keys_here
from mlviz.views.scaling import sized
from mlviz.views.theme import MUTED
from mlviz.views.widgets import button, column, label, named, row
from mlviz.views.workspace import Workspace

ICONS = {"texts": "text-box-outline", "ratings": "star-outline", "matrix": "matrix"}
PANEL_ICONS = {"tree": "sitemap-outline", "code": "code-tags", "formulas": "function-variant"}
TABLES = "data", "model", "variables", "metrics", "coefficients", "confusion", "test-confusion"
EMPTY = with_keys_here(
    "No slides yet. Set the screen up as you want it, and capture it with Ctrl+M."
)


@lru_cache(maxsize=64)
def _picture(data: SourcedData) -> QIcon:
    if isinstance(data, Drawing):
        return QIcon(points_picture(data.points))
    return (
        QIcon(surface_picture(data))
        if isinstance(data, Objective)
        else icon(ICONS[data.kind], MUTED)
    )


def _panel_icon(name: str) -> QIcon:
    return icon(PANEL_ICONS.get(name, "table" if name in TABLES else "chart-line"), MUTED)


def _name(slide: Slide) -> str:
    answered = slide.answer is not None and slide.answer != Answer()
    return (slide.script.title or slide.captured.setup.algorithm.name) + " (answered)" * answered


class Strip(QWidget):
    def __init__(self, workspace: Workspace, commands: Actions) -> None:
        super().__init__()
        self._workspace = workspace
        self._listed: object = None
        self.title = label(style="title", wrap=True)
        self.hint = label(EMPTY, "small", wrap=True)
        self.list = named(sized(QListWidget(), icon=44), "Slides", "Drag a slide to reorder it")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        on_slide = (
            commands.update_slide,
            commands.reset_slide,
            commands.duplicate_slide,
            commands.delete_slide,
        )
        buttons = map(button, (commands.capture, commands.edit_slide, *on_slide, commands.present))
        self.setLayout(
            column(self.title, self.hint, self.list, row(*buttons, gap=1), margins=(10, 8))
        )
        self.list.currentRowChanged.connect(workspace.turn_to)
        self.list.model().rowsMoved.connect(self._dropped, Qt.ConnectionType.QueuedConnection)
        self.list.itemDoubleClicked.connect(commands.edit_slide.trigger)
        workspace.document_changed.connect(self._refresh)

    def _dropped(
        self, _parent: QModelIndex, start: int, _end: int, _to: QModelIndex, before: int
    ) -> None:
        moved = self._workspace.document.turned_to(start).moved_to(before - (before > start))
        self._listed = None  # Qt has moved the items
        self._workspace.turn_to(start)
        self._workspace.edit_slides("moving the slide", moved)

    def _refresh(self) -> None:
        document = self._workspace.document
        slides, current = document.slides * document.has_slides, document.current
        listed = document.title, current, [(_name(s), s.captured.setup) for s in slides]
        if listed == self._listed:
            return
        self._listed = listed
        self.title.setText(document.title)
        self.title.setVisible(bool(document.title))
        self.hint.setVisible(not slides)
        with QSignalBlocker(self.list):
            # Items are reused, since the one that was just clicked may still be in Qt's hands.
            while self.list.count() > len(slides):
                self.list.takeItem(len(slides))
            for n, slide in enumerate(slides):
                item, setup = self.list.item(n) or QListWidgetItem(self.list), slide.captured.setup
                item.setText(f"{n + 1}. {_name(slide)}")
                first = setup.layout.names[0]
                item.setIcon(_picture(setup.sourced) if first == CANVAS else _panel_icon(first))
            self.list.setCurrentRow(current)
