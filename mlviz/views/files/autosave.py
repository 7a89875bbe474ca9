"""A copy of unsaved work, for after a crash. Each window has its own, and holds a lock on it."""

from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile

from mlviz.atomic import write_text
from mlviz.lessons.encode import encode
from mlviz.lessons.lesson import Lesson
from mlviz.views.folders import Location, folder


def autosave_folder() -> Path:
    return folder(Location.GenericDataLocation) / "autosave"


class Autosave:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or autosave_folder() / f"{uuid4().hex}.mlviz"
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # a lock is stale when its process is gone, however young

    def claim(self) -> bool:
        with suppress(OSError):  # the write that follows gives the cause
            self.path.parent.mkdir(parents=True, exist_ok=True)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def write(self, lesson: Lesson) -> None:
        self.claim()  # it waits for the disk, as the write does
        write_text(self.path, encode(lesson))

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self.release()

    def release(self) -> None:
        self._lock.unlock()


def abandoned() -> Autosave | None:
    """The newest that no running window holds. It is claimed, so that no other offers it too."""
    with suppress(OSError):
        paths = autosave_folder().glob("[!.]*.mlviz")
        for path in sorted(paths, key=lambda path: -path.stat().st_mtime):
            if (autosave := Autosave(path)).claim():
                return autosave
    return None
