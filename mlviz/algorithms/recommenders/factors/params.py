"""The settings of matrix factorization."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.recommenders.common import USER
from mlviz.algorithms.settings import Number


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int,
        Number(
            "Latent factors  k",
            "The number of latent factors that describe each user and item.",
            slider=(1, 8),
            whole=True,
            least=1,
            most=50,
            main=True,
        ),
    ] = 2
    alpha: Annotated[
        float,
        Number(
            "Regularisation  α",
            "The L2 penalty. It shrinks factors and biases, most where ratings are few.",
            slider=(0.001, 100),
            log=True,
            least=1e-6,
            main=True,
            live=True,
        ),
    ] = 2.0
    blend: Annotated[
        float,
        Number(
            "Content weight  λ",
            "For a hybrid: the share of each prediction that comes from the item's features.",
            slider=(0, 1),
            least=0,
            most=1,
            main=True,
            look=True,
            public=False,
        ),
    ] = 0.0
    max_iter: Annotated[
        int,
        Number(
            "Max iterations",
            "The limit on iterations.",
            slider=(1, 500),
            log=True,
            whole=True,
            least=1,
            most=100_000,
            live=True,
        ),
    ] = 100
    user: Annotated[int, replace(USER, look=True)] = 0
