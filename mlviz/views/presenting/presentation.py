"""What changes for a lecture: the screens, the arrow keys and the tool."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence, QScreen
from PySide6.QtWidgets import QApplication, QWidget

from mlviz.views.actions import Actions
from mlviz.views.appearance import Appearance, fill_screen
from mlviz.views.player import Player
from mlviz.views.presenting.presenter import PresenterWindow
from mlviz.views.run_controller import RunController
from mlviz.views.slides.header import SlideHeader
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace


class Presentation(QObject):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        commands: Actions,
        player: Player,
        runs: RunController,
        appearance: Appearance,
        header: SlideHeader,
        background: Worker,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._commands = window, workspace, commands
        self._player, self._runs, self._appearance = player, runs, appearance
        self._header, self._background = header, background
        self.presenter: PresenterWindow | None = None
        self._swapped_to: str | None = None  # a name, which outlasts unplugging
        self._working_tool = commands.tools[0]
        commands.present.triggered.connect(lambda: self.present(not appearance.presenting))
        commands.deselect.triggered.connect(lambda: self.present(False))
        commands.swap_screens.triggered.connect(self._swap)
        commands.swap_screens.setEnabled(False)
        workspace.document_changed.connect(self._follow_slides)
        runs.concealed_changed.connect(self._follow_slides)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        # Queued, since Qt moves windows off a screen only after it has said that it is gone.
        for changed in (app.screenAdded, app.screenRemoved):
            changed.connect(self._share_out_screens, Qt.ConnectionType.QueuedConnection)

    def present(self, presenting: bool) -> None:
        if presenting == self._appearance.presenting:
            return
        commands = self._commands
        if presenting:
            self._working_tool = commands.tool_group.checkedAction()
            if self._working_tool not in commands.pens:
                commands.choose_tool(commands.move_tool)  # with which a stray tap changes nothing
            self._place_windows(self._first_screen())
        else:
            commands.choose_tool(self._working_tool)
            commands.swap_screens.setEnabled(False)
            self.close_presenter()
            self._appearance.present_on(None)
        self._follow_slides()

    def close_presenter(self) -> None:
        presenter, self.presenter = self.presenter, None
        if presenter is not None:
            presenter.hide()
            presenter.deleteLater()
            self._header.show_notes(True)

    def _first_screen(self) -> QScreen:
        """A lesson goes to the projector, which is taken to be the screen that is not primary."""
        here, screens = self._window.screen(), QApplication.screens()
        if chosen := next((each for each in screens if each.name() == self._swapped_to), None):
            return chosen
        here = here if here in screens else QApplication.primaryScreen()
        if here is QApplication.primaryScreen() and self._workspace.document.has_slides:
            return _other_than(here) or here
        return here

    def _share_out_screens(self) -> None:
        if self._appearance.presenting:
            self._place_windows(self._first_screen())

    def _swap(self) -> None:
        if other := _other_than(self._window.screen()):
            self._swapped_to = other.name()
            self._place_windows(other)

    def _place_windows(self, screen: QScreen) -> None:
        other = _other_than(screen)
        self._commands.swap_screens.setEnabled(other is not None)
        self._appearance.present_on(screen)
        if other is not None and self._workspace.document.has_slides:
            fill_screen(self.presenter or self._open_presenter(), other)
        else:
            self.close_presenter()
            self._window.activateWindow()

    def _open_presenter(self) -> PresenterWindow:
        made = PresenterWindow(self._window.actions(), self._commands, self._background)
        made.closed.connect(self.close_presenter)
        made.closed.connect(self._window.activateWindow)
        self._player.shown.connect(made.show_frame)
        if self._player.frame:
            made.show_frame(self._player.frame)
        self.presenter = made
        self._header.show_notes(False)
        self._follow_slides()
        return made

    def _follow_slides(self) -> None:
        commands, document = self._commands, self._workspace.document
        if self.presenter is not None:
            self.presenter.show_slide(document, self._runs.concealed)
        clicks = self._appearance.presenting and document.has_slides
        for key, step, click in (
            ("Right", commands.forward, commands.advance),
            ("Left", commands.back, commands.retreat),
        ):
            _move_key(QKeySequence(key), *((step, click) if clicks else (click, step)))


def _move_key(key: QKeySequence, source: QAction, target: QAction) -> None:
    if key in source.shortcuts():
        source.setShortcuts([each for each in source.shortcuts() if each != key])
        target.setShortcuts([key, *target.shortcuts()])


def _other_than(screen: QScreen) -> QScreen | None:
    """The primary one if possible. A mirror of this one would show the room the notes."""
    apart = (s for s in QApplication.screens() if not s.geometry().intersects(screen.geometry()))
    return next(apart, None)
