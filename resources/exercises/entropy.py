import numpy as np


def entropy(y):
    # y has the classes of some rows, as
    # whole numbers. Return their entropy,
    # in bits.
    return 0.0


# This calls your function.
class Model:
    def __init__(self, max_depth=3):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.tree = self.grow(X, y, self.max_depth)

    def grow(self, X, y, depth):
        splits = []
        for j, x in enumerate(X.T):
            for t in np.unique(x)[:-1]:
                parts = y[x <= t], y[x > t]
                cost = sum(len(p) * entropy(p) for p in parts)
                splits.append((cost, j, t))
        if not (splits and depth and np.ptp(y)):
            return np.bincount(y).argmax()
        _, j, t = min(splits)
        sides = X[:, j] <= t, X[:, j] > t
        below = [self.grow(X[s], y[s], depth - 1) for s in sides]
        return j, t, *below

    def predict(self, X):
        return [self.walk(x, self.tree) for x in X]

    def walk(self, x, node):
        while isinstance(node, tuple):
            j, t, left, right = node
            node = left if x[j] <= t else right
        return node
