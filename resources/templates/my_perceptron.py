import numpy as np


def perceptron(X, y, eta0=1.0, max_iter=20):
    # Start at zero. y is -1 or +1
    w, b = np.zeros(X.shape[1]), 0.0
    yield "start"

    for _ in range(max_iter):
        converged = True
        for i in range(len(y)):
            margin = y[i] * (X[i] @ w + b)
            if margin <= 0:
                # Add the row, signed by its class
                w = w + eta0 * y[i] * X[i]
                b = b + eta0 * y[i]
                converged = False
                yield "update"

        if converged:
            return "converged"
    return "step_limit"
