"""The settings of latent semantic indexing."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.settings import Number, Text
from mlviz.algorithms.text.bag import STOP_WORDS


@dataclass(frozen=True)
class Params:
    query: Annotated[
        str,
        Text("Query", "Words to search for.", main=True, public=False, redo_from="match"),
    ] = ""
    n_components: Annotated[
        int,
        Number(
            "Concepts  k",
            "The rank of the truncated SVD. Fewer concepts merge more words.",
            slider=(1, 10),
            whole=True,
            least=1,
            most=300,
            main=True,
        ),
    ] = 2
    stop_words: Annotated[str, STOP_WORDS] = "none"
    n_iter: Annotated[
        int,
        Number(
            "Max iterations",
            "The limit on power iterations, which a large corpus needs.",
            slider=(1, 200),
            log=True,
            whole=True,
            least=1,
            most=10_000,
        ),
    ] = 60
