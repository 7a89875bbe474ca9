"""The real datasets that come with scikit-learn."""

from dataclasses import field
from typing import Any

from mlviz.data.plane import Axes
from mlviz.immutable import immutable


@immutable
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


@immutable
class Real:
    """Names a dataset without loading it."""

    name: str
    most: int | None = None  # only this many of the first rows

    @property
    def regression(self) -> bool:
        return DATASETS[self.name].regression
