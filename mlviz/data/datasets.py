"""The real datasets that come with scikit-learn."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from mlviz.data.drawing import Drawing, Extract
from mlviz.data.plane import Axes
from mlviz.data.points import Points


@dataclass(frozen=True)
class Dataset:
    title: str
    loader: str
    target: str
    axes: Axes | None  # what makes the best first picture; None is the PCA plane
    regression: bool = False
    image_shape: tuple[int, int] | None = None
    options: dict[str, Any] = field(default_factory=dict)


DATASETS = {
    "iris": Dataset("Iris", "load_iris", "species", (2, 3)),
    "wine": Dataset("Wine", "load_wine", "cultivar", (0, 6)),
    "breast-cancer": Dataset("Breast cancer", "load_breast_cancer", "diagnosis", (20, 21)),
    "digits": Dataset("Handwritten digits", "load_digits", "digit", None, image_shape=(8, 8)),
    "diabetes": Dataset(
        "Diabetes", "load_diabetes", "progression", (2, 10), True, options={"scaled": False}
    ),
}


@cache
def load(name: str) -> Points:
    """Slow the first time, because of the import: keep it off the GUI thread."""
    from sklearn import datasets

    dataset = DATASETS[name]
    bunch = getattr(datasets, dataset.loader)(**dataset.options)
    features = tuple(map(str, bunch.feature_names))
    if dataset.regression:
        return Points.with_targets(bunch.data, bunch.target, features, dataset.target)
    points = Points.of(bunch.data, bunch.target, features, tuple(map(str, bunch.target_names)))
    return replace(points, image_shape=dataset.image_shape)


@dataclass(frozen=True)
class Real:
    """Names a dataset without loading it."""

    name: str
    most: int | None = None  # only this many of the first rows

    @property
    def regression(self) -> bool:
        return DATASETS[self.name].regression

    def extract(self) -> Extract:
        whole = load(self.name)
        if self.most is not None:
            whole = whole.without(whole.ids >= self.most)
        return Extract(self.name, whole, DATASETS[self.name].axes)

    def load(self) -> Drawing:
        return Drawing.of(self.extract())

    def points(self) -> Points:
        return self.extract().points()
