import numpy as np


def best_split(x, y):
    # x is one feature, and y the classes.
    # Try the midpoints between the values
    # of x. Return the threshold whose two
    # sides have the least Gini impurity,
    # weighted by size.
    return x.min()


def gini(y):
    return 1 - ((np.bincount(y) / len(y)) ** 2).sum()


# This calls your function.
class Model:
    def __init__(self, max_depth=3):
        self.max_depth = max_depth

    def fit(self, X, y):
        self.tree = self.grow(X, y, self.max_depth)

    def grow(self, X, y, depth):
        splits = []
        for j, x in enumerate(X.T):
            if np.ptp(x) and x.min() <= (t := best_split(x, y)) < x.max():
                parts = y[x <= t], y[x > t]
                cost = sum(len(p) * gini(p) for p in parts)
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
