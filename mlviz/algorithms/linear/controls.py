"""The settings that both linear models have."""

from dataclasses import replace

from mlviz.algorithms.descent import rules_explain
from mlviz.algorithms.settings import Choice, Number

DESCENTS = {
    "batch": "Batch descent",
    "mini-batch": "Mini-batch descent",
    "stochastic": "Stochastic descent",
}
DESCENDING = {"solver": tuple(DESCENTS)}
PENALISED = {"penalty": ("l1", "l2")}

LEARNING_RATE = replace(rules_explain.LEARNING_RATE, when=DESCENDING)
OPTIMIZER = replace(rules_explain.OPTIMIZER, when=DESCENDING)
MOMENTUM = replace(
    rules_explain.MOMENTUM, when=DESCENDING | {"optimizer": ("momentum", "nesterov", "adam")}
)
DEGREE = Number(
    "Degree",
    "Adds powers and products, so the line can bend.",
    slider=(1, 8),
    whole=True,
    least=1,
    most=10,
    main=True,
)
PENALTY = Choice(
    "Penalty",
    "L2 shrinks all weights; L1 sets some to exactly zero.",
    options={"none": "None", "l1": "L1", "l2": "L2"},
    live=True,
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
    "Most iterations",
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
