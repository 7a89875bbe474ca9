"""Loads the data that comes with scikit-learn. The import is slow: keep it off the GUI thread."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from mlviz.data.datasets import DATASETS, Real
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.matrix import Matrix, SamplePhoto, read_photo
from mlviz.data.points import Points


@cache
def whole_dataset(name: str) -> Points:
    from sklearn import datasets

    dataset = DATASETS[name]
    bunch = getattr(datasets, dataset.loader)(**dataset.options)
    features = tuple(map(str, bunch.feature_names))
    if dataset.regression:
        return Points.with_targets(bunch.data, bunch.target, features, dataset.target)
    points = Points.of(bunch.data, bunch.target, features, tuple(map(str, bunch.target_names)))
    return replace(points, image_shape=dataset.image_shape)


def extract_of(real: Real) -> Extract:
    whole = whole_dataset(real.name)
    if real.most is not None:
        whole = whole.without(whole.ids >= real.most)
    return Extract(real.name, whole, DATASETS[real.name].axes)


def sample_photo() -> Matrix:
    from sklearn.datasets import images

    path = Path(images.__file__).with_name("china.jpg")
    return read_photo(path, "scikit-learn's sample photo, by danielbuechele (CC BY 2.0)")


def load(named: Real | SamplePhoto) -> Drawing | Matrix:
    return Drawing.of(extract_of(named)) if isinstance(named, Real) else sample_photo()
