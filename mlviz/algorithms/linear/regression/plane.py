"""Linear regression on two features: the fitted plane, and each point's residual from it."""

import numpy as np

from mlviz.algorithms.linear.regression.phases import Now
from mlviz.algorithms.supervised import Model
from mlviz.arrays import Bounds
from mlviz.data.sample import Sample
from mlviz.scene.marks import Mark, Role, pointwise, segments
from mlviz.scene.space import Camera, Dots3D, Lines3D, Plane3D, Space, Surface
from mlviz.scene.subsets import some_rows

MOST_POINTS, MOST_STICKS = 5000, 200


def has_plane(data: Sample) -> bool:
    return data.X.shape[1] == 2 and not data.points.categories


def regression_plane(now: Now, predict: Model) -> Space:
    data, n, flat = now.data, len(now.data.X), now.params.degree == 1
    bounds = Bounds.around(data.features, 0.06)
    heights = pointwise(lambda xy: predict(data.scaler.to_model(xy)))
    low, high = Bounds.around(np.column_stack([data.y, data.y]), 0.06 if flat else 0.25)[:2]
    model: Mark = Surface("prediction", heights, ("ink", "ink"), True, legend="prediction")
    if flat:
        floor = np.array(bounds)[[[0, 2], [1, 2], [1, 3], [0, 3]]]
        corners = np.column_stack([floor, predict(data.scaler.to_model(floor))])
        low, high = min(low, corners[:, 2].min()), max(high, corners[:, 2].max())
        model = Plane3D("prediction", corners, legend="prediction")
    points = np.column_stack([data.features, data.y])
    rows, few = some_rows(n, MOST_POINTS), some_rows(n, MOST_STICKS)
    sticks = segments(points[few], np.column_stack([data.features[few], predict(data.X[few])]))
    role: Role = "accent" if now.state.phase == "gradient" else "muted"
    marks = (
        model,
        Lines3D("residuals", sticks, role, 1.6, legend="residual", out_of=n),
        Dots3D("points", points[rows], 0, "point", 9 if n <= 500 else 5, data.ids[rows], out_of=n),
    )
    title = "The fitted plane" if flat else "The fitted surface"
    across, away = data.feature_names
    return Space(
        "plane", title, marks, bounds, (across, away, data.target_name), (low, high),
        tallness=0.9, camera=Camera(25, 18),
    )  # fmt: skip
