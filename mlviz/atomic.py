"""Writes a file so that it is either whole or as it was before."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread, current_thread
from weakref import WeakSet

# A draft has a folder to itself. Once that is gone, no thread or process can make the draft again.
_folders: dict[Path, Thread] = {}
_abandoned: WeakSet[Thread] = WeakSet()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the file's place at the end. Raises ValueError."""
    target = path.resolve()
    folder = target.with_name(f".mlviz-{os.urandom(6).hex()}")
    draft = folder / f"draft{path.suffix}"
    _folders[folder] = current_thread()
    try:
        if current_thread() in _abandoned:
            raise OSError("the window has closed")
        folder.mkdir()
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise ValueError(f"Cannot write {path.name}: {error.strerror or error}.") from None
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        del _folders[folder]


def abandon_writes(thread: Thread) -> None:
    """Removes that thread's drafts, and lets it start no more."""
    _abandoned.add(thread)
    for folder, writer in _folders.copy().items():
        if writer is thread:
            shutil.rmtree(folder, ignore_errors=True)


def remove_drafts() -> None:
    """For a process that is about to end without unwinding."""
    for folder in _folders.copy():
        shutil.rmtree(folder, ignore_errors=True)


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode(encoding, errors="replace"))
