"""Makes the window's parts and lays them out."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialog,
    QFrame,
    QMainWindow,
    QSplitter,
    QTabWidget,
)

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.data.kinds import Data
from mlviz.lessons.lesson import Script
from mlviz.views.actions import Actions
from mlviz.views.appearance import Appearance
from mlviz.views.controls.points_panel import PointsPanel
from mlviz.views.controls.rows_panel import RowsPanel
from mlviz.views.controls.settings_form import SettingsForm
from mlviz.views.controls.surface_panel import SurfacePanel
from mlviz.views.editing import Editing
from mlviz.views.files.document import Document
from mlviz.views.files.exporting import Exporting
from mlviz.views.files.opening import Opening, source_in
from mlviz.views.glossary import GlossaryDialog
from mlviz.views.inspector.data_page import DataPage
from mlviz.views.inspector.inspector import TABS, Inspector
from mlviz.views.inspector.maths_page import MathsPage
from mlviz.views.inspector.scores_page import ScoresPage
from mlviz.views.links import Links
from mlviz.views.notices import Notices
from mlviz.views.player import Player
from mlviz.views.run_controller import RunController
from mlviz.views.scaling import sized
from mlviz.views.shortcuts import Shortcuts
from mlviz.views.slides.clicker import Clicker
from mlviz.views.slides.controls import SlideControls
from mlviz.views.slides.deck import Deck
from mlviz.views.slides.editor import ScriptEditor
from mlviz.views.slides.header import SlideHeader
from mlviz.views.slides.strip import Strip
from mlviz.views.stage import Stage
from mlviz.views.tasks import BackgroundTasks
from mlviz.views.theme import px
from mlviz.views.transport import Transport
from mlviz.views.widgets import button, column, frame, named, row, scrolling
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace

LEFT_WIDTH, RIGHT_WIDTH, PRESENTING_RIGHT_WIDTH = 246, 386, 320


class Window(QMainWindow):
    def __init__(self, algorithm: AnyAlgorithm, data: Data | None = None) -> None:
        super().__init__()
        self._begun = self._leaving = self._shut = self._had_slides = False
        self.workspace = workspace = Workspace(self, algorithm, data)
        self.player, self.links, self.commands = Player(self), Links(self), Actions(self)
        # Each kind of slow work has a thread, so that none queues behind another.
        self.background = Worker(self)  # typesetting and loading
        self.scorer = Worker(self)  # sweeps and scikit-learn's fits
        self.stage = Stage(workspace, self.links)
        self.canvas, self.notices = self.stage.canvas, Notices(self.stage)
        self.disk, self.exports = (
            BackgroundTasks(self, self.notices),
            BackgroundTasks(self, self.notices),
        )
        self.form = SettingsForm(workspace, self.background)
        self.points_panel = PointsPanel(workspace, self.background, self.commands.mark_mistakes)
        self.surface_panel, self.rows_panel = SurfacePanel(workspace), RowsPanel(workspace)
        self.transport = Transport(self.player, self.commands)
        self.data_page = DataPage(workspace, self.links)
        self.scores = ScoresPage(workspace, self.scorer, self.links)
        self.inspector = Inspector(
            self.background,
            self.links,
            MathsPage(self.background, self.links, self.commands),
            self.scores,
            self.data_page,
        )
        self.runs = RunController(self)
        self.deck = Deck(workspace, self.runs)
        self.clicker = Clicker(self.deck, self.runs, self.player)
        self.strip = Strip(self.deck, self.commands)
        self.header = SlideHeader(self.deck, self.runs, workspace, self.background)
        self.slide_controls = SlideControls(self.deck, workspace)
        self.editing, self.appearance = Editing(self), Appearance(self)
        self.document, self.opening, self.exporting = Document(self), Opening(self), Exporting(self)
        self._lay_out()
        self._connect()
        self.setAcceptDrops(True)
        self.resize(px(1366), px(768))
        self._show_layout()

    def _lay_out(self) -> None:
        commands, rule, inset = self.commands, sized(QFrame(), height=1), (14, 0, 10, 0)
        rule.setObjectName("rule")
        data = column(self.points_panel, self.surface_panel, self.rows_panel, margins=inset)
        controls = column(
            column(self.form, margins=inset), rule, data, None, gap=7, margins=(0, 8, 0, 4)
        )
        self.left = sized(QTabWidget(usesScrollButtons=False), LEFT_WIDTH)
        self.left.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.left.addTab(scrolling(controls), "Controls")
        self.left.addTab(self.strip, "Slides")
        self.left.setCornerWidget(button(commands.gallery))
        named(self.left.tabBar(), "Controls or slides")
        runs = commands.pin, commands.add_pane, commands.close_pane
        edits = commands.undo, commands.redo, commands.fit, commands.clear
        tools = row(
            row(*map(button, commands.tools), gap=0),
            row(*(button(action, 15) for action in commands.classes), gap=0),
            None,
            row(*map(button, (*runs, *edits)), gap=0),
            margins=(4, 2),
        )
        self._tools = frame("card", tools)
        centre = column(self.header, self._tools, self.stage, self.transport, gap=5, margins=(8,))
        centre.setStretch(2, 1)
        self.inspector.column.insertWidget(0, self.slide_controls)
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        for part in (self.left, frame("centre", centre), self.inspector):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self.setCentralWidget(self._splitter)
        self.canvas.setFocus()

    def _connect(self) -> None:
        commands, deck, inspector = self.commands, self.deck, self.inspector
        connections = {
            **{
                a: partial(inspector.show_tab, t)
                for a, t in zip((*commands.tabs, commands.note), TABS, strict=True)
            },
            commands.choose_algorithm: self._open_chooser,
            commands.shortcuts: lambda: Shortcuts(self).open(),
            commands.glossary: self._open_glossary,
            commands.variables: self._swap_variables,
            commands.quit: self.close,
            commands.advance: self.clicker.advance,
            commands.retreat: self.clicker.retreat,
            commands.next_slide: lambda: deck.go_to(deck.order.current + 1),
            commands.previous_slide: lambda: deck.go_to(deck.order.current - 1),
            commands.slide_up: lambda: deck.move_to(deck.order.current - 1),
            commands.slide_down: lambda: deck.move_to(deck.order.current + 1),
            commands.capture: deck.capture,
            commands.update_slide: deck.update,
            commands.reset_slide: deck.reset,
            commands.duplicate_slide: deck.duplicate,
            commands.delete_slide: deck.delete,
            commands.edit_slide: self._edit_slide,
        }
        for action, do in connections.items():
            action.triggered.connect(lambda _=False, do=do: do())
        inspector.note.term_clicked.connect(self._open_glossary)
        self.header.reset.clicked.connect(commands.reset_slide.trigger)
        self.header.reveal.clicked.connect(self.clicker.advance)
        self.rows_panel.edit_asked.connect(partial(inspector.show_tab, "data"))
        self.workspace.algorithm_changed.connect(self._show_parts)
        self.appearance.changed.connect(self._show_layout)
        deck.changed.connect(self._follow_deck)

    def _show_parts(self) -> None:
        workspace = self.workspace
        self.points_panel.setVisible(workspace.uses_points)
        self.surface_panel.setVisible(workspace.data_kind == "objective")
        self.rows_panel.setVisible(not workspace.uses_canvas)
        self._tools.setVisible(workspace.uses_canvas and not self.appearance.presenting)

    def _show_layout(self) -> None:
        presenting = self.appearance.presenting
        self.menuBar().setVisible(not presenting)
        self.left.setVisible(not presenting)
        self.transport.set_presenting(presenting)
        self.inspector.set_presenting(presenting)
        self._show_parts()
        left, right = (
            (0, px(PRESENTING_RIGHT_WIDTH)) if presenting else map(px, (LEFT_WIDTH, RIGHT_WIDTH))
        )
        self._splitter.setSizes([left, max(self.width() - left - right, 1), right])

    def _follow_deck(self) -> None:
        if (has_slides := self.deck.slide is not None) != self._had_slides:
            self._had_slides = has_slides
            self.left.setCurrentIndex(int(has_slides))

    def _open_glossary(self, term: str = "") -> None:
        GlossaryDialog(self, term).open()

    def _swap_variables(self) -> None:
        inspector = self.inspector
        shown = inspector.tab == "maths" and inspector.maths.view == "variables"
        inspector.show_tab("maths")
        inspector.maths.show_view("formulas" if shown else "variables")

    def _open_chooser(self) -> None:
        if not self.appearance.presenting:
            self.left.setCurrentIndex(0)
            self.form.chooser.setFocus()
            self.form.chooser.showPopup()

    def _edit_slide(self) -> None:
        slide = self.deck.slide
        editor = ScriptEditor(self, slide.script if slide else Script(), self.workspace.algorithm)
        editor.accepted.connect(lambda: self.deck.write(editor.script()))
        editor.open()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._begun:
            self._begun = True
            self.runs.begin()
            self.document.offer_recovery()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Space plays wherever the focus is, so Enter presses a control in its place.
        focused = (
            self.focusWidget() if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) else None
        )
        if isinstance(focused, QAbstractButton):
            focused.click()
        elif isinstance(focused, QComboBox):
            focused.showPopup()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(source_in(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if source := source_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.opening.open(source)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document.modified and not (self._leaving or self._shut):
            event.ignore()
            self.document.after_asking(self._leave)
        else:
            self.shut_down()

    def _leave(self) -> None:
        self._leaving = True
        QTimer.singleShot(0, self, self.close)  # once the save that led here has returned

    def shut_down(self) -> None:
        """Asks nothing. Work that the user has not let go stays in the autosave."""
        if self._shut:
            return
        self._shut = True
        self.editing.cancel()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.workspace.history.blockSignals(True)  # it announces its own destruction
        self.scores.cancel()
        self.player.close()
        for worker in (self.background, self.scorer, self.disk, self.exports):
            worker.stop()
        self.document.close(discarding=self._leaving)
        self.close()
