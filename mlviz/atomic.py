"""Writes a file so that it is either whole or as it was before."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from threading import Event

# A draft has a folder to itself. Once that is gone, no thread or process can make the draft again.
_folders: dict[Path, Event | None] = {}
# A worker sets this for its thread, to the event that ends its writing.
abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the file's place at the end. Raises ValueError."""
    target = path.resolve()
    folder = target.with_name(f".mlviz-{os.urandom(6).hex()}")
    draft = folder / f"draft{path.suffix}"
    event = _folders[folder] = abandoned.get()
    try:
        if event and event.is_set():
            raise OSError("the window has closed")
        folder.mkdir()
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            # Windows would neither replace it, nor remove a draft that had been given its mode.
            if not target.stat().st_mode & stat.S_IWUSR:
                raise OSError("it is read-only")
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise ValueError(f"Cannot write {path.name}: {error.strerror or error}.") from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        del _folders[folder]


def abandon_writes(event: Event) -> None:
    """Removes the drafts of the thread with that event, and lets it start no more."""
    event.set()
    for folder, writer in _folders.copy().items():
        if writer is event:
            shutil.rmtree(folder, ignore_errors=True)


def remove_drafts() -> None:
    """For a process that is about to end without unwinding."""
    for folder in _folders.copy():
        shutil.rmtree(folder, ignore_errors=True)


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode(encoding, errors="replace"))
