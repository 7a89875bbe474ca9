"""Makes the window's parts and lays them out."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialog,
    QFrame,
    QMainWindow,
    QTabWidget,
)

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.data.kinds import Data
from mlviz.document import edits
from mlviz.document.document import Document
from mlviz.document.layout import CANVAS
from mlviz.views.actions import Actions
from mlviz.views.appearance import Appearance
from mlviz.views.controls.points_panel import PointsPanel
from mlviz.views.controls.rows_panel import RowsPanel
from mlviz.views.controls.settings_form import SettingsForm
from mlviz.views.controls.surface_panel import SurfacePanel
from mlviz.views.editing import Editing
from mlviz.views.exercises.controller import Exercises
from mlviz.views.exercises.homework import HomeworkCommands
from mlviz.views.files.document_file import DocumentFile
from mlviz.views.files.exporting import Exporting
from mlviz.views.files.opening import Opening, source_in
from mlviz.views.folders import preferences
from mlviz.views.handouts.command import HandoutCommand
from mlviz.views.inspector.inspector import TABS, Inspector
from mlviz.views.inspector.maths_page import MathsPage
from mlviz.views.inspector.scores_page import ScoresPage
from mlviz.views.launcher import connect_launcher
from mlviz.views.links import Links
from mlviz.views.notices import Notices
from mlviz.views.offers import Offers
from mlviz.views.owncode.controller import OwnCode
from mlviz.views.player import Player
from mlviz.views.presenting.bar import PresentingBar
from mlviz.views.presenting.pen import Pen
from mlviz.views.presenting.presentation import Presentation
from mlviz.views.priority import PaintsFirst
from mlviz.views.run_controller import RunController
from mlviz.views.scaling import sized, spaced
from mlviz.views.shortcuts import Shortcuts
from mlviz.views.sides import Sides
from mlviz.views.slides.clicker import Clicker
from mlviz.views.slides.commands import connect_slide_commands
from mlviz.views.slides.controls import SlideControls
from mlviz.views.slides.header import SlideHeader
from mlviz.views.slides.strip import Strip
from mlviz.views.stage.raising import Raising
from mlviz.views.stage.stage import Stage
from mlviz.views.stage.staging import Staging
from mlviz.views.tasks import BackgroundTasks
from mlviz.views.theme import px
from mlviz.views.toolbar import Toolbar
from mlviz.views.tour import Tour
from mlviz.views.transport import Transport
from mlviz.views.widgets import button, column, frame, named, scrolling, size_within_screen
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace

USUAL_SIZE = 1540, 870
SHORT = 680  # below this height, the timeline gives room to the stage


class Window(QMainWindow):
    def __init__(self, algorithm: AnyAlgorithm, data: Data | None = None) -> None:
        super().__init__()
        self._begun = self._leaving = self._shut = self._had_slides = False
        self.workspace = Workspace(self, Document.of(edits.opening(algorithm, data)))
        self.player, self.links, self.commands = Player(self), Links(self), Actions(self)
        # Each kind of slow work has a thread, so that none queues behind another.
        self.background = Worker(self)  # typesetting and loading
        self.scorer = Worker(self)  # sweeps and scikit-learn's fits
        self._make_views()
        self._make_controllers()
        self._lay_out()
        self._connect()
        self.setAcceptDrops(True)
        self.installEventFilter(PaintsFirst(self))
        self._take_place()
        self._show_layout()

    def _make_views(self) -> None:
        workspace, commands, links = self.workspace, self.commands, self.links
        background = self.background
        self.stage = Stage(workspace.state, links, background)
        self.canvas, self.notices = self.stage.picture.canvas, Notices(self.stage)
        self.form = SettingsForm(workspace, background)
        self.points_panel = PointsPanel(workspace, background, commands.mark_mistakes)
        self.surface_panel, self.rows_panel = SurfacePanel(workspace), RowsPanel(workspace)
        self.bar, self.toolbar = PresentingBar(workspace, commands), Toolbar(commands)
        self.transport = Transport(self.player, commands, self.bar)
        self.scores = ScoresPage(workspace, self.scorer, links)
        maths = MathsPage(workspace, background, links, commands)
        self.inspector = Inspector(workspace, background, links, maths, self.scores)
        self.strip, self.slide_controls = Strip(workspace, commands), SlideControls(workspace)

    def _make_controllers(self) -> None:
        workspace, commands, notices = self.workspace, self.commands, self.notices
        shared = workspace, commands, self.links, self.player
        self.disk, self.exports = BackgroundTasks(self, notices), BackgroundTasks(self, notices)
        self.runs = RunController(*shared, self.stage, self.inspector, self.transport)
        self.staging = Staging(*shared, self.stage, self.inspector)
        self.raising = Raising(*shared, self.stage, self.inspector)
        self.editing = Editing(*shared, self.stage.picture)
        self.offers = Offers(workspace, self.player, notices)
        self.clicker = Clicker(workspace, self.runs, self.player)
        self.header = SlideHeader(self.runs, workspace, self.background)
        self.tour = Tour(workspace, commands, self.player)
        self.appearance = Appearance(self, commands)
        self.pen = Pen(workspace, commands, self.stage.ink)
        self.presentation = Presentation(
            self, workspace, commands, self.player, self.runs, self.appearance, self.header,
            self.background,
        )  # fmt: skip
        self.file = DocumentFile(self, workspace, commands, notices, self.disk)
        self.opening = Opening(
            self, workspace, commands, self.file, notices, self.disk, self.background
        )
        self.own_code = OwnCode(*shared, self, self.inspector.editor, notices, self.disk)
        self.opening.code_opened.connect(self.own_code.open)
        self.exercises = Exercises(*shared, self.runs, self.inspector, self.background, notices)
        self.homework = HomeworkCommands(
            self, workspace, commands, self.file, notices, self.exports, self.exercises.student
        )
        self.handouts = HandoutCommand(self, workspace, commands, self.file, notices, self.exports)
        self.exporting = Exporting(*shared, self.stage, self.transport.narration, self.exports)
        connect_slide_commands(self, workspace, commands)
        connect_launcher(commands.add_launcher, notices, self.disk)

    def _lay_out(self) -> None:
        commands, rule, inset = self.commands, sized(QFrame(), height=1), (14, 0, 10, 0)
        rule.setObjectName("rule")
        data = column(self.points_panel, self.surface_panel, self.rows_panel, margins=inset)
        controls = column(
            column(self.form, margins=inset), rule, data, None, gap=7, margins=(0, 8, 0, 4)
        )
        self.left = QTabWidget(usesScrollButtons=False)
        self.left.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.left.addTab(scrolling(controls), "Controls")
        self.left.addTab(self.strip, "Slides")
        self.left.setCornerWidget(button(commands.gallery))
        named(self.left.tabBar(), "Controls or slides")
        self._folds = button(commands.fold_controls, 16), button(commands.fold_inspector, 16)
        self.stage.footer.insertWidget(0, self._folds[0])
        self.stage.footer.addWidget(self._folds[1])
        parts = self.tour, self.header, self.toolbar, self.stage, self.transport
        centre = column(*parts, gap=5, margins=(8,))
        centre.setStretchFactor(self.stage, 1)
        for part in (self.slide_controls, self.exercises.panel, self.exercises.student):
            self.inspector.column.insertWidget(0, part)
        self.sides = Sides(self.workspace, self.left, frame("centre", centre), self.inspector)
        self._centre, self._whole = centre, column(self.sides, gap=0)
        self._whole.setStretch(0, 1)
        self.setCentralWidget(frame("centre", self._whole))
        self.canvas.setFocus()

    def _connect(self) -> None:
        commands, inspector = self.commands, self.inspector
        connections = {
            **{
                a: partial(inspector.show_tab, t)
                for a, t in zip((*commands.tabs, commands.note, commands.editor), TABS, strict=True)
            },
            commands.choose_algorithm: self._open_chooser,
            commands.fold_controls: lambda: self.sides.fold_controls(self.left.isVisible()),
            commands.fold_inspector: self.sides.toggle_inspector,
            commands.shortcuts: lambda: Shortcuts(self).open(),
            commands.glossary: self._open_glossary,
            commands.about: self._tell_version,
            commands.variables: self._swap_variables,
            commands.quit: self.close,
            commands.advance: self.clicker.advance,
            commands.retreat: self.clicker.retreat,
        }
        for action, do in connections.items():
            action.triggered.connect(lambda _=False, do=do: do())
        for action in (*commands.tabs, commands.editor, commands.variables):
            action.triggered.connect(lambda: self.sides.ask_for_inspector())
        inspector.note.term_clicked.connect(self._open_glossary)
        self.header.reset.clicked.connect(commands.reset_slide.trigger)
        self.header.reveal.clicked.connect(self.clicker.advance)
        self.rows_panel.edit_asked.connect(partial(inspector.show_tab, "data"))
        for panel in (self.rows_panel, self.points_panel):
            panel.open_asked.connect(commands.open.trigger)
        self.workspace.algorithm_changed.connect(self._show_parts)
        self.workspace.layout_changed.connect(self._show_parts)
        self.workspace.document_changed.connect(self._follow_slides)
        self.appearance.changed.connect(self._show_layout)
        for changed in (self.workspace.reopened, commands.present.triggered):
            changed.connect(lambda: self.notices.withdraw_news())
        self.raising.offered.connect(self.toolbar.offer_surface)

    def _tell_version(self) -> None:
        from importlib.metadata import version  # too slow to import at launch

        self.notices.say("about", f"This is mlviz {version('mlviz')}, under the MIT licence.")

    def _take_place(self) -> None:
        """Where it last was, or else as large as usual, but within the screen."""
        place = preferences().value("place")
        if not (isinstance(place, QByteArray) and self.restoreGeometry(place)):
            size_within_screen(self, *USUAL_SIZE)

    def _show_parts(self) -> None:
        setup = self.workspace.setup
        self.points_panel.setVisible(setup.uses_points)
        self.surface_panel.setVisible(setup.data_kind == "objective")
        self.rows_panel.setVisible(not setup.uses_canvas)
        self.appearance.set_crowded(len(setup.layout.names) > 2)
        drawable = setup.uses_canvas and CANVAS in setup.layout.names
        self.toolbar.setVisible(drawable and not self.appearance.presenting)

    def _show_layout(self) -> None:
        presenting = self.appearance.presenting
        self.menuBar().setVisible(not presenting)
        self._folds[0].setVisible(not presenting)
        # The sentence is given the screen's whole width, so that it can be large.
        (self._whole if presenting else self._centre).addWidget(self.transport)
        spaced(self._centre, *((3, (5, 5, 5, 0)) if presenting else (5, (8,) * 4)))
        self.bar.setVisible(presenting)
        self.transport.set_room(presenting, self.height() < px(SHORT))
        self.inspector.set_presenting(presenting)
        self.sides.set_presenting(presenting)
        self._show_parts()
        (self.stage if presenting else self.canvas).setFocus()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self.transport.set_room(self.appearance.presenting, self.height() < px(SHORT))

    def _follow_slides(self) -> None:
        if (has_slides := self.workspace.document.has_slides) != self._had_slides:
            self._had_slides = has_slides
            self.left.setCurrentIndex(int(has_slides))

    def _open_glossary(self, term: str = "") -> None:
        from mlviz.views.glossary import GlossaryDialog  # too slow to import at launch

        GlossaryDialog(self, term).open()

    def _swap_variables(self) -> None:
        inspector = self.inspector
        shown = inspector.tab == "maths" and inspector.maths.view == "variables"
        inspector.show_tab("maths")
        inspector.maths.show_view("formulas" if shown else "variables")

    def _open_chooser(self) -> None:
        if not self.appearance.presenting:
            self.sides.fold_controls(False)
            self.left.setCurrentIndex(0)
            self.form.chooser.setFocus()
            self.form.chooser.showPopup()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._begun:
            self._begun = True
            self.appearance.follow_screens()
            self.workspace.open(self.workspace.document)
            self.file.offer_recovery()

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
            self.inspector.editor.commit()  # a drop need not take the focus from it
            self.opening.open(source)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.inspector.editor.commit()
        if self.file.modified and not (self._leaving or self._shut):
            event.ignore()
            self.file.after_asking(self._leave)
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
        self.presentation.close_presenter()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        if self._begun:
            preferences().setValue("place", self.appearance.working_place)
            self.sides.remember()
        self.file.prepare_to_close(discarding=self._leaving)
        self.scores.cancel()
        self.exercises.close()
        self.own_code.close()
        self.player.close()
        for worker in (self.background, self.scorer, self.disk, self.exports):
            worker.stop()
        self.file.close()
        self.close()
