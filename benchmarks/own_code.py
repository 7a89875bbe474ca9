"""The user's own code: how soon a saved file is on screen, and what recording it costs."""

import statistics
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from measure import PaintClock, output_of, run_for, run_until

from mlviz.data.shapes import Shape
from mlviz.training.run import END, Run
from mlviz.training.spec import checked_spec
from mlviz.usercode.lines import lines_of
from mlviz.usercode.lookup import algorithm_named
from mlviz.views.application import running

KMEANS = """
import numpy as np

def kmeans(X, k=3, rounds=50):
    centroids = X[np.random.permutation(len(X))[:k]]
    for _ in range(rounds):
        labels = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        centroids = np.array([X[labels == j].mean(axis=0) for j in range(k)])
    return centroids, labels

if __name__ == "__main__":
    import matplotlib
    matplotlib.use("Agg")
    import matplotlib.pyplot as plt
    X = np.random.randn(200, 2)
    centroids, labels = kmeans(X)
    plt.scatter(*X.T, c=labels)
    plt.scatter(*centroids.T)
    plt.gcf().canvas.draw()
"""
PERCEPTRON = """
import numpy as np

def perceptron(X, y, epochs=50):
    w, b = np.zeros(X.shape[1]), 0.0
    for epoch in range(epochs):
        for x, t in zip(X, y):
            if t * (w @ x + b) <= 0:
                w += t * x
                b += t
    return w, b
"""


def seconds(job) -> float:
    start = perf_counter()
    job()
    return perf_counter() - start


def save_to_paint(file: Path) -> float:
    """At the end of the run, so that all of it is run again."""
    with running(algorithm_named(file), Shape("blobs", 200).points()) as window:
        window.show()
        window.player.seek(END)
        run_until(lambda: window.player.frame and window.player.settled)
        clock, times = PaintClock(window.canvas.viewport(), lambda: window.player.frame), []
        for n in range(7):
            source = KMEANS.replace("[:k]", f"[{n + 1} : k + {n + 1}]")
            run_for(0.6)
            start = perf_counter()
            file.write_text(source)
            run_until(lambda source=source: has_finished(clock.shown, source))
            times.append(perf_counter() - start)
        return statistics.median(times)


def has_finished(frame, source: str) -> bool:
    return frame and frame.request.specs[0].algorithm.program.source == source and frame.ending


def recorded(spec) -> Run:
    run = Run(spec)
    run.reach(END)
    return run


def recording(file: Path, shape: Shape, aim: int, **settings) -> Run:
    points, defined = shape.points(), {"__name__": "plain"}
    spec = checked_spec(algorithm_named(file), points, settings, 0, False, 0)
    exec(file.read_text(), defined)
    data = (points.features, 2 * points.y - 1)[: 1 + spec.algorithm.has_test_set]
    entry, run = defined[file.stem], recorded(spec)
    pairs = [
        (seconds(lambda: recorded(spec)), seconds(lambda: entry(*data, **settings)))
        for _ in range(3 if settings else 9)
    ]
    ours, plain = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"  recording {file.stem:10} {shape.size:6,} points {run.last:5,} steps "
        f"{1000 * ours:7.1f} ms  plain {1000 * plain:7.1f} ms  "
        f"{ours / plain:4.1f} times (aim {aim})"
    )
    return run


def own_code() -> None:
    print("The user's own code")
    with tempfile.TemporaryDirectory() as folder:
        kmeans, perceptron = Path(folder, "kmeans.py"), Path(folder, "perceptron.py")
        kmeans.write_text(KMEANS)
        perceptron.write_text(PERCEPTRON)
        for size in (200, 2000, 20_000):
            recording(kmeans, Shape("blobs", size), 3)
        recording(perceptron, Shape("moons", 200), 10)
        run = recording(perceptron, Shape("moons", 1000), 10, epochs=1000)
        into = seconds(lambda: lines_of(run.moment(1000).state, lambda: False))
        print(f"  those steps take {run.timeline.size / 2**20:.1f} MB; into the last: {into:.2f} s")
        fresh = (seconds(lambda: output_of(sys.executable, kmeans)) for _ in range(7))
        plain, ours = statistics.median(fresh), save_to_paint(kmeans)
        print(
            f"  from saving to the picture {1000 * ours:.0f} ms  python with matplotlib "
            f"{1000 * plain:.0f} ms  {ours / plain:.2f} times (aim 0.3)"
        )
