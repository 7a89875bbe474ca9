"""The settings of latent Dirichlet allocation."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.settings import Number
from mlviz.algorithms.text.bag import STOP_WORDS


def prior(label: str, help: str) -> Number:
    return Number(label, help, slider=(0.01, 10), log=True, least=1e-6, most=1e6, none="1/K")


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int,
        Number(
            "Topics  K",
            "The number of topics to find.",
            slider=(1, 8),
            whole=True,
            least=1,
            most=100,
            main=True,
        ),
    ] = 3
    doc_topic_prior: Annotated[
        float | None,
        replace(
            prior(
                "Document prior  α",
                "The Dirichlet prior on topic proportions. Lower means fewer topics each.",
            ),
            main=True,
        ),
    ] = None
    topic_word_prior: Annotated[
        float | None,
        prior(
            "Topic prior  β",
            "The Dirichlet prior on a topic's words. Lower means fewer words each.",
        ),
    ] = None
    stop_words: Annotated[str, STOP_WORDS] = "none"
    max_iter: Annotated[
        int,
        Number(
            "Max iterations",
            "The limit on iterations.",
            slider=(1, 1000),
            log=True,
            whole=True,
            least=1,
            most=100_000,
        ),
    ] = 200

    @property
    def priors(self) -> tuple[float, float]:
        usual = 1 / self.n_components
        return self.doc_topic_prior or usual, self.topic_word_prior or usual
