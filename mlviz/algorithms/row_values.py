"""What an algorithm has for each row of the data, as columns of the data table."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.variables import Unkept
from mlviz.arrays import Bools, Floats, Ints

MOST_ALIKE = 10  # columns of one kind, such as one for each class


class RowValue(NamedTuple):
    name: str
    # For every row, or for the training rows alone. NaN where a row has none.
    values: Floats | Ints | Bools | Unkept
    words: tuple[str, ...] = ()  # if the values are positions in these


RowValues: TypeAlias = Iterator[RowValue]


def recorded(now: AnyMoment, variable: str, name: str) -> RowValues:
    """A variable of the code, from the step that first has it."""
    if (values := vars(now.state).get(variable)) is not None:
        yield RowValue(name, values, ("no", "yes") * (getattr(values, "dtype", None) == np.bool_))


def numbered(name: str, columns: Floats) -> RowValues:
    """One for each of the array's rows. `name` has a {} for its number."""
    for n, values in enumerate(columns[:MOST_ALIKE], start=1):
        yield RowValue(name.format(n), values)


def groups(name: str, labels: Ints) -> RowValue:
    """Counted from 1, as in the legend. A negative label is in none."""
    return RowValue(name, np.where(labels < 0, np.nan, labels + 1))
