"""One line that leads a new user through the first four things to do. It is shown only once."""

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame

from mlviz.training.messages import Frame
from mlviz.views.actions import Actions
from mlviz.views.folders import preferences
from mlviz.views.player import Player
from mlviz.views.widgets import label, row, text_button
from mlviz.views.workspace import Workspace

SEEN = "toured"
STEPS_BACK = 3  # the last steps of a run often change nothing in the picture


def _key(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


class Tour(QFrame):
    def __init__(self, workspace: Workspace, commands: Actions, player: Player) -> None:
        super().__init__()
        self.setObjectName("tour")
        self._workspace, self._player = workspace, player
        self._tips = {
            "train": f"Press {_key(commands.play)}, or ▶ below, and watch it learn.",
            "back": "Press ← a few times to step back, and → to step on. Read each step below.",
            "draw": "Click the picture to add a point and retrain. Keys 1 and 2 pick its class.",
            "lessons": "Choose another algorithm on the left, or open a ready lesson.",
        }
        self._left: list[str] = []
        self._step = self._steps_back = self._points = 0
        self.words, self._count = label(wrap=True), label(style="small")
        self.lessons = text_button("Lessons", commands.gallery.toolTip())
        self.skip = text_button("Close", "Do not show these tips again")
        parts = row(self._count, self.words, self.lessons, self.skip, gap=8, margins=(10, 4, 6, 4))
        parts.setStretch(1, 1)
        self.setLayout(parts)
        self.lessons.clicked.connect(commands.gallery.trigger)
        for signal in (self.skip.clicked, commands.gallery.triggered, commands.present.triggered):
            signal.connect(lambda: self._finish())
        self.hide()

    def offer(self) -> None:
        if not preferences().value(SEEN, False, type=bool):
            self._left, self._points = list(self._tips), len(self._workspace.setup.points)
            self._player.shown.connect(self._follow)
            self._workspace.reopened.connect(self._reopened)
            self._show_tip()

    def _reopened(self) -> None:
        """The tips fit any algorithm. Whoever opens a lesson or code has found their own way."""
        document = self._workspace.document
        self._step, self._points = 0, len(self._workspace.setup.points)
        if (
            self._left == ["lessons"]
            or document.has_slides
            or self._workspace.setup.algorithm.program
        ):
            self._finish()

    def _follow(self, frame: Frame, _glide_ms: int | None) -> None:
        setup = self._workspace.setup
        self._steps_back += max(self._step - frame.step, 0)
        done = {
            "train": frame.at_end or (frame.step > 0 and not self._player.playing),
            "back": self._steps_back >= STEPS_BACK or frame.step == 0 < self._step,
            "draw": len(setup.points) > self._points or not setup.uses_points,
        }
        self._step = frame.step
        if (left := [tip for tip in self._left if not done.get(tip)]) != self._left:
            self._left = left
            self._show_tip()

    def _show_tip(self) -> None:
        self._count.setText(f"Tip {len(self._tips) - len(self._left) + 1} of {len(self._tips)}")
        self.words.setText(self._tips[self._left[0]])
        self.lessons.setVisible(self._left[0] == "lessons")
        self.show()

    def _finish(self) -> None:
        if self._left:
            self._left = []
            preferences().setValue(SEEN, True)
            self.hide()
