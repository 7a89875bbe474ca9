"""The view that the canvas takes when it fits the data."""

import numpy as np
from PySide6.QtCore import QSize

from mlviz.arrays import Bounds
from mlviz.data.plane import spread
from mlviz.document.setup import Setup
from mlviz.training.lights import MOST_LABELLED
from mlviz.views.plot.grid import EMPTY_GRID, on_small_grid

EMPTY_VIEW = Bounds(-3, 3, -2, 2)
ROOM = (34, 22, 28)  # pixels kept free when fitting: left, right, bottom


def fitted_bounds(setup: Setup, extent: QSize, has_legend: bool, has_grid: bool) -> Bounds:
    """Shows all the data. Where distance matters, a circle in the model's units is round.

    Elsewhere the data fills the plot.
    """
    X, stretch, fills = setup.points.xy, np.ones(2), False
    if not setup.uses_points:
        bounds = setup.objective.bounds
    elif has_grid and not len(X):
        bounds = EMPTY_GRID
    elif has_grid and len(X) > 1 and not setup.drawing.standardize and on_small_grid(X):
        low = X.min(axis=0)
        low = np.where((low > 0) & (low <= 3), 0, low)  # a near origin is shown too
        bounds = Bounds.around(np.array([low - 1, X.max(axis=0) + 1]))
    elif len(X) < 2:
        bounds = (
            Bounds.around(np.vstack([X + EMPTY_VIEW[::2], X + EMPTY_VIEW[1::2]]))
            if len(X)
            else EMPTY_VIEW
        )
    else:
        padding = 0.16 if len(X) <= MOST_LABELLED else 0.03  # for their labels
        bounds, spreads = Bounds.around(X, padding), spread(X[:: 1 + len(X) // 5000])
        plane = setup.points.plane
        fills = setup.points.regression or not setup.uses_distance
        if setup.points.regression:
            if 0 < bounds.bottom < bounds.size[1] / 2:  # many fits start at 0
                bounds = bounds._replace(bottom=0)
        elif plane.axes and plane.axes[1] is not None:
            stretch = spreads if setup.drawing.standardize else stretch
        elif plane.axes:
            bounds, fills = bounds._replace(bottom=0, top=0), False
        for axis, category in enumerate(plane.categories):
            if category:  # each value has a band, and the distance between them means nothing
                edges = np.reshape(bounds, (2, 2)).astype(float)
                edges[axis] = -0.5, len(category.values) - 0.5
                bounds, fills = Bounds(*edges.ravel().tolist()), True
    size = np.maximum([extent.width(), extent.height()], 100)
    left, right, bottom = np.array(ROOM) * setup.uses_points * min(size.min() / 400, 1)
    # The legend takes two rows, or three on a narrow canvas.
    top = min(50 if size[0] > 450 else 70, size[1] / 4) if has_legend else 8
    top *= setup.uses_points
    per_pixel = bounds.size / (size - (left + right, bottom + top))
    if not fills:
        per_pixel = stretch * (per_pixel / stretch).max()
    centre = bounds.centre + per_pixel * (right - left, top - bottom) / 2
    if setup.uses_points and len(X) > 1 and not bounds.size[1]:  # one feature: a strip, low down
        centre[1] = 0.3 * size[1] * per_pixel[1]
    return Bounds.around(centre + np.outer([-0.5, 0.5], size * per_pixel))
