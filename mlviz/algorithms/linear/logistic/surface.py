"""The sigmoid over two features: the canvas, with the probability as its height."""

import numpy as np

from mlviz.algorithms.supervised import Model
from mlviz.arrays import Bounds
from mlviz.data.sample import Sample
from mlviz.scene.marks import Role, pointwise, segments
from mlviz.scene.space import RAISED, Camera, Dots3D, Lines3D, Space, Surface
from mlviz.scene.subsets import some_rows

MOST_POINTS, MOST_STICKS = 5000, 200


def probability_surface(data: Sample, probabilities: Model) -> Space:
    """Of the last class against the rest. Its points are at 1, and the others at 0."""
    n, last, name = len(data.X), len(data.classes) - 1, data.class_name(-1)
    heights = pointwise(lambda xy: probabilities(data.from_canvas(xy))[-1])
    rest: Role = int(data.classes[0]) if last == 1 else "muted"
    level = "boundary, P = 0.5" if last == 1 else "P = 0.5"
    points = np.column_stack([data.xy, data.y == last])
    rows, few = some_rows(n, MOST_POINTS), some_rows(n, MOST_STICKS)
    errors = segments(points[few], np.column_stack([data.xy[few], probabilities(data.X[few])[-1]]))
    groups, size = data.classes[data.y[rows]], 8 if n <= 500 else 5
    marks = (
        Surface(
            "regions", heights, (rest, int(data.classes[-1])), translucent=True,
            level=0.5, level_legend=level, legend=f"P({name})",
        ),
        Lines3D("error", errors, "muted", 1, legend="error, p − y", out_of=n),
        Dots3D("points", points[rows], groups, "point", size, data.ids[rows], out_of=n),
    )  # fmt: skip
    title = f"{'Sigmoid' if last == 1 else 'Softmax'}: the probability of {name}"
    labels = *data.points.plane.names, f"P({name})"
    bounds = Bounds.around(data.corners, 0.08)
    return Space(RAISED, title, marks, bounds, labels, (0, 1), camera=Camera(12, 24))
