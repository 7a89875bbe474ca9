"""Brings in whatever is opened, dropped or pasted: a lesson, a table, a picture or code."""

from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from mlviz.algorithms.program import SUFFIXES
from mlviz.algorithms.registry import suited_to
from mlviz.data.drawing import Drawing
from mlviz.data.kinds import Kind, SourcedData
from mlviz.data.matrix import read_photo
from mlviz.views.actions import Actions
from mlviz.views.files.dialogs import ask_to_open, recent_files, remember
from mlviz.views.files.document_file import DocumentFile
from mlviz.views.notices import Notices
from mlviz.views.priority import gui_first
from mlviz.views.slides.gallery import LessonGallery
from mlviz.views.tasks import BackgroundTask, BackgroundTasks
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace

PICTURES = (".png", ".jpg", ".jpeg", ".bmp", ".webp")
PRELOAD_MS = 1000


def source_in(mime: QMimeData) -> Path | str | None:
    """A file on this machine, or text. An address elsewhere is never fetched."""
    if mime.hasUrls():
        return next((Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()), None)
    return mime.text() or None


def _remembering(path: Path) -> BackgroundTask:
    yield partial(remember, path)  # it waits for the disk


class Opening(QObject):
    code_opened = Signal(object)  # its path

    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        commands: Actions,
        file: DocumentFile,
        notices: Notices,
        disk: BackgroundTasks,
        background: Worker,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._file = window, workspace, file
        self._notices, self._disk, self._recent = notices, disk, commands.recent
        commands.open.triggered.connect(lambda: ask_to_open(window, self.open))
        commands.paste.triggered.connect(self._paste)
        commands.gallery.triggered.connect(self._show_gallery)
        commands.recent.aboutToShow.connect(self._list_recent)
        # The table reader is slow to import, so it is neither in the launch nor in the first drop.
        reader = partial(import_module, "mlviz.tables.reading")
        QTimer.singleShot(PRELOAD_MS, self, lambda: background.submit(reader, id))

    @gui_first()
    def open(self, source: Path | str) -> None:
        suffix = source.suffix.lower() if isinstance(source, Path) else ""
        if isinstance(source, Path) and suffix == ".mlviz":
            self._file.open(source)
        elif isinstance(source, Path) and suffix in SUFFIXES:
            self.code_opened.emit(source)
        elif isinstance(source, Path) and suffix in PICTURES:
            self._disk.start(self._open_picture(source))
        else:
            from mlviz.views.files.preview import Preview

            preview = Preview(self._window, source, self._workspace.setup.kind, self._disk)
            preview.taken.connect(partial(self._adopt, source))
            preview.open()

    def _open_picture(self, path: Path) -> BackgroundTask:
        self._adopt(path, (yield partial(read_photo, path)), "matrix")

    def _adopt(self, source: Path | str, data: SourcedData, kind: Kind) -> None:
        counted = isinstance(data, Drawing) and not data.points.has_numbers
        self._workspace.choose(suited_to(kind, self._workspace.setup.algorithm, counted), data)
        if isinstance(source, Path):
            self._disk.start(_remembering(source))

    def _paste(self) -> None:
        mime = QApplication.clipboard().mimeData()
        if source := mime and source_in(mime):
            self.open(source)
        else:
            self._notices.complain("The clipboard holds no table. Copy some cells first.")

    def _show_gallery(self) -> None:
        gallery = LessonGallery(self._window)
        gallery.accepted.connect(lambda: self._file.open(gallery.chosen.file, own=False))
        gallery.open()

    def _list_recent(self) -> None:
        menu = self._recent
        menu.clear()
        for path in recent_files():
            action = menu.addAction(f"{path.name}  ({path.parent.name})".replace("&", "&&"))
            action.triggered.connect(lambda _=False, path=path: self.open(path))
        if menu.isEmpty():
            menu.addAction("None yet").setEnabled(False)
