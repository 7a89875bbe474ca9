import numpy as np


def cross_entropy_gradient(X, y, w):
    # X is n x d, y is 0 or 1, w has d
    # numbers. The model is p =
    # sigmoid(x.w). Return the gradient of
    # the mean cross-entropy.
    return np.zeros(len(w))


# This calls your function.
def fit(X, y, rate=0.5, epochs=40):
    # Logistic regression, by gradient descent
    X = np.column_stack([np.ones(len(X)), X])
    w = np.zeros(X.shape[1])
    for _ in range(epochs):
        gradient = cross_entropy_gradient(X, y, w)
        w = w - rate * np.array(gradient)
    return w
