"""The theme, the interface's size, and presenting."""

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from mlviz.views import theme
from mlviz.views.actions import SCALES, THEMES, Actions
from mlviz.views.folders import preferences
from mlviz.views.scaling import rescale

# The least room that each layout needs at scale 1. Presenting is scaled up to just this.
WORKING_ROOM = 1020, 560
PRESENTING_ROOM = 860, 600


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


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, commands: Actions) -> None:
        super().__init__(window)
        self._window = window
        self.presenting, self._geometry = False, QByteArray()
        for name, action in commands.themes.items():
            action.setChecked(name == preferences().value("theme", next(iter(THEMES))))
            action.triggered.connect(lambda _=False, name=name: self._prefer("theme", name))
        for scale, action in commands.scales.items():
            action.setChecked(scale == theme.look().scale)
            action.setEnabled(_fits(scale))
            action.triggered.connect(lambda _=False, scale=scale: self._prefer("scale", scale))
        commands.present.triggered.connect(lambda: self.present(not self.presenting))
        commands.deselect.triggered.connect(lambda: self.present(False))
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    @property
    def working_place(self) -> QByteArray:
        """The window's, when it is not presenting."""
        return self._geometry if self.presenting else self._window.saveGeometry()

    def present(self, presenting: bool) -> None:
        if presenting == self.presenting:
            return
        window, self.presenting = self._window, presenting
        if presenting:
            self._geometry = window.saveGeometry()
        self._apply()
        if presenting:
            window.showFullScreen()
            window.setGeometry(window.screen().geometry())  # where no window manager does it
        else:
            window.showNormal()
            window.restoreGeometry(self._geometry)

    def _prefer(self, name: str, value: object) -> None:
        preferences().setValue(name, value)
        self._apply()

    def _apply(self) -> None:
        look, room, app = preferred_look(), self._window.screen().size(), QApplication.instance()
        if self.presenting:
            scale = min(room.width() / PRESENTING_ROOM[0], room.height() / PRESENTING_ROOM[1])
            look = look._replace(scale=max(round(scale * 20) / 20, 1))
        assert isinstance(app, QApplication)
        theme.apply(app, look)
        rescale(self._window)
        self.changed.emit()
