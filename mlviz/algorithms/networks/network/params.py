"""The settings of the network."""

from dataclasses import dataclass
from typing import Annotated

from mlviz.algorithms.descent.settings import OPTIMIZER
from mlviz.algorithms.networks import settings
from mlviz.algorithms.settings import TASK, Choice, Number, Switches


@dataclass(frozen=True)
class Params:
    task: Annotated[str, TASK] = "classification"
    hidden_layer_sizes: Annotated[tuple[int, ...], settings.LAYERS] = (8, 8)
    learning_rate: Annotated[float, settings.LEARNING_RATE] = 0.01
    activation: Annotated[str, settings.ACTIVATION] = "relu"
    inputs: Annotated[
        tuple[str, ...],
        Switches(
            "Inputs",
            "The features, their squares, their products in pairs, and sin 2x of each.",
            options={"linear": "x", "squares": "x²", "products": "x₁x₂", "sines": "sin"},
        ),
    ] = ("linear",)
    optimizer: Annotated[str, OPTIMIZER] = "adam"
    momentum: Annotated[float, settings.MOMENTUM] = 0.9
    batch_size: Annotated[int, settings.BATCH_SIZE] = 32
    penalty: Annotated[
        str,
        Choice(
            "Penalty",
            "L2 shrinks all weights; L1 drives the idle ones towards zero.",
            options={"none": "None", "l1": "L1", "l2": "L2"},
            live=True,
        ),
    ] = "l2"
    alpha: Annotated[
        float,
        Number(
            "Regularisation  α",
            "The strength of the penalty on large weights.",
            slider=(1e-5, 3),
            log=True,
            least=0,
            live=True,
            when={"penalty": ("l1", "l2")},
        ),
    ] = 1e-4
    dropout: Annotated[
        float,
        Number(
            "Dropout",
            "The probability that a hidden unit is off while a point is learned from.",
            slider=(0, 0.7),
            least=0,
            most=0.95,
            live=True,
        ),
    ] = 0.0
    max_iter: Annotated[int, settings.EPOCHS] = 200
    tol: Annotated[float, settings.TOLERANCE] = 1e-4
    n_iter_no_change: Annotated[int, settings.PATIENCE] = 20
    detail: Annotated[str, settings.DETAIL] = "start"
