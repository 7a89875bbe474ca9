import numpy as np


def fit(X, y, rate=0.5, epochs=30):
    # X has a row for each point.
    # y is 0 or 1.
    w = np.zeros(X.shape[1])
    b = 0.0
    # Step against the gradient
    for _ in range(epochs):
        p = 1 / (1 + np.exp(-(X @ w + b)))
        error = p - y
        w -= rate * X.T @ error / len(y)
        b -= rate * error.mean()
    return w, b
