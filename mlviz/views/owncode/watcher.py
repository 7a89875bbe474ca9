"""Notices when a program's files are saved in another editor."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from mlviz.algorithms.program import Program

SETTLE_MS = 10  # an editor may write a file in several goes


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


class Watcher(QObject):
    saved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._watcher: QFileSystemWatcher | None = None
        self._stamps: dict[Path, tuple[int, int] | None] = {}
        self._settling = QTimer(self, interval=SETTLE_MS, singleShot=True)
        self._settling.timeout.connect(self._look)

    def watch(self, programs: list[Program]) -> None:
        files = [p.path.with_name(name) for p in programs if p.path for name, _ in p.files]
        self._stamps = {file: self._stamps.get(file) or _stamp(file) for file in files}
        if files and self._watcher is None:
            self._watcher = QFileSystemWatcher(self)
            for changed in (self._watcher.fileChanged, self._watcher.directoryChanged):
                changed.connect(lambda _: self._settling.start())
        self._renew()

    def _renew(self) -> None:
        """Many editors save by putting a new file in the old one's place, which ends its watch."""
        if watcher := self._watcher:
            paths = (path for file in self._stamps for path in (file, file.parent))
            wanted = {str(path) for path in paths if path.exists()}
            watched = {*watcher.files(), *watcher.directories()}
            for path in wanted ^ watched:
                watcher.addPath(path) if path in wanted else watcher.removePath(path)

    def _look(self) -> None:
        self._renew()
        stamps = {file: _stamp(file) for file in self._stamps}
        if stamps != self._stamps and all(stamp and stamp[1] for stamp in stamps.values()):
            self._stamps = stamps
            self.saved.emit()
