"""The settings of t-SNE."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number, Place

EARLY = 250  # iterations with exaggeration


@dataclass(frozen=True)
class Params:
    perplexity: Annotated[
        float,
        Number(
            "Perplexity",
            "The effective number of neighbours of each point.",
            slider=(2, 100),
            log=True,
            least=1,
            main=True,
        ),
    ] = 30
    early_exaggeration: Annotated[
        float,
        Number(
            "Early exaggeration",
            f"The factor on every p, and so on the attraction, in the first {EARLY} iterations.",
            slider=(1, 32),
            log=True,
            least=1,
            most=1000,
            main=True,
        ),
    ] = 12
    learning_rate: Annotated[
        float | str,
        Number(
            "Learning rate",
            "The step size. Auto is a quarter of the number of points, over the exaggeration.",
            slider=(1, 1000),
            log=True,
            most=1e6,
            words=("auto",),
        ),
    ] = "auto"
    max_iter: Annotated[
        int,
        Number(
            "Max iterations",
            "The limit on iterations.",
            slider=(250, 2000),
            log=True,
            whole=True,
            least=1,
            most=100_000,
        ),
    ] = 1000
    follow: Annotated[
        tuple[float, float] | None,
        Place("", "The point whose neighbours are shown.", look=True, public=False),
    ] = None
