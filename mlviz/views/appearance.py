"""The theme, the interface's size, and presenting."""

from PySide6.QtCore import QByteArray, QObject, QSize, Qt, Signal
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


def system_is_dark() -> bool:
    return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark


def preferred_look() -> theme.Look:
    saved = preferences()
    name, scale = saved.value("theme"), saved.value("scale", 1.0, type=float)
    dark = name == "dark" or (name != "light" and system_is_dark())
    return theme.Look(dark, next((s for s in SCALES if s == scale and _fits(s)), 1.0))


def _fits(scale: float) -> bool:
    room = QApplication.primaryScreen().size()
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
        self._window = window
        self._geometry, self._crowded = QByteArray(), False
        self._room: QSize | None = None  # of the screen that is presented on
        for name, action in commands.themes.items():
            action.setChecked(name == preferences().value("theme", next(iter(THEMES))))
            action.triggered.connect(lambda _=False, name=name: self._prefer("theme", name))
        for scale, action in commands.scales.items():
            action.setChecked(scale == theme.look().scale)
            action.setEnabled(_fits(scale))
            action.triggered.connect(lambda _=False, scale=scale: self._prefer("scale", scale))
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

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

    def _apply(self) -> None:
        look, app = preferred_look(), QApplication.instance()
        if room := self._room:
            scale = min(room.width() / PRESENTING_ROOM[0], room.height() / PRESENTING_ROOM[1])
            scale *= CROWDED_SHARE if self._crowded else 1
            look = look._replace(scale=max(round(scale * 20) / 20, 1))
        assert isinstance(app, QApplication)
        theme.apply(app, look)
        rescale(self._window)
        self.changed.emit()
