"""Names for the array types used everywhere."""

from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

# NumPy's stubs lose the element type in most arithmetic, so these names document and do not check.
Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]
A = TypeVar("A", bound=np.ndarray[Any, Any])

LARGEST = 1e100  # of any value in the data, so that sums of squares stay finite


def corners_of(xy: Floats) -> Floats:
    """The least x and y, and the greatest."""
    # A column at a time: NumPy is slow down rows of two.
    return np.array([(column.min(), column.max()) for column in xy.T]).T


class Bounds(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, xy: Floats, padding: float = 0.0) -> "Bounds":
        """The box round some points. A side with no length gets one, so that it can be drawn."""
        low, high = corners_of(xy)
        span = high - low
        flat = span <= 1e-12 * np.abs(high)
        stand_in = np.maximum(span[~flat].max(initial=0.0) or 2.0, 1e-6 * np.abs(high))
        margin = np.where(flat, stand_in / 2, span * padding)
        (left, bottom), (right, top) = (low - margin).tolist(), (high + margin).tolist()
        return cls(left, right, bottom, top)

    @property
    def size(self) -> Floats:
        return np.array([self.right - self.left, self.top - self.bottom])

    @property
    def centre(self) -> Floats:
        return np.array([(self.left + self.right) / 2, (self.bottom + self.top) / 2])

    def axes(self, columns: int, rows: int) -> tuple[Floats, Floats]:
        return np.linspace(self.left, self.right, columns), np.linspace(self.bottom, self.top, rows)

    def contains(self, xy: Floats) -> Bools:
        x, y = xy.T
        return np.asarray(
            (self.left <= x) & (x <= self.right) & (self.bottom <= y) & (y <= self.top)
        )


def read_only(array: A) -> A:
    """The same array, which the steps of a run can now share without copying it."""
    array.setflags(write=False)
    return array
