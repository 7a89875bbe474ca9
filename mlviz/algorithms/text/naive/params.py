"""The settings of text naive Bayes."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number, Text


@dataclass(frozen=True)
class Params:
    message: Annotated[
        str,
        Text(
            "Your message",
            "It is classified word by word once training is done.",
            main=True,
            public=False,
            redo_from="begin",
        ),
    ] = ""
    alpha: Annotated[
        float,
        Number(
            "Smoothing  α",
            "Added to every count, so that no likelihood is 0. Laplace smoothing is α = 1.",
            slider=(0.001, 100),
            log=True,
            least=1e-10,
            main=True,
        ),
    ] = 1.0
