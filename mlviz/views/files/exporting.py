"""Everything that leaves the window: pictures, films, rows, scores and Python."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from mlviz.atomic import write_text
from mlviz.data.sheets import SHEETS
from mlviz.tables.writing import CSV_ENCODING, as_text, sheet_rows
from mlviz.training.messages import Pane
from mlviz.training.run import END
from mlviz.training.tabulate import metrics_by_step, predictions_at
from mlviz.views.actions import Actions
from mlviz.views.files.dialogs import ask_for_path
from mlviz.views.files.figure import FORMATS, Figure, as_image, picture_job
from mlviz.views.files.offscreen import OffscreenStage
from mlviz.views.links import Links
from mlviz.views.player import Player
from mlviz.views.stage.stage import Stage
from mlviz.views.tasks import BackgroundTask, BackgroundTasks, TaskProgress
from mlviz.views.transport import Narration
from mlviz.views.workspace import Workspace

MOST_STEPS = 200  # before the current one, in a worked solution
CSV = {"csv": "Table"}


class Exporting(QObject):
    def __init__(
        self,
        workspace: Workspace,
        commands: Actions,
        links: Links,
        player: Player,
        stage: Stage,
        narration: Narration,
        exports: BackgroundTasks,
    ) -> None:
        super().__init__(stage)
        self._workspace, self._player, self._exports = workspace, player, exports
        self._stage, self._narration, self._with_sentence = stage, narration, commands.with_sentence
        files: dict[
            QAction, tuple[dict[str, str], Callable[[Path, TaskProgress], BackgroundTask]]
        ] = {
            commands.export_picture: (FORMATS, partial(self._picture, None)),
            commands.export_film: ({"gif": "Animation", "mp4": "Video"}, self._film),
            commands.export_rows: (CSV, partial(self._rows, False)),
            commands.export_predictions: (CSV, partial(self._rows, True)),
            commands.export_metrics: (CSV, self._metrics),
        }
        for action, (formats, task) in files.items():
            action.triggered.connect(partial(self._ask, formats, task))
        links.export_asked.connect(self._ask_for_panel)
        commands.copy_picture.triggered.connect(self._copy_picture)
        commands.copy_rows.triggered.connect(lambda: self._start(partial(self._rows, False), None))
        commands.copy_predictions.triggered.connect(
            lambda: self._start(partial(self._rows, True), None)
        )
        for choice, action in commands.copy_solution.items():
            action.triggered.connect(partial(self._start_solution, *choice))
        commands.copy_python.triggered.connect(lambda: exports.start(self._copy_python()))

    @property
    def _bare(self) -> bool:
        return not self._with_sentence.isChecked()

    @property
    def _figure(self) -> Figure:
        return Figure(self._stage, None if self._bare else self._narration)

    def _ask_for_panel(self, name: str) -> None:
        export = partial(self._start, partial(self._picture, name))
        ask_for_path(self._stage.window(), "Export", FORMATS, export, name)

    def _ask(
        self,
        formats: dict[str, str],
        task: Callable[[Path, TaskProgress], BackgroundTask],
        _: bool = False,
    ) -> None:
        name = self._workspace.setup.algorithm.id
        ask_for_path(self._stage.window(), "Export", formats, partial(self._start, task), name)

    def _start(self, task: Callable[..., BackgroundTask], path: Path | None) -> None:
        progress = TaskProgress()
        self._exports.start(
            task(path, progress), f"Writing {path.name}…" if path else "Copying…", progress
        )

    def _done(self, text: str) -> None:
        self._stage.status.say(text)

    def _pane(self) -> Pane:
        frame = self._player.frame
        if frame is None or frame.picture is None:
            raise ValueError("There is no run to export yet.")
        return frame.focused

    def _picture(self, panel: str | None, path: Path, _: TaskProgress) -> BackgroundTask:
        """What fills the stage is drawn as it is seen, if that is whole or zoomed in on."""
        state, names = self._workspace.state, self._workspace.setup.layout.names
        cramped = len(names) == 1 and any(t.zoom == 1 and t.note(False) for t in self._stage.trees)
        if (panel is None or names == (panel,)) and not (self._stage.overflows or cramped):
            yield picture_job(self._figure, path)
        else:
            offscreen = OffscreenStage(state, panel, self._bare)
            try:
                yield from offscreen.show_whole(state.view.step)
                yield picture_job(offscreen.figure, path)
            finally:
                offscreen.deleteLater()
        self._done(f"Wrote {path.name}.")

    def _copy_picture(self) -> None:
        QApplication.clipboard().setImage(as_image(self._figure, 2))

    def _film(self, path: Path, progress: TaskProgress) -> BackgroundTask:
        from mlviz.views.files.film import record

        yield from record(self._workspace.state, path, END, progress, bare=self._bare)
        self._done(f"Wrote {path.name}.")

    def _rows(self, predicted: bool, path: Path | None, progress: TaskProgress) -> BackgroundTask:
        data, more = self._workspace.setup.shown_data, {}
        if type(data) not in SHEETS:
            raise ValueError("A surface has no rows to export.")
        if predicted:
            pane = self._pane()
            data = pane.journal[-1].spec.data
            more = yield partial(predictions_at, pane.journal, pane.step, progress.report)
        text = yield partial(
            as_text, sheet_rows(SHEETS[type(data)](data), more), "," if path else "\t"
        )
        if path is None:
            QApplication.clipboard().setText(text)
        else:
            yield partial(write_text, path, text, CSV_ENCODING)
        self._done(f"Wrote {path.name}." if path else f"Copied {len(data):,} rows.")

    def _metrics(self, path: Path, progress: TaskProgress) -> BackgroundTask:
        rows = yield partial(metrics_by_step, self._pane().journal, progress.report)
        yield lambda: write_text(path, as_text(rows), CSV_ENCODING)
        self._done(f"Wrote {path.name}.")

    def _start_solution(self, so_far: bool, markup: str, _: bool = False) -> None:
        self._start(lambda _, progress: self._solution(so_far, markup, progress), None)

    def _solution(self, so_far: bool, markup: str, progress: TaskProgress) -> BackgroundTask:
        from mlviz.training.solution import solve
        from mlviz.training.solution_text import Latex, Markdown, paragraphs

        pane, frame, row = self._pane(), self._player.frame, self._workspace.view.row
        assert frame is not None
        first, focus = max(pane.step - MOST_STEPS, 0) if so_far else pane.step, frame.request.focus
        steps = solve(
            frame.journals, focus, first, pane.step, row, stop=lambda: bool(progress.report(0))
        )
        writer = Latex() if markup == "LaTeX" else Markdown()
        written = paragraphs(pane.journal[-1].spec, steps, writer)
        QApplication.clipboard().setText((yield lambda: "\n\n".join(written) + "\n"))
        which = f"steps {first:,} to {pane.step:,}" if first < pane.step else f"step {first:,}"
        self._done(f"Copied {which} as {markup}.")

    def _copy_python(self) -> BackgroundTask:
        from mlviz.training.script import as_python

        QApplication.clipboard().setText((yield partial(as_python, self._workspace.setup.model)))
        self._done("Copied a script with the data and the scikit-learn call.")
