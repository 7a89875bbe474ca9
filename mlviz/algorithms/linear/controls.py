"""The settings that both linear models have."""

from dataclasses import replace

from mlviz.algorithms.descent import settings
from mlviz.algorithms.settings import CATEGORICAL, Choice, Flag, Number

DESCENTS = {
    "batch": "Batch gradient descent",
    "mini-batch": "Mini-batch gradient descent",
    "stochastic": "Stochastic gradient descent",
}
DESCENDING = {"solver": tuple(DESCENTS)}
PENALISED = {"penalty": ("l1", "l2")}

LEARNING_RATE = replace(settings.LEARNING_RATE, when=DESCENDING)
OPTIMIZER = replace(settings.OPTIMIZER, when=DESCENDING)
MOMENTUM = replace(
    settings.MOMENTUM, when=DESCENDING | {"optimizer": ("momentum", "nesterov", "adam")}
)
DEGREE = Number(
    "Polynomial degree",
    "Adds powers and products, so the line can bend.",
    slider=(1, 8),
    whole=True,
    least=1,
    most=10,
    main=True,
)
PENALTY = Choice(
    "Penalty",
    "L2 (ridge) shrinks all weights; L1 (lasso) sets some to exactly zero.",
    options={"none": "None", "l1": "L1", "l2": "L2"},
    live=True,
)
BASELINE = replace(
    CATEGORICAL,
    help="With a baseline level, a category's first value has no column of its own.",
    options={"native": "Baseline level", "one-hot": "One-hot"},
)
RESCALE = Flag(
    "Rescale the terms",
    "Train on terms with mean 0 and standard deviation 1. The minimum stays the same, "
    "but descent gets there sooner.",
)
BATCH_SIZE = Number(
    "Batch size",
    "Points for each step.",
    slider=(2, 128),
    log=True,
    whole=True,
    least=1,
    live=True,
    when={"solver": ("mini-batch",)},
)
MAX_ITER = Number(
    "Max iterations",
    "How many times the weights may change.",
    slider=(10, 10_000),
    log=True,
    whole=True,
    least=1,
    live=True,
)
TOL = Number(
    "Tolerance", "A gradient this small counts as flat.", slider=(1e-9, 0.01), log=True, live=True
)
