import numpy as np


def linear_regression(X, y, learning_rate=0.05, max_iter=1000):
    # Start with every weight at zero
    n = len(y)
    X = np.column_stack([np.ones(n), X])
    w = np.zeros(X.shape[1])
    yield "initialise"

    for _ in range(max_iter):
        # Compute the gradient of the loss
        y_hat = X @ w
        error = y_hat - y
        g = X.T @ error / n
        yield "gradient"

        if abs(g).max() < 1e-4:
            return "converged"

        # Step against the gradient
        w = w - learning_rate * g
        yield "update"
    return "step_limit"
