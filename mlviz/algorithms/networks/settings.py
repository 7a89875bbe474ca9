"""The settings that the networks share."""

from dataclasses import replace

from mlviz.algorithms.descent import settings
from mlviz.algorithms.settings import Choice, Layers, Number

LAYERS = Layers("Hidden layers", "The number of units in each.", main=True)
ACTIVATION = Choice(
    "Activation",
    "The non-linear function in each hidden unit. Without one, the network is linear.",
    options={"relu": "ReLU", "tanh": "Tanh", "logistic": "Sigmoid", "identity": "Identity"},
)
LEARNING_RATE = replace(settings.LEARNING_RATE, slider=(1e-4, 3))
MOMENTUM = replace(settings.MOMENTUM, when={"optimizer": ("momentum", "nesterov", "adam")})
BATCH_SIZE = Number(
    "Batch size",
    "Points for each update.",
    slider=(1, 256),
    log=True,
    whole=True,
    least=1,
    live=True,
)
EPOCHS = Number(
    "Max epochs",
    "How many times every point may be used.",
    slider=(10, 5000),
    log=True,
    whole=True,
    least=1,
    most=100_000,
    live=True,
)
TOLERANCE = Number(
    "Tolerance",
    "A fall in the loss this small does not count as progress.",
    slider=(1e-7, 0.01),
    log=True,
    least=0,
    live=True,
)
PATIENCE = Number(
    "Patience",
    "Training stops after more than this many epochs without progress.",
    slider=(2, 200),
    log=True,
    whole=True,
    least=1,
    live=True,
)
DETAIL = Choice(
    "Step through",
    "Which updates are shown part by part. What is learned stays the same.",
    options={"start": "The first updates", "some": "One now and then", "all": "Every update"},
    live=True,
    public=False,
)
