"""A copy of unsaved work, for after a crash. Each window has its own, and holds a lock on it."""

import json
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile

from mlviz.atomic import write_text
from mlviz.document.document import Document
from mlviz.lessons.encode import pieces
from mlviz.lessons.origin import Origin
from mlviz.views.folders import Location, folder
from mlviz.views.priority import in_turns


def autosave_folder() -> Path:
    return folder(Location.GenericDataLocation) / "autosave"


class Autosave:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or autosave_folder() / f"{uuid4().hex}.mlviz"
        self.holds: object = None  # the content that was last written
        self.discarded = False
        self._origin = self.path.with_suffix(".origin")
        self._lock = QLockFile(str(self.path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # a lock is stale when its process is gone, however young

    def claim(self) -> bool:
        with suppress(OSError):  # the write that follows gives the cause
            self.path.parent.mkdir(parents=True, exist_ok=True)
        return self._lock.isLocked() or self._lock.tryLock(0)

    def origin(self) -> Origin | None:
        """The file that the work was opened from, or last saved to."""
        with suppress(OSError, ValueError, TypeError):
            path, digest = json.loads(self._origin.read_bytes())
            return Origin(Path(path), digest)
        return None

    def write(self, document: Document, origin: Origin | None) -> None:
        """It gives up if the autosave is discarded meanwhile."""
        self.claim()  # it waits for the disk, as the write does
        text = "".join(takewhile(lambda _: not self.discarded, in_turns(pieces(document))))
        if not self.discarded:
            write_text(self._origin, json.dumps(origin and (str(origin.path), origin.digest)))
            write_text(self.path, text)
            self.holds = document.content

    def discard(self) -> None:
        self.discarded = True
        for path in (self.path, self._origin):
            with suppress(OSError):
                path.unlink()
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
