"""The open lesson's file: saving, the modified mark, the autosave, and asking before a loss."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QMessageBox

from mlviz.algorithms.registry import FIRST_SHOWN
from mlviz.atomic import write_text
from mlviz.lessons.encode import encode
from mlviz.lessons.lesson import Lesson
from mlviz.views.files.autosave import Autosave, abandoned
from mlviz.views.files.dialogs import ask_for_path, remember
from mlviz.views.tasks import BackgroundTask

if TYPE_CHECKING:
    from mlviz.views.window import Window

AUTOSAVE_MS = 2000
Then = Callable[[], object]


def _read(file: Traversable) -> Lesson:
    from mlviz.lessons.decode import read_lesson  # pydantic is slow to import

    return read_lesson(file)


class Document(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, workspace, commands = window, window.workspace, window.commands
        self.path: Path | None = None
        self.autosave, self._offered = Autosave(), list[Autosave]()
        self._changes = self._saved = 0  # counted, since a save takes time
        self._autosaving = QTimer(self, interval=AUTOSAVE_MS, singleShot=True)
        self._autosaving.timeout.connect(lambda: window.disk.start(self._write_autosave()))
        for authored in (workspace.authored, window.deck.edited):
            authored.connect(self.touch)
        for changed in (workspace.edited, workspace.started_afresh):
            changed.connect(self._touch_if_it_counts)
        commands.new.triggered.connect(lambda: self.after_asking(self._start_over))
        commands.save.triggered.connect(lambda: self.save())
        commands.save_as.triggered.connect(lambda: self.save_as())
        self._show_title()

    @property
    def modified(self) -> bool:
        return self._changes != self._saved

    def touch(self) -> None:
        self._changes += 1
        self._window.setWindowModified(True)
        if not self._autosaving.isActive():
            self._autosaving.start()

    def _touch_if_it_counts(self) -> None:
        """Trying settings out is not work to be saved, until there is a file or other work."""
        if (self.path or self.modified) and not self._window.runs.showing:
            self.touch()

    def after_asking(self, then: Then) -> None:
        if not self.modified:
            then()
            return
        buttons, box = QMessageBox.StandardButton, QMessageBox(self._window)
        box.setWindowTitle("Unsaved work")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(f"Save your changes to {self.path.name if self.path else 'this lesson'}?")
        box.setStandardButtons(buttons.Save | buttons.Discard | buttons.Cancel)
        box.setDefaultButton(buttons.Save)
        box.button(buttons.Save).clicked.connect(lambda: self.save(then))
        box.button(buttons.Discard).clicked.connect(lambda: then())
        box.finished.connect(box.deleteLater)
        box.open()

    def open(self, file: Traversable, own: bool = True) -> None:
        """A lesson that is not the user's own is saved under another name."""

        def task() -> BackgroundTask:
            lesson = yield partial(_read, file)
            self.after_asking(partial(self._adopt, lesson, Path(str(file)) if own else None))

        self._window.disk.start(task(), f"Opening {file.name}…")

    def save(self, then: Then | None = None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._window.disk.start(self._write(self.path, then), "Saving…")

    def save_as(self, then: Then | None = None) -> None:
        def save(path: Path) -> None:
            self._window.disk.start(self._write(path, then), "Saving…")

        name = self.path.stem if self.path else "lesson"
        ask_for_path(self._window, "Save the lesson", {"mlviz": "Lesson"}, save, name)

    def offer_recovery(self) -> None:
        if autosave := abandoned():
            self._offered.append(autosave)
            when = datetime.fromtimestamp(autosave.path.stat().st_mtime)
            choices: dict[str, Then] = {
                "Restore it": lambda: self._window.disk.start(self._recover(autosave)),
                "Discard it": partial(self._let_go, autosave),
                "Later": lambda: None,
            }
            text = f"mlviz closed on {when:%d %B at %H:%M} with work that was not saved."
            self._window.notices.say("recovery", text, choices)

    def close(self, discarding: bool) -> None:
        """Unless the user has let it go, unsaved work is left to be offered back."""
        self._autosaving.stop()
        if self.modified and not discarding and self.autosave.claim():
            self.autosave.write(self._window.deck.lesson())
        else:
            self.autosave.discard()
        for autosave in (self.autosave, *self._offered):
            autosave.release()

    def _let_go(self, autosave: Autosave) -> None:
        autosave.discard()
        self.offer_recovery()

    def _recover(self, autosave: Autosave) -> BackgroundTask:
        lesson = yield partial(_read, autosave.path)

        def adopt() -> None:
            self._adopt(lesson, None)
            self.autosave = autosave
            self.touch()
            self.offer_recovery()

        self.after_asking(adopt)

    def _start_over(self) -> None:
        self._window.workspace.start_over(FIRST_SHOWN)
        self._adopt(None, None)

    def _adopt(self, lesson: Lesson | None, path: Path | None) -> None:
        self._window.workspace.forget_choices()
        self._window.deck.open(lesson)
        self._window.notices.withdraw("complaint")
        self._settle(path, self._changes)

    def _write(self, path: Path, then: Then | None) -> BackgroundTask:
        lesson, changes = self._window.deck.lesson(), self._changes
        yield lambda: write_text(path, encode(lesson))
        self._window.notices.withdraw("complaint")
        self._settle(path, changes)
        if then:
            self.after_asking(then)

    def _write_autosave(self) -> BackgroundTask:
        autosave = self.autosave
        if self.modified:
            yield partial(autosave.write, self._window.deck.lesson())
        if not self.modified or autosave is not self.autosave:
            autosave.discard()

    def _settle(self, path: Path | None, changes: int) -> None:
        self.path, self._saved = path, changes
        if path:
            remember(path)
        if not self.modified:
            self.autosave.discard()
        self._show_title()

    def _show_title(self) -> None:
        name = self.path.name if self.path else self._window.deck.title
        self._window.setWindowTitle(f"{name.replace('[*]', '')}[*] – mlviz" if name else "mlviz[*]")
        self._window.setWindowModified(self.modified)
