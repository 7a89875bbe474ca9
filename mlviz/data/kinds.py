"""The kinds of data. Algorithms that take the same kind, labels aside, share the user's data."""

from typing import Any, Literal, TypeAlias

from mlviz.data.corpus import Corpus
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.matrix import Matrix
from mlviz.data.objective import Objective
from mlviz.data.points import Points
from mlviz.data.ratings import Ratings
from mlviz.data.shapes import Shape

# "classes" and "values" are points with a class or a number to predict.
Kind: TypeAlias = Literal[
    "classes", "values", "points", "objective", "texts", "labelled texts", "ratings", "matrix"
]
Data: TypeAlias = Points | Objective | Corpus | Ratings | Matrix
# Points come with the shape or the table that they were made from.
SourcedData: TypeAlias = Drawing | Objective | Corpus | Ratings | Matrix


def without_source(data: SourcedData) -> Data:
    return data.points if isinstance(data, Drawing) else data


def unlabelled(kind: Kind) -> str:
    return {"classes": "points", "labelled texts": "texts"}.get(kind, kind)


def kind_of(data: Any) -> str:
    """Unlabelled, since the same points serve a classifier and a clustering."""
    if isinstance(data, Drawing):
        data = data.points
    if isinstance(data, Points | Shape | Real):
        return "values" if data.regression else "points"
    return str(data.kind)
