"""Saves a student's copy, takes a student's ID, and marks a folder of hand-ins."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from mlviz.atomic import write_text
from mlviz.document.document import Document
from mlviz.document.exercise import WriteFunction
from mlviz.document.history import Effect
from mlviz.lessons.encode import encode
from mlviz.views.actions import Actions
from mlviz.views.exercises.panel import StudentPanel
from mlviz.views.files.dialogs import ask_for_folder, ask_for_path
from mlviz.views.files.document_file import DocumentFile
from mlviz.views.notices import Notices
from mlviz.views.tasks import BackgroundTask, BackgroundTasks, TaskProgress
from mlviz.views.widgets import ask
from mlviz.views.workspace import Workspace

TRUST = (
    "This lesson has a function to write. To mark it, the students' code has to run on this "
    "computer, where it can do whatever you can do."
)


# These imports are slow, so they are made on the worker.
def _write_copy(document: Document, path: Path) -> None:
    from mlviz.exercises.homework import student_copy

    write_text(path, encode(student_copy(document)))


def _for_student(document: Document, student: str) -> Document:
    from mlviz.exercises.homework import for_student

    return for_student(document, student)


def _mark(document: Document, folder: Path, out: Path, code: bool, progress: TaskProgress) -> str:
    from mlviz.exercises.marking import mark_folder, summary

    return summary(mark_folder(document, folder, out, code, progress.report), out)


class HomeworkCommands(QObject):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        commands: Actions,
        file: DocumentFile,
        notices: Notices,
        tasks: BackgroundTasks,
        student: StudentPanel,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._commands = window, workspace, commands
        self._file, self._notices, self._tasks = file, notices, tasks
        commands.student_copy.triggered.connect(self._ask_for_copy)
        commands.mark_homework.triggered.connect(self._ask_about_code)
        student.given.connect(lambda id: tasks.start(self._begin(id), "Making your exercises…"))
        workspace.document_changed.connect(self._enable)

    def _enable(self) -> None:
        document, commands = self._workspace.document, self._commands
        sets = not document.homework and any(slide.script.exercise for slide in document.slides)
        for action in (commands.student_copy, commands.mark_homework):
            action.setEnabled(sets)

    def _ask_for_copy(self) -> None:
        name = f"{self._file.path.stem if self._file.path else 'homework'} (students)"
        ask_for_path(self._window, "Save a student copy", {"mlviz": "Lesson"}, self.save_copy, name)

    def save_copy(self, path: Path) -> None:
        def task() -> BackgroundTask:
            if self._file.path and path.resolve() == self._file.path.resolve():
                raise ValueError("Give the copy another name: the answers are only in your lesson.")
            yield partial(_write_copy, self._workspace.document, path)
            kept = "Save your own lesson too" if self._file.modified else "Keep your own lesson"
            self._notices.say("saved", f"Wrote {path.name}. {kept}: marking needs it.")

        self._tasks.start(task(), f"Writing {path.name}…")

    def _begin(self, student: str) -> BackgroundTask:
        before = self._workspace.document
        document = yield partial(_for_student, before, student)
        if self._workspace.document.homework is before.homework:
            turned = document.turned_to(self._workspace.document.current)
            self._workspace.edit_slides("the student ID", turned, Effect.REOPEN)

    def _ask_about_code(self) -> None:
        exercises = (slide.script.exercise for slide in self._workspace.document.slides)
        if not any(isinstance(each, WriteFunction) for each in exercises):
            self._ask_for_folder(False)
            return
        choices = {"Mark without it": False, "Run the students' code": True}
        later = {
            name: partial(QTimer.singleShot, 0, self, partial(self._ask_for_folder, runs))
            for name, runs in choices.items()
        }
        ask(self._window, "Mark homework", TRUST, later)

    def _ask_for_folder(self, run_code: bool) -> None:
        def ask_for_table(folder: Path) -> None:
            mark = partial(self.mark, folder, run_code)
            ask_for_path(self._window, "Save the marks", {"csv": "Table"}, mark, "marks")

        def later(folder: Path) -> None:
            QTimer.singleShot(0, self, partial(ask_for_table, folder))

        ask_for_folder(self._window, "The folder of hand-ins", later)

    def mark(self, folder: Path, run_code: bool, out: Path) -> None:
        def task(progress: TaskProgress) -> BackgroundTask:
            words = yield partial(_mark, self._workspace.document, folder, out, run_code, progress)
            self._notices.say("marked", words)

        progress = TaskProgress()
        self._tasks.start(task(progress), f"Marking {folder.name}…", progress)
