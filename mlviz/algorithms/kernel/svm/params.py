"""The settings of the support vector machine."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Choice, Flag, Number

UNLIFTED = {"lift": (False,)}
POLY = {"kernel": ("poly",), **UNLIFTED}


@dataclass(frozen=True)
class Params:
    kernel: Annotated[
        str,
        Choice(
            "Kernel",
            "The kernel function K(x, z), which sets the shapes that the boundary may take.",
            options={"linear": "Linear", "poly": "Polynomial", "rbf": "RBF"},
            when=UNLIFTED,
            main=True,
        ),
    ] = "rbf"
    C: Annotated[
        float,
        Number(
            "Regularisation  C",
            "The cost of each unit of slack. A smaller C regularises more, and widens the margin.",
            slider=(0.01, 1000),
            log=True,
            main=True,
            live=True,
        ),
    ] = 1.0
    gamma: Annotated[
        float | str,
        Number(
            "Gamma  γ",
            "A higher one makes the RBF kernel narrower. 'scale' is 1 / (features × variance).",
            slider=(0.01, 100),
            log=True,
            words=("scale", "auto"),
            main=True,
            live=True,
            when={"kernel": ("poly", "rbf"), **UNLIFTED},
        ),
    ] = "scale"
    degree: Annotated[
        int,
        Number(
            "Degree",
            "The polynomial's highest power.",
            slider=(1, 6),
            whole=True,
            least=1,
            most=10,
            when=POLY,
        ),
    ] = 3
    coef0: Annotated[
        float,
        Number(
            "Constant  coef0",
            "The polynomial kernel's constant, which weights the lower powers.",
            slider=(0, 5),
            least=-1e12,
            live=True,
            when=POLY,
        ),
    ] = 1.0
    tol: Annotated[
        float,
        Number(
            "Tolerance",
            "The largest violation of the KKT conditions that counts as converged.",
            slider=(1e-5, 0.5),
            log=True,
            live=True,
        ),
    ] = 1e-3
    max_iter: Annotated[
        int,
        Number(
            "Max iterations",
            "The limit on iterations, for each pair of classes.",
            slider=(10, 100_000),
            log=True,
            whole=True,
            least=1,
            live=True,
        ),
    ] = 50_000
    lift: Annotated[
        bool,
        Flag(
            "Show the kernel trick",
            "Use a kernel whose feature space can be drawn: a point's square becomes its height.",
            main=True,
            public=False,
        ),
    ] = False
