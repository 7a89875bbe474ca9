"""Scores and errors of some predictions, as scikit-learn defines them."""

import numpy as np

from mlviz.arrays import Floats


def accuracy(y: Floats, y_hat: Floats) -> float:
    return float(np.mean(y_hat == y))


def error_rate(y: Floats, y_hat: Floats) -> float:
    return float(np.mean(y_hat != y))


def balanced_accuracy(y: Floats, y_hat: Floats) -> float:
    recalls = [np.mean(y_hat[y == c] == c) for c in np.unique(y)]
    return float(np.mean(recalls))


def macro_f1(y: Floats, y_hat: Floats) -> float:
    classes = np.union1d(y, y_hat)[:, None]
    true, predicted = y == classes, y_hat == classes
    hits = (true & predicted).sum(axis=1)
    f1 = 2 * hits / (true.sum(axis=1) + predicted.sum(axis=1))
    return float(f1.mean())


def mean_squared_error(y: Floats, y_hat: Floats) -> float:
    return float(np.mean((y - y_hat) ** 2))


def mean_absolute_error(y: Floats, y_hat: Floats) -> float:
    return float(np.mean(np.abs(y - y_hat)))


def r2(y: Floats, y_hat: Floats) -> float:
    mse = mean_squared_error(y, y_hat)
    if not y.var():
        return float(mse == 0)
    return 1 - mse / float(y.var())
