"""Below the canvas: the sentence, the buttons, the speed and the timeline."""

import math

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QToolButton, QWidget

from mlviz.training.messages import Frame, Progress
from mlviz.views.actions import Actions
from mlviz.views.caption import Caption
from mlviz.views.controls.fields import Slider
from mlviz.views.icons import icon
from mlviz.views.player import SPEEDS, Player
from mlviz.views.scaling import sized, spaced
from mlviz.views.theme import ACCENT, MUTED, PAPER, font, px
from mlviz.views.timeline_view import TimelineView
from mlviz.views.widgets import FINGER, Readout, button, column, frame, row

NARROW, NARROWEST = 640, 440


class Narration(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.title, self.sentence = Readout(font(15, bold=True), ACCENT), Readout(font(15), lines=2)
        self.caption = Caption(self.title, self.sentence)
        self.caption.hide()
        self._column = column(self.title, self.sentence, self.caption)
        self.setLayout(self._column)
        self.set_presenting(False)

    def set_presenting(self, presenting: bool) -> None:
        for part in (self.title, self.sentence, self.caption):
            part.setVisible(presenting == (part is self.caption))
        spaced(self._column, 1, (10, 2, 6, 2) if presenting else (12, 6, 10, 4))

    def show_frame(self, frame: Frame, concealed: bool = False) -> None:
        picture = frame.picture
        title, sentence = (
            (picture.title, picture.sentence) if picture else (frame.focused.heading, frame.message)
        )
        self.title.set_text("What do you expect?" if concealed else title)
        self.sentence.set_text(
            "The result is hidden until you reveal it." if concealed else sentence
        )
        self.caption.refresh()


class Transport(QWidget):
    speed_chosen = Signal(float)

    def __init__(self, player: Player, actions: Actions, bar: QWidget) -> None:
        super().__init__()
        self._player, self._actions, self._finer = player, actions, ""
        self.narration = Narration()
        self.title, self.sentence = self.narration.title, self.narration.sentence
        self.position = Readout(font(13, bold=True))
        self.upcoming = QToolButton()
        self.upcoming.setAccessibleName("Step")
        self.upcoming.setObjectName("upcoming")
        self.upcoming.setIcon(actions.forward.icon())
        self.upcoming.setToolTip(actions.forward.toolTip())
        self.upcoming.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        sized(self.upcoming, 216, 29, 16)
        self.upcoming.clicked.connect(actions.forward.trigger)
        self.play = button(actions.play)
        self.play.setObjectName("play")
        sized(self.play, 38, 31, 22)
        self.speed = Slider("Speed", len(SPEEDS) - 1)
        sized(self.speed, 84)
        self.speed.setToolTip("Speed (keys + and −)")
        self._speed_text = Readout(font(12), MUTED, Qt.AlignmentFlag.AlignRight)
        sized(self._speed_text, 72)
        self.timeline = TimelineView()
        rewind, back, finish, reseed = map(
            button, (actions.rewind, actions.back, actions.finish, actions.reseed)
        )
        self._extras = rewind, back, self.upcoming, finish, reseed, self.speed, self._speed_text
        self._first_to_go = self._speed_text, reseed
        self._presenting = self._short = self.concealed = False
        buttons = row(rewind, back, self.play, self.upcoming, finish, gap=4)
        controls = row(buttons, self.position, reseed, self.speed, self._speed_text)
        self._deck = column(controls, self.timeline, bar)
        self._deck_card = frame("card", self._deck)
        self._column = column(self.narration, self._deck_card)
        self.setLayout(self._column)
        self.speed.valueChanged.connect(lambda notch: self.speed_chosen.emit(SPEEDS[notch]))
        self.timeline.scrubbed.connect(player.scrub)
        actions.faster.triggered.connect(lambda: self.speed.setValue(self.speed.value() + 1))
        actions.slower.triggered.connect(lambda: self.speed.setValue(self.speed.value() - 1))
        player.playing_changed.connect(self._show_playing)
        player.progressed.connect(self._show_progress)
        self._show_playing(False)

    def show_speed(self, speed: float) -> None:
        """The nearest notch at or above it."""
        with QSignalBlocker(self.speed):
            self.speed.setValue(next(n for n, notch in enumerate(SPEEDS) if notch >= speed))
        self._set_speed(self.speed.value())

    def set_room(self, presenting: bool, short: bool) -> None:
        self._presenting, self._short = presenting, short
        self.narration.set_presenting(presenting)
        spaced(self._column, *((1, (5, 0, 5, 0)) if presenting else (5, (0,) * 4)))
        spaced(self._deck, 5, (2, 0, 0, 1) if presenting else (6, 5, 8, 3))
        self._deck_card.setStyleSheet("#card { border: none; }" * presenting)
        sized(self.play, 38, 36 if presenting and px(31) < FINGER else 31, 22)
        self._fit_in()

    def minimumSizeHint(self) -> QSize:
        return QSize(px(NARROWEST), super().minimumSizeHint().height())

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._fit_in()

    def _fit_in(self) -> None:
        presenting, narrow = self._presenting, self.width() < px(NARROW)
        for part in self._extras:
            part.setVisible(not (presenting or (narrow and part in self._first_to_go)))
        sized(self.upcoming, 150 if narrow else 216, 29, 16)
        sized(self.speed, 60 if narrow else 84)
        directions = QBoxLayout.Direction
        self._deck.setDirection(directions.LeftToRight if presenting else directions.TopToBottom)
        self._deck.setStretch(1, 2 * presenting)
        self._deck.setStretch(0, presenting)
        sized(self.timeline, height=36 if presenting else 40 if self._short else 62)

    def show_frame(self, frame: Frame, _glide_ms: int | None) -> None:
        picture = frame.picture
        # Nobody reads sixty sentences a second, so they keep to the side panels' pace.
        if not (frame.request.hurried and self._player.playing and picture):
            self.narration.show_frame(frame, self.concealed)
            self.upcoming.setText(frame.next_title or ("The end" if picture else "Step"))
        self._finer = frame.finer
        self.timeline.step, self.timeline.focus = frame.step, frame.request.focus
        self.timeline.unit = "iteration" if frame.request.comparing else "step"
        self.timeline.logarithmic = all(s.loss.log for s in frame.request.specs)

    def _show_progress(self, progress: Progress) -> None:
        self.timeline.show_progress(progress)
        total = (
            f" of {progress.last:,}"
            if progress.complete and progress.last and not self.timeline.concealed
            else ""
        )
        total = f", {self._finer}" if self._finer else total
        self.position.set_text(f"{self.timeline.unit.capitalize()} {self.timeline.step:,}{total}")

    def _show_playing(self, playing: bool) -> None:
        self._actions.play.setIcon(icon("pause" if playing else "play", PAPER))

    def _set_speed(self, notch: int) -> None:
        speed = self._player.speed = SPEEDS[notch]
        self._speed_text.set_text(
            "flat out" if math.isinf(speed) else f"{speed:g} step{'s' * (speed != 1)}/s"
        )
