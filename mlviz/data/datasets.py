"""The real datasets that come with scikit-learn."""

from dataclasses import dataclass
from functools import cache

from mlviz.data.points import Points
from mlviz.data.table import Table


@dataclass(frozen=True)
class Dataset:
    title: str
    loader: str
    target: str
    axes: tuple[int, int]  # the two features that make the best first picture


DATASETS = {
    "iris": Dataset("Iris", "load_iris", "species", (2, 3)),
    "wine": Dataset("Wine", "load_wine", "cultivar", (0, 6)),
    "breast-cancer": Dataset("Breast cancer", "load_breast_cancer", "diagnosis", (20, 21)),
}


@cache
def load(name: str) -> Table:
    """Slow the first time, because of the import: keep it off the GUI thread."""
    from sklearn import datasets

    dataset = DATASETS[name]
    bunch = getattr(datasets, dataset.loader)()
    features, classes = tuple(map(str, bunch.feature_names)), tuple(map(str, bunch.target_names))
    return Table.of(Points.of(bunch.data, bunch.target, features, classes), dataset.target)
