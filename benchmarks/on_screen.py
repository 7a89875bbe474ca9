"""The benchmarks that need the real window."""

import statistics
import sys
import tempfile
from dataclasses import asdict
from functools import cache
from pathlib import Path
from time import perf_counter

import numpy as np
from measure import PaintClock, StallClock, output_of, printed_by, run_for, run_until
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from sklearn.datasets import make_moons

from mlviz.algorithms.registry import ALGORITHMS, USUAL_CLASSIFIER, find
from mlviz.data.points import Points
from mlviz.training.run import END
from mlviz.views.application import running

HERE = Path(__file__).parent
ORANGE = HERE.parent / ".venv-orange" / "bin" / "python"
REPEATS = {200: 9, 2000: 9, 20_000: 3}
TURNS = 3  # that mlviz and Orange each take, as a machine's speed drifts
CROWDS = {
    "logistic-regression": {"solver": "batch", "learning_rate": 0.05},
    "neural-network": {},
    "k-means": {},
}


def moons(points: int, seed: int) -> Points:
    return Points.of(*make_moons(points, noise=0.2, random_state=seed))


def settle(window) -> None:
    run_until(lambda: window.player.frame and window.player.answered)


def edit_to_paint(name: str, points: int) -> float:
    """The median, in milliseconds, on the data that Orange is given."""
    with running(find(name), moons(100, 99)) as window:
        window.show()
        window.workspace.set_values(asdict(window.workspace.setup.algorithm.params()))
        window.player.seek(END)
        run_until(lambda: window.player.frame and window.player.settled)
        clock, times = PaintClock(window.canvas.viewport(), lambda: window.player.frame), []
        for seed in range(REPEATS[points]):
            data = moons(points, seed)
            run_for(0.6)
            start = perf_counter()
            window.workspace.edit("Replace", data)
            run_until(lambda data=data: converged_on(clock.shown, data))
            times.append(1000 * (perf_counter() - start))
        return statistics.median(times)


def converged_on(frame, data: Points) -> bool:
    return frame and frame.request.specs[0].data is data and frame.ending == "converged"


def edits() -> None:
    print("Edit to converged boundary painted (aim: 20 times as fast as Orange; 10 at 20,000)")
    for name, theirs in (("logistic-regression", "logistic"), ("svm", "svm")):
        for points, repeats in REPEATS.items():
            ours, oranges = [], []
            for _ in range(TURNS if ORANGE.exists() else 1):
                ours.append(edit_to_paint(name, points))
                if ORANGE.exists():
                    script = HERE / "orange_latency.py"
                    oranges.append(printed_by(ORANGE, script, theirs, points, repeats))
            taken, beside = statistics.median(ours), "run `make orange` to compare"
            if oranges:
                orange = statistics.median(oranges)
                beside = f"Orange {orange:6.0f} ms  {orange / taken:4.1f} times"
            print(f"  {name:22} {points:6,} points {taken:6.1f} ms  {beside}")


@cache
def bare_rate() -> float:
    return printed_by(sys.executable, HERE / "bare_window.py")


def frame_rate(window, widget=None) -> float:
    """At 60 steps a second, counting only paints of a new step. A short run is played again."""
    player = window.player

    def again(playing: bool) -> None:
        if not playing:
            player.play()

    settle(window)
    run_for(0.7)
    player.speed = 60
    player.playing_changed.connect(again, Qt.ConnectionType.QueuedConnection)
    player.play()
    run_for(0.5)
    clock = PaintClock(widget or window.transport.timeline, lambda: player.frame)
    run_for(2)
    player.playing_changed.disconnect(again)
    return clock.rate()


def frames() -> None:
    print(f"Frames a second while playing, of a bare window's {bare_rate():.1f} (aim: 0.9)")
    with running(find(USUAL_CLASSIFIER)) as window:
        window.show()
        for name, algorithm in ALGORITHMS.items():
            window.workspace.choose(algorithm)
            rate = frame_rate(window)
            print(f"  {name:22} {rate:5.1f}  {rate / bare_rate():.2f}")
    print("The same at 100,000 points (aim: 0.5)")
    for name, settings in CROWDS.items():
        with running(find(name), moons(100_000, 0)) as window:
            window.show()
            window.workspace.set_values(settings)
            rate = frame_rate(window)
            print(f"  {name:22} {rate:5.1f}  {rate / bare_rate():.2f}")


def stalls() -> None:
    print("Longest stall of the GUI thread, in the bare window's frames (aim: 4)")
    found: dict[str, list[tuple[float, str]]] = {}

    def watch(doing: str, about: str, act) -> None:
        clock = StallClock()
        act()
        found.setdefault(doing, []).append((clock.stop() * bare_rate(), about))

    with running(find(USUAL_CLASSIFIER)) as window, tempfile.TemporaryDirectory() as folder:
        window.show()
        settle(window)
        run_for(1.5)
        for name, algorithm in ALGORITHMS.items():
            watch("switching", name, lambda a=algorithm: (window.workspace.choose(a), rest(window)))
            watch("training", name, lambda: (window.player.seek(END), rest(window)))
            watch("scrubbing", name, lambda: scrub(window))
        window.workspace.choose(find("logistic-regression"))
        rest(window)
        for rows in (2000, 200_000):
            table = np.column_stack(make_moons(rows, noise=0.2, random_state=0))
            np.savetxt(
                path := Path(folder, "moons.csv"),
                table,
                "%.5g",
                ",",
                header="a,b,class",
                comments="",
            )
            watch("importing", f"{rows:,} rows", lambda path=path: import_table(window, path))
    for doing, results in found.items():
        worst = ", ".join(f"{about} {frames:.1f}" for frames, about in sorted(results)[:-4:-1])
        print(
            f"  {doing:10} median {statistics.median(f for f, _ in results):4.1f}; worst: {worst}"
        )


def rest(window) -> None:
    settle(window)
    run_for(0.3)


def scrub(window) -> None:
    for step in np.linspace(window.player.frame.step, 0, 25).astype(int).tolist():
        window.transport.timeline.scrubbed.emit(step)
        run_for(0.016)
    rest(window)


def import_table(window, path: Path) -> None:
    window.opening.open(path)
    preview = QApplication.activeModalWidget()
    run_until(lambda: not preview.pending)
    run_for(0.1)
    preview.go.click()
    rest(window)


def launch() -> None:
    times: dict[str, list[float]] = {"bare": [], "mlviz": []}
    for _ in range(8):
        for which, taken in times.items():
            start = perf_counter()
            output_of(sys.executable, HERE / "first_picture.py", which)
            taken.append(perf_counter() - start)
    bare, ours = (statistics.median(taken[1:]) for taken in times.values())
    print(
        f"To first picture (aim: 1.5): {ours:.2f} s against {bare:.2f} s, {ours / bare:.2f} times"
    )
