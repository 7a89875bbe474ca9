"""An example as a run. Loading scikit-learn's data is slow, so keep that off the GUI thread."""

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.example import Example
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.kinds import Data, kind_of, unlabelled
from mlviz.data.loading import load
from mlviz.data.matrix import SamplePhoto
from mlviz.data.shapes import Shape


def example_for(algorithm: AnyAlgorithm, task: str | None) -> Example:
    """The opening example, or the first preset with the kind of data that the task needs."""
    kind = unlabelled(algorithm.kind_with(task))
    return next(
        (e for e in algorithm.examples if kind_of(e.data) == kind), Example(Shape("sine", 60))
    )


def data_of(example: Example) -> tuple[Data, bool]:
    """With whether it is standardized."""
    data = load(example.data) if isinstance(example.data, Real | SamplePhoto) else example.data
    data = Drawing.of(data) if isinstance(data, Shape) else data
    if not isinstance(data, Drawing):
        return data, False
    return data.points, data.standardize if example.standardize is None else example.standardize
