"""The record of a run: a few numbers for every step, and whole states within a byte budget."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from mlviz.algorithms.variables import Variables
from mlviz.arrays import Floats
from mlviz.debugger.recorder import Site

BUDGET_BYTES = 256 * 2**20
STATES_SHARE = 0.75  # the rest is for the numbers, and for the gaps that thinning leaves in memory
OBJECT_BYTES = 1500  # a state's own Python objects
FIRST_KEPT = 300
RECENT_KEPT = 300


@dataclass(slots=True)
class Entry:
    step: int
    state: Variables
    site: Site
    size: int
    alone: bool = False  # the step before has been dropped


class Timeline:
    def __init__(self, budget: int = BUDGET_BYTES) -> None:
        self.budget = budget
        self.size = 0
        self.last = -1
        self._entries: list[Entry] = []
        self._columns: dict[str, Floats] = {}
        self._capacity = 256
        self._stride = 1

    def append(
        self, state: Variables, site: Site, size: int, tracked: Mapping[str, float | Floats]
    ) -> None:
        self.last += 1
        if self.last == self._capacity:
            self._capacity *= 2
            self._move_columns(self.last)
        for name, value in tracked.items():
            if name not in self._columns:
                self._columns[name] = np.zeros((self._capacity, *np.shape(value)))
            self._columns[name][self.last] = value
        self._entries.append(Entry(self.last, state, site, size + OBJECT_BYTES))
        self.size += size + OBJECT_BYTES
        if self.size > STATES_SHARE * self.budget:
            self._thin()

    def _move_columns(self, rows: int) -> None:
        """To new arrays, whose later rows take no memory until they are written."""
        for name, values in self._columns.items():
            self._columns[name] = np.zeros((self._capacity, *values.shape[1:]))
            self._columns[name][:rows] = values[:rows]

    def columns(self) -> dict[str, Floats]:
        """Views that stay valid: rows that have been written never change."""
        return {name: values[: self.last + 1] for name, values in self._columns.items()}

    def at_or_before(self, step: int) -> Entry:
        return self._entries[max(bisect_right(self._entries, step, key=_step) - 1, 0)]

    def at_or_after(self, step: int) -> Entry:
        return self._entries[
            min(bisect_left(self._entries, step, key=_step), len(self._entries) - 1)
        ]

    def spread(self, most: int) -> list[Entry]:
        return self._entries[:: 1 + len(self._entries) // most]

    def first_of(self, phases: set[str]) -> int | None:
        return next((entry.step for entry in self._entries if entry.state.phase in phases), None)

    def forget_from(self, step: int) -> None:
        del self._entries[bisect_left(self._entries, step, key=_step) :]
        self._move_columns(step)
        self.size = sum(entry.size for entry in self._entries)
        self.last = step - 1

    def _thin(self) -> None:
        """Keeps the start and the recent past whole, and ever fewer of the steps between."""
        first = self._affordable(self._entries[:FIRST_KEPT])
        recent = self._affordable(self._entries[: -RECENT_KEPT - 1 : -1])
        while True:
            kept, shared = self._entries[:first], 0
            for position, entry in enumerate(self._entries[first:], start=first):
                # A dropped state's arrays may live on in the next one, which inherits the cost.
                shared = max(shared, entry.size // (1 + entry.alone))
                if entry.step % self._stride == 0 or position >= len(self._entries) - recent:
                    # It also keeps the variables of the step before, which is now its cost.
                    entry.alone |= kept[-1].step < entry.step - 1
                    entry.size, shared = shared * (1 + entry.alone), 0
                    kept.append(entry)
            self._entries, self.size = kept, sum(entry.size for entry in kept)
            if self.size <= 0.8 * STATES_SHARE * self.budget or self._stride > self.last:
                return
            self._stride *= 2

    def _affordable(self, entries: list[Entry]) -> int:
        """How many of these fit in a quarter of the budget; at least two."""
        return max(2, bisect_right([*accumulate(entry.size for entry in entries)], self.budget / 4))


def _step(entry: Entry) -> int:
    return entry.step
