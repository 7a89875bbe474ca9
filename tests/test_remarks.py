import numpy as np
import pytest

from mlviz.data.points import Points
from mlviz.data.remarks import remark


@pytest.mark.parametrize(
    ("X", "y", "said"),
    [
        ([(0, 0), (1, 3), (2, 1)], [0, 1, 0], ""),
        ([(0, 0), (2, 1), (0, 3)], [0, 1, 0], ""),
        ([(1, 2), (1, 2)], [0, 1], "All the points are in the same place"),
        ([(0, 0), (2, 1), (1, 3), (0, 0)], [0, 1, 0, 1], "Some points share a place"),
        ([(0, 0), (2, 1), (1, 3), (0, 0)], [0, 1, 0, 0], "Duplicates hide 1 point."),
        ([(0, 0), (2, 4), (1, 2)], [0, 1, 0], "The points lie on one line"),
    ],
)
def test_a_remark_says_what_the_picture_hides(X, y, said):
    found = remark(Points.of(np.array(X, float), np.array(y)), True)
    assert found.startswith(said)
    assert bool(found) == bool(said)
