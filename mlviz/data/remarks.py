"""Things about the points that the picture alone would hide."""

from functools import lru_cache

import numpy as np

from mlviz.data.gaps import gap_count
from mlviz.data.plane import spread
from mlviz.data.points import Points
from mlviz.data.sample import Sample
from mlviz.scene.words import count


@lru_cache(maxsize=2)
def remark(points: Points, classes_matter: bool) -> str:
    if len(points.given_features) + points.regression > 2:
        return _slice_remark(points, classes_matter or points.regression)
    if len(points) < 2 or points.regression or points.categories:
        return ""
    X, y, repeated = points.X, points.y, np.zeros(len(points) - 1, dtype=bool)
    if not np.diff(np.sort(X[:, 0])).all():  # far quicker than sorting the rows
        order = np.lexsort(X.T)
        X, y = X[order], y[order]
        repeated = (X[1:] == X[:-1]).all(axis=1)
    if repeated.all():
        return "All the points are in the same place, so nothing can tell them apart."
    if classes_matter and (repeated & (y[1:] != y[:-1])).any():
        return "Some points share a place but not a class, so no boundary gets them all right."
    if len(X) > 2 and X.shape[1] > 1:
        directions = np.linalg.svd((X - X.mean(axis=0)) / spread(X), compute_uv=False)
        if directions[1] < 1e-6 * directions[0]:
            return "The points lie on one line, so they say nothing about either side of it."
    if repeated.any():
        return f"Duplicates hide {count(int(repeated.sum()), 'point')}. Each one still counts."
    return ""


def _held(points: Points) -> str:
    hidden = [each for each in points.categories if each not in points.plane.categories]
    values = [each.values[int(each.read(points.plane.origin[None])[0])][:20] for each in hidden]
    listed = ", ".join(values[:3]) + ", …" * (len(values) > 3)
    return f"the mean or commonest value ({listed})" if hidden else "the mean"


def _slice_remark(points: Points, predicts: bool) -> str:
    features = len(points.given_features)
    if not predicts:
        view = "This is a flat view, and any regions are a slice."
        return f"{view} The method itself works on all {features} features."
    what = "curve" if points.regression else "surface"
    hidden = count(features + points.regression - 2, "feature")
    where = (
        "along the PCA axes"
        if points.plane.axes is None
        else f"with {hidden} held at {_held(points)}"
    )
    return f"The {what} is a slice, {where}. Each point is judged on all {features}."


@lru_cache(maxsize=4)
def split_remark(data: Sample, classes_matter: bool) -> str:
    """What filling the gaps and setting the test rows aside did to the data."""
    points, said = data.points, []
    if gaps := gap_count(points):
        said.append(f"{count(gaps, 'gap')} filled from the training rows.")
    if classes_matter and data.is_test.any():
        unseen = np.setdiff1d(points.y[data.is_test], data.classes).tolist()
        if names := ", ".join(points.class_names[k] for k in unseen[:4]):
            which = f"Class {names} is" if len(unseen) == 1 else f"Classes {names} are"
            said.append(f"{which} only in the test set, and cannot be predicted.")
    return " ".join(said)
