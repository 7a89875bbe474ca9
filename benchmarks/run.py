"""Times the real window beside its yardsticks. docs/performance.md gives the method."""

import os
import statistics
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from time import perf_counter

from measure import PaintClock, run_for, run_until
from sklearn.datasets import make_moons

from mlviz.algorithms.registry import find
from mlviz.data.points import Points
from mlviz.training.run import END
from mlviz.views.application import running
from mlviz.views.window import Window

HERE = Path(__file__).parent
ORANGE = HERE.parent / ".venv-orange" / "bin" / "python"
REPEATS = 9
# Settings under which a run is still going after three seconds at 60 steps a second.
PLAYED = {
    "logistic-regression": {"solver": "batch", "learning_rate": 0.05},
    "svm": {},
}


def moons(points: int, seed: int) -> Points:
    return Points.of(*make_moons(points, noise=0.2, random_state=seed))


def printed_by(*command: object) -> float:
    # QtPy has named our binding in the environment, and Orange uses another.
    env = {name: value for name, value in os.environ.items() if name != "QT_API"}
    done = subprocess.run(list(map(str, command)), env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return float(done.stdout.split()[-1])


def prepare(window: Window, settings: dict[str, object]) -> None:
    window.show()
    for name, value in (asdict(window.workspace.algorithm.params()) | settings).items():
        window.workspace.set_value(name, value)
    run_until(lambda: window.player.frame and window.player.settled)


def edit_to_paint(name: str, points: int) -> float:
    """The median, in milliseconds, on the data that Orange is given."""
    with running(find(name), moons(100, 99)) as window:
        prepare(window, {})
        window.player.seek(END)
        clock, times = PaintClock(window.canvas.viewport(), lambda: window.player.frame), []
        for seed in range(REPEATS):
            data = moons(points, seed)
            run_for(0.6)
            start = perf_counter()
            window.workspace.edit("Replace", data)
            run_until(lambda data=data: converged_on(clock.shown, data))
            times.append(1000 * (perf_counter() - start))
        return statistics.median(times)


def converged_on(frame, data: Points) -> bool:
    return frame and frame.request.specs[0].data is data and frame.ending == "converged"


def frame_rate(name: str, points: int) -> float:
    """Counts only paints that show a new step."""
    with running(find(name), moons(points, 0)) as window:
        prepare(window, PLAYED[name])
        window.player.speed = 60
        window.player.play()
        run_for(0.5)
        clock = PaintClock(window.canvas.viewport(), lambda: window.player.frame)
        run_for(3)
        assert window.player.playing
        return clock.rate()


def main() -> None:
    print("Edit to converged boundary painted (aim: 10 times as fast as Orange)")
    for name, theirs in (("logistic-regression", "logistic"), ("svm", "svm")):
        for points in (200, 2000):
            ours, beside = edit_to_paint(name, points), "run `make orange` to compare"
            if ORANGE.exists():
                orange = printed_by(ORANGE, HERE / "orange_latency.py", theirs, points, REPEATS)
                beside = f"Orange {orange:5.0f} ms  {orange / ours:4.1f} times"
            print(f"  {name:20} {points:6,} points {ours:6.1f} ms  {beside}")
    bare = printed_by(sys.executable, HERE / "bare_window.py")
    print(f"Frames a second while playing (aim: 0.9 of a bare window's {bare:.1f})")
    for name in PLAYED:
        rate = frame_rate(name, 10_000)
        print(f"  {name:20} 10,000 points {rate:6.1f}     {rate / bare:.2f}")


if __name__ == "__main__":
    main()
