"""The settings of the GAN."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.descent.settings import OPTIMIZER
from mlviz.algorithms.networks import settings
from mlviz.algorithms.settings import Number


@dataclass(frozen=True)
class Params:
    learning_rate: Annotated[
        float,
        replace(settings.LEARNING_RATE, label="Learning rate of G", slider=(1e-4, 0.1)),
    ] = 0.005
    discriminator_rate: Annotated[
        float,
        replace(settings.LEARNING_RATE, label="Learning rate of D", slider=(1e-4, 0.1)),
    ] = 0.01
    hidden_layer_sizes: Annotated[
        tuple[int, ...],
        replace(settings.LAYERS, help="The units in each, in both networks.", main=False),
    ] = (32, 32)
    activation: Annotated[str, settings.ACTIVATION] = "relu"
    optimizer: Annotated[str, OPTIMIZER] = "adam"
    momentum: Annotated[float, settings.MOMENTUM] = 0.5
    batch_size: Annotated[int, replace(settings.BATCH_SIZE, most=4096)] = 64
    max_iter: Annotated[
        int,
        Number(
            "Iterations",
            "In each, both networks are updated once.",
            slider=(100, 20_000),
            log=True,
            whole=True,
            least=1,
            most=1_000_000,
            live=True,
        ),
    ] = 2000
    detail: Annotated[str, settings.DETAIL] = "start"
