import numpy as np


def means(X, labels, k):
    # X is n x d. Each label is 0 to k -
    # 1. Return each cluster's mean, as k
    # x d.
    return X[:k]


# This calls your function.
def fit(X, k=3):
    rows = np.random.permutation(len(X))
    centroids = X[rows[:k]]
    for _ in range(8):
        offsets = X[:, None] - centroids
        labels = (offsets**2).sum(axis=2).argmin(axis=1)
        centroids = np.array(means(X, labels, k))
    return centroids, labels
