"""The settings of the SVD."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int | None,
        Number(
            "Rank  k",
            "The number of singular values to keep, largest first.",
            slider=(1, 100),
            log=True,
            whole=True,
            least=1,
            most=1000,
            none="all",
            main=True,
        ),
    ] = None
