"""The settings of hierarchical clustering."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Choice, Number

MOST_POINTS = 4000  # the distance matrix then takes 128 MB


@dataclass(frozen=True)
class Params:
    linkage: Annotated[
        str,
        Choice(
            "Linkage",
            "The distance between two clusters: the closest pair of points, the furthest, "
            "the average, or from the rise in the within-cluster sum of squares (Ward).",
            options={
                "single": "Single",
                "complete": "Complete",
                "average": "Average",
                "ward": "Ward",
            },
            main=True,
        ),
    ] = "ward"
    n_clusters: Annotated[
        int,
        Number(
            "Clusters  k",
            "How many clusters to cut the dendrogram into.",
            slider=(1, 10),
            whole=True,
            least=1,
            most=MOST_POINTS,
            main=True,
            look=True,
        ),
    ] = 3
    cut: Annotated[
        float,
        Number(
            "",
            "The height that the cut was dragged to.",
            slider=(0, 1),
            least=0,
            most=1e300,
            look=True,
            public=False,
        ),
    ] = 0
