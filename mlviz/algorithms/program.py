"""The user's own code, as text. Making one runs nothing."""

from pathlib import Path
from typing import TypeAlias

from mlviz.immutable import immutable

Files: TypeAlias = tuple[tuple[str, str], ...]  # each one's name and source
MOST_CHARACTERS = 500_000  # in one
SUFFIXES = (".py", ".ipynb")


@immutable
class Program:
    name: str  # of its file
    source: str
    entry: str  # the function, class or estimator that is called
    neighbours: Files = ()  # the files beside it that it imports
    # While the entry cannot be read, the last source in which it could, so that settings stay.
    last_readable: str = ""
    path: Path | None = None  # never saved, so a lesson cannot point at a file

    @property
    def files(self) -> Files:
        return (self.name, self.source), *self.neighbours
