"""The settings of the Gaussian mixture."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Choice, Number


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int,
        Number(
            "Components  K",
            "The number of Gaussians in the mixture.",
            slider=(1, 8),
            whole=True,
            least=1,
            most=64,
            main=True,
        ),
    ] = 3
    covariance_type: Annotated[
        str,
        Choice(
            "Covariance type",
            "Full allows any ellipse, diagonal only those along the axes, and spherical circles.",
            options={"full": "Full", "diag": "Diagonal", "spherical": "Spherical"},
            main=True,
        ),
    ] = "full"
    show: Annotated[
        str,
        Choice(
            "Show",
            "The responsibilities, or the density, which is low at anomalies.",
            options={"components": "Components", "density": "Anomalies"},
            main=True,
            look=True,
            public=False,
        ),
    ] = "components"
    flagged: Annotated[
        float,
        Number(
            "Contamination",
            "The proportion of the points, lowest density first, to flag as anomalies.",
            slider=(0.01, 0.3),
            most=0.5,
            look=True,
            public=False,
            when={"show": ("density",)},
        ),
    ] = 0.05
    init_params: Annotated[
        str,
        Choice(
            "Initialisation",
            "From the clusters of k-means, or from points picked at random.",
            options={"kmeans": "k-means", "random_from_data": "Random"},
        ),
    ] = "kmeans"
    reg_covar: Annotated[
        float,
        Number(
            "Regularisation  ε",
            "Added to every variance, so that no covariance matrix becomes singular.",
            slider=(1e-6, 1),
            log=True,
            live=True,
        ),
    ] = 1e-6
    tol: Annotated[
        float,
        Number(
            "Tolerance",
            "Stop when the mean log-likelihood changes by less.",
            slider=(1e-8, 0.01),
            log=True,
            least=0,
            live=True,
        ),
    ] = 1e-4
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
