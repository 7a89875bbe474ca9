import numpy as np


def squared_error_gradient(X, y, w):
    # X is n x d, y has n numbers, w has
    # d. The loss is the mean of (x.w -
    # y)^2 / 2. Return its gradient, as d
    # numbers.
    return np.zeros(len(w))


# This calls your function.
def fit(X, y, rate=0.1, epochs=200):
    X = np.column_stack([np.ones(len(X)), X])
    w = np.zeros(X.shape[1])
    for _ in range(epochs):
        gradient = squared_error_gradient(X, y, w)
        w = w - rate * np.array(gradient)
        mse = np.mean((X @ w - y) ** 2)
    return w, mse
