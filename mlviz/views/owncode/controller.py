"""Opens, edits, saves and stops the user's own code, and asks before a lesson's is run."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QInputDialog, QWidget

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.program import MOST_CHARACTERS, Program
from mlviz.atomic import write_text
from mlviz.document import edits
from mlviz.document.history import Effect
from mlviz.scene.panels import GO_TO
from mlviz.training.messages import Frame
from mlviz.training.run import END
from mlviz.usercode import consent
from mlviz.usercode.templates import COPIES, NEW, template
from mlviz.views.actions import Actions
from mlviz.views.files.dialogs import ask_for_path, remember
from mlviz.views.inspector.editor import Editor
from mlviz.views.links import Links
from mlviz.views.notices import Notices
from mlviz.views.owncode.review import Review
from mlviz.views.owncode.watcher import Watcher
from mlviz.views.player import Player
from mlviz.views.tasks import BackgroundTask, BackgroundTasks
from mlviz.views.workspace import Workspace

if TYPE_CHECKING:
    from mlviz.usercode.processes import Job

POLL_MS = 250
LONG_SECONDS = 0.7  # after this, running code gets a Stop button


def _algorithm(program: Program) -> AnyAlgorithm:
    """These imports are slow, so they are made on a worker and not at launch."""
    from mlviz.usercode.processes import POOL

    POOL.start_spare()
    from mlviz.usercode.algorithm import algorithm_of

    return algorithm_of(program)


def _read(path: Path) -> tuple[Program, list[str]]:
    from mlviz.usercode.entries import candidates
    from mlviz.usercode.reading import read_program

    program = read_program(path)
    return program, candidates(program.source)


def _jobs() -> "list[Job]":
    processes = sys.modules.get("mlviz.usercode.processes")
    return processes.POOL.jobs if hasattr(processes, "POOL") else []  # type: ignore[union-attr]


class OwnCode(QObject):
    def __init__(
        self,
        workspace: Workspace,
        commands: Actions,
        links: Links,
        player: Player,
        window: QWidget,
        editor: Editor,
        notices: Notices,
        disk: BackgroundTasks,
    ) -> None:
        super().__init__(window)
        self._workspace, self._commands, self._links = workspace, commands, links
        self._player, self._window, self._editor = player, window, editor
        self._notices, self._disk, self._watcher = notices, disk, Watcher(self)
        self._poll, self._seconds = QTimer(self, interval=POLL_MS), 0.0
        self._typed = ""  # in the Editor tab, and not yet written to its file
        self._poll.timeout.connect(self._offer_stop)
        self._watcher.saved.connect(lambda: disk.start(self._reread()))
        editor.edited.connect(self._take_typed)
        editor.save_asked.connect(self._save)
        commands.new_algorithm.triggered.connect(lambda: disk.start(self._begin(NEW)))
        commands.edit_copy.triggered.connect(
            lambda: disk.start(self._begin(COPIES[workspace.setup.algorithm.id]))
        )
        commands.first_difference.triggered.connect(self._compare)
        commands.stop_code.triggered.connect(self._stop)
        commands.editor.triggered.connect(lambda: QTimer.singleShot(0, self, self._focus_editor))
        workspace.algorithm_changed.connect(self._follow)
        player.shown.connect(self._mark_lines)

    def open(self, path: Path) -> None:
        self._disk.start(self._open(path), f"Opening {path.name}…")

    def close(self) -> None:
        self._poll.stop()
        if processes := sys.modules.get("mlviz.usercode.processes"):
            processes.POOL.close()

    def _open(self, path: Path) -> BackgroundTask:
        program, names = yield partial(_read, path)
        remember(path)
        if program.entry:
            yield from self._adopt(program)
            return
        dialog = QInputDialog(self._window)
        dialog.setWindowTitle(path.name)
        dialog.setLabelText("Which of these should run on the data?")
        dialog.setOption(QInputDialog.InputDialogOption.UseListViewForComboBoxItems)
        dialog.setComboBoxItems(names)
        dialog.setTextValue(names[0])
        dialog.textValueSelected.connect(
            lambda name: self._disk.start(self._adopt(replace(program, entry=name)))
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _adopt(self, program: Program) -> BackgroundTask:
        """It opens on its last step, where a result or an error is."""
        algorithm = yield partial(_algorithm, consent.give(program))
        self._workspace.choose(algorithm)
        self._player.seek(END)

    def _begin(self, name: str) -> BackgroundTask:
        algorithm = yield lambda: _algorithm(consent.give(template(name)))
        edit = edits.with_algorithm if name == NEW else edits.with_copy
        self._workspace.apply("the new code", edit(self._workspace.setup, algorithm), Effect.REOPEN)
        self._commands.editor.trigger()

    def _focus_editor(self) -> None:
        if self._editor.box:
            self._editor.box.setFocus()

    def _follow(self) -> None:
        setup, commands = self._workspace.setup, self._commands
        self._editor.show_program(setup.algorithm.program)
        own = (pane.own_code for pane in setup.panes)
        self._watcher.watch([each.program for each in own if each and each.program])
        commands.edit_copy.setEnabled(setup.algorithm.id in COPIES)
        for action in (commands.editor, commands.first_difference):
            action.setEnabled(setup.algorithm.program is not None)
        commands.stop_code.setEnabled(bool(setup.programs))
        self._poll.start() if setup.programs else self._poll.stop()
        self._notices.withdraw("running")
        self._notices.withdraw("consent")
        if unagreed := next(filter(consent.is_lacking, setup.programs), None):
            text = f"This slide holds code, {unagreed.name}, which has not been run."
            self._notices.say("consent", text, {"See the code…": self._review})

    def _review(self) -> None:
        """Of every slide, this one's first, so that a lesson asks only once."""
        held = *self._workspace.setup.programs, *self._workspace.document.programs
        programs = list(filter(consent.is_lacking, held))
        review = Review(self._window, programs)
        review.accepted.connect(partial(self._agree, programs))
        review.rejected.connect(self._follow)
        review.open()

    def _agree(self, programs: list[Program]) -> None:
        for program in programs:
            consent.give(program)
        self._workspace.amend(self._workspace.document, Effect.REOPEN)

    def _replace(self, old: Program, new: Program, name: str, is_work: bool) -> None:
        """An edit of code that has not been agreed to does not agree to it."""
        from mlviz.usercode.algorithm import algorithm_of

        if not consent.is_lacking(old):
            consent.give(new)
        setup = self._workspace.setup
        edited = edits.with_edited_code(setup, algorithm_of(old), algorithm_of(new))
        if edited != setup:
            self._workspace.apply(name, edited, is_work=is_work)

    def _take_typed(self, program: Program, source: str) -> None:
        from mlviz.usercode.reading import neighbours_of, with_source

        try:
            if len(source) > MOST_CHARACTERS:
                raise ValueError(
                    f"The code is too long: the limit is {MOST_CHARACTERS:,} characters."
                )
            beside = neighbours_of(source, program.path) if program.path else None
        except ValueError as error:
            self._notices.complain(str(error))
            return
        self._typed = source
        self._replace(program, with_source(program, source, beside), "the edit of the code", True)

    def _reread(self) -> BackgroundTask:
        from mlviz.usercode.reading import reread

        self._editor.commit()
        for algorithm in {pane.own_code for pane in self._workspace.setup.panes}:
            if algorithm and (program := algorithm.program) and program.path:
                saved = yield partial(reread, program)
                self._replace(program, saved, f"the change of {program.name}", False)
                if program.source == self._typed != saved.source:
                    text = f"{program.name} was saved elsewhere. Undo brings back what you typed."
                    self._notices.say("saved", text)

    def _save(self) -> None:
        """A notebook is never written to."""
        if program := self._editor.program:
            if program.path and program.path.suffix.lower() == ".py":
                self._disk.start(self._write(program, program.path))
                return

            def write(path: Path) -> None:
                self._disk.start(self._write(program, path))

            name = Path(program.name).stem
            ask_for_path(self._window, "Save the code", {"py": "Python"}, write, name)

    def _write(self, program: Program, path: Path) -> BackgroundTask:
        yield partial(write_text, path, program.source)
        self._typed = ""
        remember(path)
        if path.suffix.lower() == ".py" and not consent.is_lacking(program):
            saved = replace(program, name=path.name, path=path.resolve())
            self._replace(program, saved, "saving the code", False)
        self._notices.say("saved", f"Saved {path.name}. Saving it in any editor runs it again.")

    def _compare(self) -> None:
        from mlviz.usercode.difference import methods_for
        from mlviz.usercode.plan import plan_of

        if program := self._workspace.setup.algorithm.program:
            method = methods_for(plan_of(program), self._workspace.setup.focused.params)[0]
            self._workspace.look(tab="inside")
            self._links.settings_asked.emit({"compared_with": method, GO_TO: END})

    def _stop(self) -> None:
        for job in _jobs():
            job.stop()

    def _offer_stop(self) -> None:
        """Code that is far ahead of the step on screen is paused, and its time stands still."""
        before, self._seconds = self._seconds, max((job.seconds for job in _jobs()), default=0)
        if self._seconds < LONG_SECONDS or self._seconds == before:
            self._notices.withdraw("running")
        elif "running" not in self._notices.shown:
            self._notices.say("running", "Your code is still running.", {"Stop": self._stop})

    def _mark_lines(self, frame: Frame, _glide_ms: int | None) -> None:
        self._editor.mark(set(frame.focused.marked_lines))
