"""What every resampling method has in common as an algorithm."""

from collections.abc import Callable
from typing import Any

from mlviz.algorithms.base import Algorithm, AnyAlgorithm
from mlviz.data.sample import Sample
from mlviz.resampling.model import Trainer
from mlviz.scene.words import count
from mlviz.training.spec import RunSpec

MOST_BYTES = 2**30  # of the fitted models together
COPIES = 4  # of its rows, that a fitted model holds in one form or another


def trainer_for(model: AnyAlgorithm, seed: int) -> Callable[[Sample, Any], Trainer]:
    return lambda data, params: Trainer(
        RunSpec(model, data.points, params, seed, data.standardized), data
    )


def wrapping(
    model: AnyAlgorithm,
    kept: Callable[[Sample], int],
    objection: Callable[[Sample], str],
    **parts: Any,
) -> AnyAlgorithm:
    """`kept` is how many fitted models its steps hold on to."""

    def object_to(data: Sample, params: Any) -> str:
        if found := objection(data) or model.objection(data, params):
            return found
        if kept(data) * (model.working_bytes(data) + COPIES * data.points.X.nbytes) > MOST_BYTES:
            return (
                f"{count(kept(data), 'model')} of this much data would not fit in memory. "
                "Use fewer folds, samples or rows."
            )
        return ""

    return Algorithm(
        id=model.id,
        resamples=model,
        kind=model.kind,
        params=model.params,
        objection=object_to,
        most_points=model.most_points,
        uses_distance=model.uses_distance,
        has_model=lambda now: False,
        **parts,
    )
