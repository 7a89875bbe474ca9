"""The settings of PCA."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int,
        Number(
            "Components  k",
            "The number of principal components to project onto.",
            slider=(1, 16),
            whole=True,
            least=1,
            most=1000,
            main=True,
        ),
    ] = 2
    angle: Annotated[
        float,
        Number(
            "",
            "The direction of your own axis, in degrees.",
            slider=(0, 360),
            least=0,
            most=360,
            look=True,
            public=False,
        ),
    ] = 150
