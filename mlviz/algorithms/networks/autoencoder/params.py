"""The settings of the autoencoder."""

from dataclasses import dataclass, replace
from typing import Annotated

from mlviz.algorithms.descent.settings import OPTIMIZER
from mlviz.algorithms.networks import settings
from mlviz.algorithms.settings import Number

LAYERS = replace(
    settings.LAYERS,
    help="The units in each of the encoder's layers. The decoder mirrors them.",
    most_layers=3,
)


@dataclass(frozen=True)
class Params:
    n_components: Annotated[
        int,
        Number(
            "Code size",
            "How many numbers each point is squeezed into.",
            slider=(1, 4),
            whole=True,
            least=1,
            most=64,
            main=True,
        ),
    ] = 1
    hidden_layer_sizes: Annotated[tuple[int, ...], LAYERS] = (8,)
    learning_rate: Annotated[float, settings.LEARNING_RATE] = 0.01
    activation: Annotated[str, settings.ACTIVATION] = "tanh"
    optimizer: Annotated[str, OPTIMIZER] = "adam"
    momentum: Annotated[float, settings.MOMENTUM] = 0.9
    batch_size: Annotated[int, settings.BATCH_SIZE] = 16
    max_iter: Annotated[int, settings.EPOCHS] = 200
    tol: Annotated[float, settings.TOLERANCE] = 1e-4
    n_iter_no_change: Annotated[int, settings.PATIENCE] = 20
    detail: Annotated[str, settings.DETAIL] = "start"
