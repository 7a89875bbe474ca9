"""The optimizers' settings, for every algorithm that uses them."""

from mlviz.algorithms.settings import Choice, Number

NAMES = {
    "sgd": "Gradient descent",
    "momentum": "Momentum",
    "nesterov": "Nesterov",
    "adagrad": "AdaGrad",
    "rmsprop": "RMSProp",
    "adam": "Adam",
}
SHORT_NAMES = NAMES | {"sgd": "GD"}
OPTIMIZER = Choice("Optimizer", "The rule that turns a gradient into a step.", options=NAMES)
LEARNING_RATE = Number(
    "Learning rate  η", "Scales every step.", slider=(1e-4, 10), log=True, main=True, live=True
)
MOMENTUM = Number(
    "Momentum  β",
    "The share of the past that Momentum, Nesterov and Adam keep at each step.",
    slider=(0, 0.99),
    least=0,
    most=0.9999,
    live=True,
)
