"""The file that a document came from, and whether it is safe to write it again."""

import hashlib
import os
import stat
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple


class Origin(NamedTuple):
    path: Path
    digest: str  # of what the file held when it was last read or written here

    @classmethod
    def of(cls, path: Path) -> "Origin":
        with path.open("rb") as file:
            return cls(path.resolve(), hashlib.file_digest(file, "sha256").hexdigest())


class Conflict(ValueError):
    def __init__(self, message: str, may_replace: bool) -> None:
        super().__init__(message)
        self.may_replace = may_replace


def check_replaceable(path: Path, known: Container[Origin | None] | None) -> None:
    """Raises Conflict if the file is read-only, or is not one of those known."""
    if not os.path.isfile(path):
        return
    # Replacing a file needs only its folder to be writable, so nothing else would stop it.
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise Conflict(f"{path.name} is read-only. Save your work under another name.", False)
    if known and Origin.of(path) not in known:
        cause = "has been changed by another window or program since it was opened here"
        raise Conflict(f"{path.name} {cause}.", True)
