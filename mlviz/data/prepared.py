"""What every kind of data answers for itself, once it is ready for an algorithm."""

from typing import ClassVar

import numpy as np

from mlviz.arrays import Bools, Ints


class Prepared:
    """As it stands here, it suits numbered rows with no test set."""

    worked_noun: ClassVar[str] = "row"  # what a formula is worked for

    @property
    def row_count(self) -> int:
        """In the data table, the test set included."""
        raise NotImplementedError

    @property
    def is_test(self) -> Bools:
        return np.zeros(self.row_count, dtype=bool)

    def objection(self) -> str:
        """Why no algorithm could learn from it, or ""."""
        if not self.row_count:
            return "There are no rows to learn from yet."
        if self.is_test.all():
            return "Every row is in the test set, so there are none to learn from."
        return ""

    def worked(self) -> tuple[Ints, Ints]:
        """The ids of all that a formula can be worked for, and their numbers on screen."""
        ids = np.arange(self.row_count)
        return ids, ids + 1

    def worked_id(self, row: int) -> int:
        """Which of those a row of the data table stands for. Raises ValueError if none."""
        return row
