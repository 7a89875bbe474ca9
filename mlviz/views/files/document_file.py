"""The document's file: saving, the modified mark, the autosave, and asking before a loss."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from importlib.resources.abc import Traversable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from mlviz.algorithms.registry import USUAL_CLASSIFIER, find
from mlviz.atomic import write_text
from mlviz.document import edits
from mlviz.document.document import Document
from mlviz.lessons.encode import pieces
from mlviz.lessons.origin import Conflict, Origin, check_replaceable
from mlviz.views.actions import Actions
from mlviz.views.files.autosave import Autosave, abandoned
from mlviz.views.files.dialogs import ask_for_path, remember
from mlviz.views.notices import Notices
from mlviz.views.priority import in_turns
from mlviz.views.tasks import BackgroundTask, BackgroundTasks
from mlviz.views.widgets import ask
from mlviz.views.workspace import Workspace

AUTOSAVE_MS = 2000
Then = Callable[[], object]


def _read(file: Traversable, own: bool) -> tuple[Document, Origin | None]:
    from mlviz.lessons.decode import read_lesson  # pydantic is slow to import

    return read_lesson(file), Origin.of(Path(str(file))) if own else None


class DocumentFile(QObject):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        commands: Actions,
        notices: Notices,
        disk: BackgroundTasks,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._notices, self._disk = window, workspace, notices, disk
        self.origin: Origin | None = None
        self.autosave, self._offered = Autosave(), list[Autosave]()
        self._saved: object = workspace.document.content  # None for work that was recovered
        self._last_written: Origin | None = None
        self._opened = 0  # counted, since a save takes time
        self._autosaving = QTimer(self, interval=AUTOSAVE_MS, singleShot=True)
        self._autosaving.timeout.connect(lambda: disk.start(self._write_autosave()))
        workspace.document_changed.connect(self._follow)
        commands.new.triggered.connect(lambda: self.after_asking(self._start_over))
        commands.save.triggered.connect(lambda: self.save())
        commands.save_as.triggered.connect(lambda: self.save_as())
        self._show_title()

    @property
    def path(self) -> Path | None:
        return self.origin.path if self.origin else None

    @property
    def modified(self) -> bool:
        """Trying settings out is not work to be saved, until there is a file or other work."""
        document = self._workspace.document
        counts = self.origin is not None or document.has_work or self._saved is None
        return counts and document.content != self._saved

    def _follow(self) -> None:
        modified = self.modified
        if (modified or self._window.isWindowModified()) and not self._autosaving.isActive():
            self._autosaving.start()
        if modified != self._window.isWindowModified():  # it sets the title again
            self._window.setWindowModified(modified)

    def after_asking(self, then: Then) -> None:
        if not self.modified:
            then()
            return
        question = f"Save your changes to {self.path.name}?" if self.path else "Save your work?"
        ask(
            self._window,
            "Unsaved work",
            question,
            {"Save": lambda: self.save(then), "Discard": then},
        )

    def open(self, file: Traversable, own: bool = True) -> None:
        """A lesson that is not the user's own is saved under another name."""

        def task() -> BackgroundTask:
            self.after_asking(partial(self._adopt, *(yield partial(_read, file, own))))

        self._disk.start(task(), f"Opening {file.name}…")

    def save(self, then: Then | None = None) -> None:
        if self.origin is None:
            self.save_as(then)
        else:
            self._disk.start(self._save(self.origin.path, then, self.origin), "Saving…")

    def save_as(self, then: Then | None = None) -> None:
        name = self.path.stem if self.path else "lesson"
        save = partial(self.save_to, then=then)
        ask_for_path(self._window, "Save the lesson", {"mlviz": "Lesson"}, save, name)

    def save_to(self, path: Path, then: Then | None = None) -> None:
        self._disk.start(self._save(path, then), "Saving…")

    def offer_recovery(self) -> None:
        if autosave := abandoned():
            self._offered.append(autosave)
            when, origin = datetime.fromtimestamp(autosave.path.stat().st_mtime), autosave.origin()
            choices: dict[str, Then] = {
                "Restore it": lambda: self._disk.start(self._recover(autosave)),
                "Discard it": partial(self._let_go, autosave),
                "Later": lambda: None,
            }
            work = f"work on {origin.path.name}" if origin else "work"
            text = f"mlviz closed on {when:%d %B at %H:%M} with {work} that was not saved."
            self._notices.say("recovery", text, choices)

    def prepare_to_close(self, discarding: bool) -> None:
        """An autosave that is being written, and is no longer needed, gives up."""
        self._autosaving.stop()
        self.autosave.discarded = discarding or not self.modified

    def close(self) -> None:
        """Unless the user has let it go, unsaved work is left to be offered back."""
        document = self._workspace.document
        if self.autosave.discarded:
            self.autosave.discard()
        elif self.autosave.holds != document.content and self.autosave.claim():
            self.autosave.write(document, self.origin)
        for autosave in (self.autosave, *self._offered):
            autosave.release()

    def _let_go(self, autosave: Autosave) -> None:
        autosave.discard()
        self.offer_recovery()

    def _recover(self, autosave: Autosave) -> BackgroundTask:
        document, _ = yield partial(_read, autosave.path, False)

        def adopt() -> None:
            self._adopt(document, autosave.origin())
            self.autosave, self._saved = autosave, None
            self._follow()
            self.offer_recovery()

        self.after_asking(adopt)

    def _start_over(self) -> None:
        self._adopt(Document.of(edits.empty(find(USUAL_CLASSIFIER))), None)

    def _adopt(self, document: Document, origin: Origin | None) -> None:
        self.origin, self._saved = origin, document.content
        self._opened += 1
        self._workspace.open(document)
        self._settle()

    def _save(self, path: Path, then: Then | None, known: Origin | None = None) -> BackgroundTask:
        """`known` is what the file should still hold."""
        document, opened = self._workspace.document, self._opened
        try:
            origin = yield partial(self._write, path, document, known)
        except Conflict as conflict:
            choices: dict[str, Then] = {"Save as…": lambda: self.save_as(then)}
            if conflict.may_replace:
                choices["Replace it"] = lambda: self.save_to(path, then)
            ask(self._window, "Not saved", str(conflict), choices)
            return
        if opened == self._opened:
            self.origin, self._saved = origin, document.content
            self._settle()
        if then:
            self.after_asking(then)

    def _write(self, path: Path, document: Document, known: Origin | None) -> Origin:
        """On the worker, where a save just before it may have changed the file."""
        check_replaceable(path, known and {known, self._last_written})
        write_text(path, "".join(in_turns(pieces(document))))
        self._last_written = Origin.of(path)
        return self._last_written

    def _write_autosave(self) -> BackgroundTask:
        autosave = self.autosave
        if self.modified:
            yield partial(autosave.write, self._workspace.document, self.origin)
        if autosave.discarded:  # it may have been written after that
            autosave.discard()
        elif not self.modified:
            self._drop_autosave()

    def _drop_autosave(self) -> None:
        self.autosave.discard()
        self.autosave = Autosave()

    def _settle(self) -> None:
        self._notices.withdraw("complaint")
        if self.path:
            remember(self.path)
        if not self.modified:
            self._drop_autosave()
        self._show_title()

    def _show_title(self) -> None:
        name = self.path.name if self.path else self._workspace.document.title
        self._window.setWindowTitle(f"{name.replace('[*]', '')}[*] – mlviz" if name else "mlviz[*]")
        self._window.setWindowModified(self.modified)
