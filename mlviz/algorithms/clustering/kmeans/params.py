"""The settings of k-means."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number, Positions, Starts


@dataclass(frozen=True)
class Params:
    n_clusters: Annotated[
        int,
        Number(
            "Clusters  k",
            "The number of clusters to find.",
            slider=(1, 8),
            whole=True,
            least=1,
            most=256,
            main=True,
        ),
    ] = 3
    init: Annotated[
        str | Positions,
        Starts(
            "Initial centroids",
            "Points picked at random, picked far apart (k-means++), or placed by hand.",
            options={"random": "Random", "k-means++": "k-means++"},
            count="n_clusters",
            main=True,
        ),
    ] = "k-means++"
    max_iter: Annotated[
        int,
        Number(
            "Max iterations",
            "The limit on iterations.",
            slider=(1, 300),
            log=True,
            whole=True,
            least=1,
            live=True,
        ),
    ] = 300
    n_init: Annotated[
        int,
        Number(
            "Restarts",
            "How many starts to try. The one that ends with the least inertia is kept.",
            slider=(1, 10),
            whole=True,
            least=1,
            most=1000,
            main=True,
            when={"init": ("random", "k-means++")},
        ),
    ] = 1

    @property
    def restarts(self) -> int:
        """Centroids that were placed would give the same run each time."""
        return self.n_init if isinstance(self.init, str) else 1

    def __post_init__(self) -> None:
        if not isinstance(self.init, str) and len(self.init) != self.n_clusters:
            raise ValueError(
                f"init has {len(self.init)} centroids, but n_clusters is {self.n_clusters}."
            )
