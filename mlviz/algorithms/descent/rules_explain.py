"""The update rules' settings and formulas, for every algorithm that uses them."""

import numpy as np

from mlviz.algorithms.descent.rules import Move, Rates
from mlviz.algorithms.legacy import Formula
from mlviz.algorithms.settings import Choice, Number
from mlviz.scene.words import column, tex

NAMES = {
    "sgd": "SGD",
    "momentum": "Momentum",
    "nesterov": "Nesterov",
    "adagrad": "AdaGrad",
    "rmsprop": "RMSProp",
    "adam": "Adam",
}
OPTIMIZER = Choice("Optimizer", "How a gradient is turned into a step.", options=NAMES)
LEARNING_RATE = Number(
    "Learning rate", "How far a step goes.", slider=(1e-4, 10), log=True, main=True, live=True
)
MOMENTUM = Number(
    "Momentum",
    "How much of the past Momentum, Nesterov and Adam keep at each step.",
    slider=(0, 0.99),
    least=0,
    most=0.9999,
    live=True,
)

SYMBOLS = {
    "sgd": r"\Delta = -\eta\, g",
    "momentum": r"\Delta = \beta\,\Delta_{\text{last}} - \eta\, g",
    "nesterov": r"\Delta = \beta\,\Delta_{\text{last}} - \eta\, g_{\text{ahead}}",
    "adagrad": r"\Delta = -\eta\, g / \sqrt{s},\quad s \leftarrow s + g^2",
    "rmsprop": r"\Delta = -\eta\, g / \sqrt{s},\quad s \leftarrow 0.9\,s + 0.1\,g^2",
    "adam": r"\Delta = -\eta\, \hat{m} / \sqrt{\hat{s}}",
}


def step_formula(move: Move, rates: Rates) -> Formula:
    rate, step = tex(rates.learning_rate), column(move.step.ravel())
    if rates.optimizer in ("momentum", "nesterov"):
        carried = column(np.ravel(move.step - move.push))
        gradient = column(-move.push.ravel() / rates.learning_rate)
        numbers = rf"= {carried} - {rate}{gradient} = {step}"
    else:
        numbers = rf"= -{rate}{column(-move.step.ravel() / rates.learning_rate)} = {step}"
    return Formula(SYMBOLS[rates.optimizer], numbers)
