"""Times `mlviz.train`, which records every step but a classification tree's, with no window."""

import statistics
import warnings
from dataclasses import replace
from functools import partial
from time import perf_counter

import numpy as np
from sklearn import cluster, ensemble, manifold, mixture, neighbors, neural_network, svm, tree
from sklearn.datasets import load_digits, make_moons
from threadpoolctl import threadpool_limits

import mlviz
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.data.corpus import Corpus
from mlviz.data.matrix import Matrix
from mlviz.data.points import Points
from mlviz.data.ratings import Ratings
from mlviz.data.shapes import Shape
from mlviz.training.result import Result
from mlviz.training.run import END, Run
from mlviz.training.spec import checked_spec

NETWORK = {"hidden_layer_sizes": (4, 2), "activation": "tanh", "batch_size": 10, "max_iter": 100}
NO_EARLY_STOP = {"n_iter_no_change": 1000}
# Both sides get the same settings: algorithm, points, aim, settings, scikit-learn's class.
PAIRS = (
    ("svm", 2000, 2.5, {}, svm.SVC),
    ("svm", 20_000, 1.2, {}, svm.SVC),
    ("neural-network", 250, 0.6, NETWORK | NO_EARLY_STOP, neural_network.MLPClassifier),
    ("random-forest", 2000, 4, {"n_estimators": 100}, ensemble.RandomForestClassifier),
    ("adaboost", 2000, 4, {"n_estimators": 100}, ensemble.AdaBoostClassifier),
    (
        "gradient-boosting",
        2000,
        4,
        {"n_estimators": 100, "max_depth": 3},
        ensemble.GradientBoostingClassifier,
    ),
    ("k-means", 2000, 4, {"n_clusters": 8}, partial(cluster.KMeans, tol=0)),
    ("gaussian-mixture", 2000, 4, {"n_components": 3, "tol": 1e-3}, mixture.GaussianMixture),
    ("dbscan", 2000, 4, {"eps": 0.15, "min_samples": 5}, cluster.DBSCAN),
    ("t-sne", 500, 4, {"perplexity": 30, "max_iter": 1000}, manifold.TSNE),
)


def seconds(*jobs) -> list[float]:
    """Each job's median over 3 to 25 runs. They take turns, as a machine's speed drifts."""
    times: list[list[float]] = [[] for _ in jobs]
    for seed in range(25):
        for job, taken in zip(jobs, times, strict=True):
            start = perf_counter()
            job(seed)
            taken.append(perf_counter() - start)
        if seed >= 2 and sum(map(sum, times)) > 4:
            break
    return [statistics.median(taken) for taken in times]


def census(rows: int = 32_000):
    """Six features, mostly whole numbers with many repeats, and a noisy outcome."""
    rng = np.random.default_rng(0)
    age, schooling = rng.integers(17, 40, (2, rows)).sum(axis=0) - 17, rng.binomial(16, 0.63, rows)
    weight = rng.lognormal(12, 0.6, rows).round()
    gain = (rng.random(rows) < 0.08) * rng.integers(1, 120, rows) * 150
    loss = (rng.random(rows) < 0.05) * rng.integers(1, 90, rows) * 40
    hours = np.where(rng.random(rows) < 0.47, 40, rng.normal(41, 16, rows).clip(1, 99).round())
    log_odds = 0.06 * age + 0.45 * schooling + gain / 3000 + loss / 1400 + 0.04 * hours - 10.2
    y = log_odds > rng.logistic(size=rows)
    return np.c_[age, weight, schooling, gain, loss, hours], y.astype(int)


def compare(name: str, points: int, aim: float, settings: dict, estimator, table=None) -> None:
    X, y = table or make_moons(points, noise=0.2, random_state=0)
    seeded = "random_state" in estimator().get_params()
    ours, theirs = seconds(
        lambda seed: mlviz.train(name, X, y, seed=seed, **settings),
        lambda seed: estimator(**settings | ({"random_state": seed} if seeded else {})).fit(X, y),
    )
    times = f"{1000 * ours:7.1f} ms against {1000 * theirs:7.1f} ms"
    print(f"  {name:22} {points:6,} points {times}  {ours / theirs:5.2f} (aim: {aim})")


def fits() -> None:
    print("mlviz.train against scikit-learn's fit, on one thread")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for pair in PAIRS:
            compare(*pair)
        for table, aim in ((census(), 10), (load_digits(return_X_y=True), 5)):
            compare("decision-tree", len(table[1]), aim, {}, tree.DecisionTreeClassifier, table)


def tables() -> None:
    print("A census-like table, as the window runs it, against scikit-learn")
    with threadpool_limits(1):
        X, y = census()
        run = Run(checked_spec(ALGORITHMS["decision-tree"], Points.of(X, y), {}))
        ours, theirs = (
            timed(lambda: run.reach(END)),
            timed(partial(tree.DecisionTreeClassifier().fit, X, y)),
        )
        print(f"  a full tree, {run.last:,} steps kept {ours:6.2f} s  {ours / theirs:5.1f} times")
        X, y = census(200_000)
        for standardize in (False, True):
            spec = checked_spec(ALGORITHMS["knn"], Points.of(X, y), {}, 0, standardize)
            run, scaled = Run(spec), spec.prepared().X
            answer = timed(partial(run.reach, END))
            scores = timed(partial(spec.algorithm.score_ahead, run.moment(END), lambda: False))
            theirs = timed(partial(neighbors.KNeighborsClassifier().fit(scaled, y).predict, scaled))
            print(
                f"  kNN, 200,000 rows{', standardized' * standardize}: the query {answer:.2f} s, "
                f"every row {scores:.1f} s, {scores / theirs:.1f} times"
            )


def timed(job) -> float:
    start = perf_counter()
    job()
    return perf_counter() - start


def enlarged(data, times: int):
    """An example's data with that many times the rows."""
    if isinstance(data, Shape):
        return replace(data, size=data.size * times).points()
    if isinstance(data, Corpus):
        return replace(data, texts=data.texts * times, y=np.tile(data.y, times))
    if isinstance(data, Matrix):
        return replace(
            data, values=np.random.default_rng(0).normal(size=(times * len(data), len(data)))
        )
    if isinstance(data, Ratings):
        users = np.add.outer(np.arange(times) * len(data.users), data.user).ravel()
        repeated = {name: np.tile(getattr(data, name), times) for name in ("item", "value")}
        everyone = tuple(range(times * len(data.users)))
        return replace(data, users=everyone, user=users, ids=np.arange(len(users)), **repeated)
    return data


def example(algorithm, times: int):
    return checked_spec(
        algorithm, enlarged(algorithm.example.data, times), algorithm.example.settings
    )


def growth() -> None:
    print("Each example to its end, at its usual size and at ten times that")
    with threadpool_limits(1):
        for name, algorithm in ALGORITHMS.items():
            specs = [example(algorithm, times) for times in (1, 10)]
            usual, tenfold = seconds(*(lambda _, spec=spec: Result(spec, None) for spec in specs))
            print(f"  {name:22} {usual:7.4f} s {tenfold:7.4f} s  {tenfold / usual:5.1f} times")
