import numpy as np


def vote(X, y, query, k):
    # X is n x d, y has the classes, and
    # query has d numbers. Return the
    # commonest class among the k rows
    # that are nearest to it.
    return np.min(y)


# This calls your function.
class Model:
    def __init__(self, k=5):
        self.k = k

    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, X):
        return [vote(self.X, self.y, x, self.k) for x in X]
