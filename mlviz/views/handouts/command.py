"""The File menu's export of a handout.

A child process draws it. So the window stays quick, and the handout is light in a dark theme too.
"""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import IO, cast

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from mlviz.atomic import replacing
from mlviz.document.document import Document
from mlviz.lessons.encode import encode
from mlviz.usercode import consent
from mlviz.views.actions import Actions
from mlviz.views.files.dialogs import ask_for_path
from mlviz.views.files.document_file import DocumentFile
from mlviz.views.notices import Notices
from mlviz.views.tasks import BackgroundTask, BackgroundTasks, TaskProgress
from mlviz.views.widgets import ask
from mlviz.views.workspace import Workspace

FORMATS = {"pdf": "For printing", "html": "A web page that plays each run"}
TITLE = "Export the lesson"
ANSWERS = "Without the answers, a slide that asks something has its question and no result."


def _order(document: Document, draft: Path, name: str, answers: bool, to: IO[bytes]) -> None:
    agreed = [program.files for program in document.programs if not consent.is_lacking(program)]
    order = {"lesson": encode(document), "path": str(draft), "name": name, "answers": answers}
    with suppress(OSError):  # it has ended, which the lack of a reply shows
        to.write(json.dumps(order | {"agreed": agreed}).encode() + b"\n")
        to.flush()


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "mlviz.views.handouts.child"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _end(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    with suppress(OSError), child:  # closes the pipes, and waits
        pass


class HandoutCommand(QObject):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        commands: Actions,
        file: DocumentFile,
        notices: Notices,
        tasks: BackgroundTasks,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._file = window, workspace, file
        self._notices, self._tasks = notices, tasks
        commands.export_lesson.triggered.connect(self._ask_about_answers)

    @property
    def _name(self) -> str:
        return self._file.path.stem if self._file.path else "Lesson"

    def _ask_about_answers(self) -> None:
        document = self._workspace.document
        scripts = (slide.script for slide in document.slides)
        if document.homework or not any(each.question or each.exercise for each in scripts):
            self._ask_for_path(False)
            return
        later = {
            words: partial(QTimer.singleShot, 0, self, partial(self._ask_for_path, answers))
            for words, answers in (("Without the answers", False), ("With the answers", True))
        }
        ask(self._window, TITLE, ANSWERS, later)

    def _ask_for_path(self, answers: bool) -> None:
        name = self._name + " (answers)" * answers
        ask_for_path(self._window, TITLE, FORMATS, partial(self.export, answers), name)

    def export(self, answers: bool, path: Path) -> None:
        progress = TaskProgress()
        self._tasks.start(self._write(answers, path, progress), f"Writing {path.name}…", progress)

    def _write(self, answers: bool, path: Path, progress: TaskProgress) -> BackgroundTask:
        if path.suffix.lower()[1:] not in FORMATS:
            raise ValueError(f"A handout's name ends in .pdf or .html, and {path.name} does not.")
        document, name = self._workspace.document, self._name
        with ExitStack() as stack:
            draft = stack.enter_context(replacing(path))
            child = _start()
            stack.callback(_end, child)
            orders, replies = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
            yield partial(_order, document, draft, name, answers, orders)
            while "share" in (reply := json.loads((yield replies.readline) or "{}")):
                progress.report(reply["share"])
            if "done" not in reply:
                cause = reply.get("refused", "The process that draws it ended unexpectedly.")
                raise ValueError(cause.replace(draft.name, path.name))
            yield stack.close
        self._notices.say("handout", f"Wrote {path.name}. {reply['done']}".strip())
