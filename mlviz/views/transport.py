"""Below the canvas: the sentence, the buttons, the speed and the timeline."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from mlviz.algorithms.base import AnyAlgorithm, Example
from mlviz.training.messages import Frame, Progress
from mlviz.views.actions import Actions
from mlviz.views.controls.fields import Slider
from mlviz.views.player import SPEEDS, Player
from mlviz.views.theme import ACCENT, MUTED, PAPER, font, icon
from mlviz.views.timeline_view import TimelineView
from mlviz.views.widgets import Readout, button, column, frame, row


class Transport(QWidget):
    def __init__(self, player: Player, actions: Actions) -> None:
        super().__init__()
        self._player, self._actions = player, actions
        self.title, self.sentence = Readout(font(15, bold=True), ACCENT), Readout(font(15), lines=2)
        self.position = Readout(font(13, bold=True))
        self.upcoming = QToolButton()
        self.upcoming.setObjectName("upcoming")
        self.upcoming.setIcon(actions.forward.icon())
        self.upcoming.setToolTip(actions.forward.toolTip())
        self.upcoming.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.upcoming.setFixedSize(216, 29)
        self.upcoming.clicked.connect(actions.forward.trigger)
        self.play = button(actions.play, 22)
        self.play.setObjectName("play")
        self.play.setFixedSize(38, 31)
        self.speed = Slider("Speed", len(SPEEDS) - 1)
        self.speed.setFixedWidth(84)
        self.speed.setToolTip("Speed (keys + and −)")
        self._speed_text = Readout(font(12), MUTED, Qt.AlignmentFlag.AlignRight)
        self._speed_text.setFixedWidth(72)
        self.timeline = TimelineView()
        buttons = button(actions.rewind), button(actions.back), self.play, self.upcoming
        controls = row(
            row(*buttons, button(actions.finish), gap=4),
            self.position,
            button(actions.reseed),
            self.speed,
            self._speed_text,
        )
        narration = frame("card", column(self.title, self.sentence, gap=1, margins=(12, 6, 10, 4)))
        deck = frame("card", column(controls, self.timeline, gap=5, margins=(6, 5, 8, 3)))
        self.setLayout(column(narration, deck))
        self.speed.valueChanged.connect(self._set_speed)
        self.timeline.scrubbed.connect(player.seek)
        actions.faster.triggered.connect(lambda: self.speed.setValue(self.speed.value() + 1))
        actions.slower.triggered.connect(lambda: self.speed.setValue(self.speed.value() - 1))
        player.playing_changed.connect(self._show_playing)
        player.progressed.connect(self._show_progress)
        self._show_playing(False)

    def show_algorithm(self, algorithm: AnyAlgorithm, example: Example) -> None:
        self.timeline.quantity, self.timeline.logarithmic = (
            algorithm.curve_label,
            algorithm.curve_is_log,
        )
        self.timeline.progress = None
        self.speed.setValue(SPEEDS.index(example.speed))
        self._set_speed(self.speed.value())

    def show_frame(self, frame: Frame, _glide_ms: int | None) -> None:
        picture = frame.picture
        self.title.set_text(picture.title if picture else "Nothing to train")
        self.sentence.set_text(picture.scene.sentence if picture else frame.message)
        self.upcoming.setText(frame.next_title or ("The end" if picture else "Step"))
        self.timeline.step, self.timeline.focus = frame.step, frame.request.focus

    def _show_progress(self, progress: Progress) -> None:
        self.timeline.show_progress(progress)
        total = f" of {progress.last:,}" if progress.complete and progress.last else ""
        self.position.set_text(f"Step {self.timeline.step:,}{total}")

    def _show_playing(self, playing: bool) -> None:
        self._actions.play.setIcon(icon("pause" if playing else "play", PAPER))

    def _set_speed(self, notch: int) -> None:
        speed = self._player.speed = SPEEDS[notch]
        self._speed_text.set_text(
            "flat out" if math.isinf(speed) else f"{speed:g} step{'s' * (speed != 1)}/s"
        )
