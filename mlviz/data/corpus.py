"""Documents, each with a label that may be empty."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from mlviz.arrays import Bools, Ints
from mlviz.data.prepared import Prepared
from mlviz.data.sample import rows_for_testing
from mlviz.scene.words import count


@dataclass(frozen=True, eq=False)
class Corpus(Prepared):
    kind: ClassVar[str] = "texts"
    worked_noun: ClassVar[str] = "document"
    title: str
    texts: tuple[str, ...]
    y: Ints  # positions in class_names, or -1
    class_names: tuple[str, ...]
    share: float = 0
    seed: int = 0

    @classmethod
    def of(cls, title: str, texts: tuple[str, ...], labels: tuple[str, ...] = ()) -> "Corpus":
        names = tuple(sorted(set(labels) - {""}))
        position = {name: k for k, name in enumerate(names)}
        y = [position.get(label, -1) for label in labels or [""] * len(texts)]
        return cls(title, texts, np.array(y, dtype=int), names)

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def row_count(self) -> int:
        return len(self)

    @property
    def extent(self) -> str:
        return count(len(self), "document")

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.class_names[k] if k >= 0 else "" for k in self.y.tolist())

    @cached_property
    def is_test(self) -> Bools:
        return rows_for_testing(np.arange(len(self)), self.share, self.seed)

    @cached_property
    def taught(self) -> Bools:
        """The rows that a classifier learns from."""
        return np.asarray((self.y >= 0) & ~self.is_test)

    @cached_property
    def classes(self) -> Ints:
        """The positions in class_names that those rows have."""
        return np.unique(self.y[self.taught])

    def split(self, share: float, seed: int) -> "Corpus":
        return replace(self, share=share, seed=seed) if share else self
