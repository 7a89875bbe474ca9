import numpy as np


def em(X, n_components=3, tol=1e-4, max_iter=100):
    # Take the means from the points
    K, (n, d) = n_components, X.shape
    pi = np.full(K, 1 / K)
    mu = X[np.random.permutation(n)[:K]]
    S = np.cov(X.T, bias=True) + 1e-6 * np.eye(d)
    Sigma = np.array([S / K] * K)
    joint = weighted_densities(X, pi, mu, Sigma)
    log_likelihood = np.log(joint.sum(axis=0)).mean()
    yield "initialise"

    for _ in range(max_iter):
        # E step: the responsibilities, by Bayes' rule
        gamma = joint / joint.sum(axis=0)
        yield "expectation"

        # M step: weighted maximum likelihood
        N = gamma.sum(axis=1)
        pi = N / N.sum()
        mu = gamma @ X / N[:, None]
        for k in range(K):
            dx = (X - mu[k]).T
            S = (gamma[k] * dx) @ dx.T / N[k]
            Sigma[k] = S + 1e-6 * np.eye(d)
        joint = weighted_densities(X, pi, mu, Sigma)
        before = log_likelihood
        log_likelihood = np.log(joint.sum(axis=0)).mean()
        yield "maximisation"

        if abs(log_likelihood - before) < tol:
            return "converged"
    return "step_limit"


def weighted_densities(X, pi, mu, Sigma):
    rows = []
    for k in range(len(pi)):
        dx = X - mu[k]
        d2 = (dx @ np.linalg.inv(Sigma[k]) * dx).sum(axis=1)
        volume = np.linalg.det(2 * np.pi * Sigma[k]) ** 0.5
        rows.append(pi[k] * np.exp(-d2 / 2) / volume)
    return np.array(rows)
