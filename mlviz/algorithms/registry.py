"""Finds algorithms by id. Each is imported when first asked for, which keeps start-up short."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.catalogue import CATALOGUE
from mlviz.algorithms.settings import settings_of, unknown
from mlviz.data.kinds import Kind


class Registry(Mapping[str, AnyAlgorithm]):
    def __getitem__(self, id: str) -> AnyAlgorithm:
        algorithm: AnyAlgorithm = import_module(f"mlviz.algorithms.{CATALOGUE[id][1]}").ALGORITHM
        return algorithm

    def __iter__(self) -> Iterator[str]:
        return iter(CATALOGUE)

    def __len__(self) -> int:
        return len(CATALOGUE)


ALGORITHMS = Registry()
USUAL_CLASSIFIER = "svm"  # on data that is given with no algorithm
FOR_BEGINNERS = "perceptron"  # on its own example


def find(name: str) -> AnyAlgorithm:
    if not isinstance(name, str) or name not in ALGORITHMS:
        raise ValueError(unknown("algorithm", name, list(ALGORITHMS)))
    return ALGORITHMS[name]


def suited_to(kind: Kind, current: AnyAlgorithm, only_categories: bool = False) -> AnyAlgorithm:
    """The current algorithm if it can use such data, and otherwise the first that can."""
    takes_them = current.kind == kind and "categorical" in settings_of(current.params)
    if only_categories and kind == "classes" and not takes_them:
        return find("decision-tree")  # the textbook's method for such a table
    also = {"classes": "points", "labelled texts": "texts"}.get(kind)
    regresses = kind == "values" and "task" in settings_of(current.params)
    if regresses or current.kind in (kind, also):
        return current
    usual = {"points": "k-means", "ratings": "matrix-factorization"}
    return find(usual.get(kind) or next(id for id, a in ALGORITHMS.items() if a.kind == kind))
