import numpy as np


def assign(X, centroids):
    # X is n x d, and centroids is k x d.
    # Return each row's nearest centroid,
    # as n whole numbers from 0.
    return np.zeros(len(X), dtype=int)


# This calls your function.
def fit(X, k=3):
    rows = np.random.permutation(len(X))
    centroids = X[rows[:k]]
    for _ in range(8):
        labels = np.array(assign(X, centroids))
        for j in np.unique(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels
