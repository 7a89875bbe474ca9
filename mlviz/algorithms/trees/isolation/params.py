"""The settings of the isolation forest."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number, Place
from mlviz.algorithms.trees import options

USUAL_SAMPLES = 256


@dataclass(frozen=True)
class Params:
    n_estimators: Annotated[int, options.N_ESTIMATORS] = 100
    contamination: Annotated[
        float | str,
        Number(
            "Contamination",
            "The share of points to flag. With auto, those that score above 0.5.",
            slider=(0.01, 0.5),
            most=0.5,
            words=("auto",),
            main=True,
            redo_from="flag",
        ),
    ] = "auto"
    max_samples: Annotated[
        int | str,
        Number(
            "Subsample size  ψ",
            "How many points each tree is grown on. With auto, at most 256.",
            slider=(8, 512),
            log=True,
            whole=True,
            least=2,
            words=("auto",),
        ),
    ] = "auto"
    follow: Annotated[
        tuple[float, float] | None,
        Place("", "The point nearest to here is followed.", look=True, public=False),
    ] = None


def samples_per_tree(n: int, params: Params) -> int:
    return min(n, USUAL_SAMPLES if isinstance(params.max_samples, str) else params.max_samples)
