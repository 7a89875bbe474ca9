"""The theme, the interface's size, and presenting."""

from PySide6.QtCore import QByteArray, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QApplication, QWidget

from mlviz.views import theme
from mlviz.views.actions import SCALES, THEMES, Actions
from mlviz.views.folders import preferences
from mlviz.views.scaling import rescale

# The least room that each layout needs at scale 1. Presenting is scaled up to just this.
WORKING_ROOM = 1020, 560
PRESENTING_ROOM = 730, 480
CROWDED_SHARE = 0.66  # of that scale, for a stage with three panels or more
SETTLING_MS = 200


def system_is_dark() -> bool:
    return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def preferred_look(screen: QScreen) -> theme.Look:
    saved = preferences()
    name, scale = saved.value("theme"), saved.value("scale", 1.0, type=float)
    dark = name == "dark" or (name != "light" and system_is_dark())
    return theme.Look(dark, next((s for s in SCALES if s == scale and _fits(s, screen)), 1.0))


def _fits(scale: float, screen: QScreen) -> bool:
    room = screen.size()
    return scale <= max(1, min(room.width() / WORKING_ROOM[0], room.height() / WORKING_ROOM[1]))


def fill_screen(window: QWidget, screen: QScreen) -> None:
    if window.screen() is not screen:
        window.showNormal()  # a window manager keeps a full-screen window where it is
        window.setScreen(screen)
        window.move(screen.geometry().topLeft())
    window.showFullScreen()
    window.setGeometry(screen.geometry())  # where no window manager does it
    window.activateWindow()


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, commands: Actions) -> None:
        super().__init__(window)
        self._window, self._scales = window, commands.scales
        self._geometry, self._crowded = QByteArray(), False
        self._room: QSize | None = None  # of the screen that is presented on
        for name, action in commands.themes.items():
            action.setChecked(name == preferences().value("theme", next(iter(THEMES))))
            action.triggered.connect(lambda _=False, name=name: self._prefer("theme", name))
        for scale, action in commands.scales.items():
            action.triggered.connect(lambda _=False, scale=scale: self._prefer("scale", scale))
        self._show_scales()
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def follow_screens(self) -> None:
        """Once the window has been shown: it may be moved to another, or this one be resized."""
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        # After a pause, since one move brings several changes, and so does presenting.
        self._moved = QTimer(self, interval=SETTLING_MS, singleShot=True)
        self._moved.timeout.connect(self._suit_screen)
        self._window.windowHandle().screenChanged.connect(self._note_move)
        app.screenAdded.connect(self._watch)
        for screen in app.screens():
            self._watch(screen)
        self._note_move()

    def _watch(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._note_move)

    def _note_move(self) -> None:
        self._moved.start()

    def _suit_screen(self) -> None:
        if self.presenting:
            self._room = self._window.screen().size()
        if self._wanted().scale != theme.look().scale:
            self._apply()
        self._show_scales()

    def _show_scales(self) -> None:
        screen = self._window.screen()
        chosen = preferred_look(screen).scale
        for scale, action in self._scales.items():
            action.setChecked(scale == chosen)
            action.setEnabled(_fits(scale, screen))

    @property
    def presenting(self) -> bool:
        return self._room is not None

    @property
    def working_place(self) -> QByteArray:
        """The window's, when it is not presenting."""
        return self._geometry if self.presenting else self._window.saveGeometry()

    def present_on(self, screen: QScreen | None) -> None:
        """With None, the window goes back to where it was."""
        window = self._window
        if not self.presenting:
            self._geometry = window.saveGeometry()
        self._room = screen.size() if screen else None
        self._apply()
        if screen:
            fill_screen(window, screen)
        else:
            window.showNormal()
            window.restoreGeometry(self._geometry)

    def set_crowded(self, crowded: bool) -> None:
        changes, self._crowded = crowded != self._crowded, crowded
        if changes and self.presenting:
            self._apply()

    def _prefer(self, name: str, value: object) -> None:
        preferences().setValue(name, value)
        self._apply()

    def _wanted(self) -> theme.Look:
        look = preferred_look(self._window.screen())
        if room := self._room:
            scale = min(room.width() / PRESENTING_ROOM[0], room.height() / PRESENTING_ROOM[1])
            scale *= CROWDED_SHARE if self._crowded else 1
            look = look._replace(scale=max(round(scale * 20) / 20, 1))
        return look

    def _apply(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        theme.apply(app, self._wanted())
        rescale(self._window)
        self.changed.emit()
