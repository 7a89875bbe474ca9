"""A subscript such as the i of xᵢ: what it runs over, and which one is worked as the example."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlviz.arrays import Ints
from mlviz.immutable import immutable


@immutable(eq=False)
class Index:
    letter: str
    noun: str  # ours, such as "row" or "class"
    numbers: Ints  # what each position is called on screen
    chosen: int = 0  # the position that is worked
    names: Sequence[str] = ()  # may be the user's; shown only in the key
    ids: Ints | None = None  # set where it runs over the data's rows, one of which the user picks
    under: str = ""  # LaTeX under its Σ, where that is more than the letter

    @classmethod
    def of(cls, letter: str, noun: str, among: int | Sequence[str], chosen: int = 0) -> "Index":
        """Over that many things, or over things with those names, numbered from 1."""
        if isinstance(among, int):
            return cls(letter, noun, np.arange(among) + 1, int(chosen))
        return cls(letter, noun, np.arange(len(among)) + 1, int(chosen), among)

    def __len__(self) -> int:
        return len(self.numbers)

    def at(self, position: int) -> "Index":
        """Worked for that one, as when the algorithm has picked it."""
        return replace(self, chosen=int(position))

    def called(self, letter: str) -> "Index":
        """A second index over the same things."""
        return replace(self, letter=letter)

    def only(self, positions: Ints | Sequence[int] | slice, under: str = "") -> "Index":
        """Over a batch or a cluster, in that order. It keeps the chosen one if that is there."""
        kept = np.arange(len(self))[positions]
        return replace(
            self,
            numbers=self.numbers[kept],
            chosen=int(np.argmax(kept == self.chosen)) if len(kept) else 0,
            names=[self.names[n] for n in kept] if self.names else (),
            ids=None if self.ids is None else self.ids[kept],
            under=under,
        )
