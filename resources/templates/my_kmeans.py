import numpy as np


def kmeans(X, n_clusters=3, max_iter=300):
    # Take the centroids from the points
    rows = np.random.permutation(len(X))
    centroids = X[rows[:n_clusters]]
    yield "initialise"

    labels = None
    for _ in range(max_iter):
        # Assign each point to its nearest centroid
        old_labels = labels
        distances = squared_distances(X, centroids)
        labels = distances.argmin(axis=1)
        yield "assign"

        if np.array_equal(labels, old_labels):
            return "converged"

        # Move each centroid to the mean of its points
        for k in np.unique(labels):
            centroids[k] = X[labels == k].mean(axis=0)
        yield "update"
    return "step_limit"


def squared_distances(X, centroids):
    offsets = X[:, None] - centroids
    return (offsets**2).sum(axis=2)
