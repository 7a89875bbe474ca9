"""Memory over long use, and each algorithm on very large data under a cap. Linux only."""

import resource
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter

from fitting import enlarged, example
from measure import output_of, run_for, run_until
from on_screen import moons, settle
from threadpoolctl import threadpool_limits

from mlviz.algorithms.registry import ALGORITHMS, USUAL_CLASSIFIER, find
from mlviz.training.run import END, Run
from mlviz.training.timeline import BUDGET_BYTES
from mlviz.views.application import running

CAP_BYTES = 3 * 2**30  # of address space
LARGEST_ROWS = 200_000
PATIENCE_SECONDS = 4


def megabytes(field: str = "VmRSS") -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def long_run() -> None:
    with running(find("logistic-regression"), moons(2000, 0)) as window:
        window.show()
        window.workspace.set_values(
            {"solver": "mini-batch", "batch_size": 500, "max_iter": 200_000}
        )
        settle(window)
        sizes = [megabytes()]
        for step in (100_000, 200_000, 400_000):
            window.player.seek(step)
            settle(window)
            sizes.append(megabytes("VmHWM"))
    print(
        "  at the start {:.0f}; peak by step 100,000 {:.0f}, 200,000 {:.0f}, 400,000 {:.0f}".format(
            *sizes
        )
    )


def many_changes() -> None:
    with running(find(USUAL_CLASSIFIER)) as window:
        window.show()
        sizes = []
        for n, algorithm in enumerate(islice(cycle(ALGORITHMS.values()), 1000), start=1):
            window.workspace.choose(algorithm)
            window.player.step(3)
            run_until(lambda: window.player.frame and window.player.answered)
            run_for(0.01)
            if n % 250 == 0:
                sizes.append(megabytes())
    print(
        "  after 250, 500, 750 and 1,000 changes of algorithm:", *(f"{size:.0f}" for size in sizes)
    )


def memory() -> None:
    print(f"Memory in MB (the timeline's budget is {BUDGET_BYTES / 2**20:.0f})")
    for part in ("long_run", "many_changes"):
        print(output_of(sys.executable, __file__, part), end="")


def at_its_largest(name: str) -> None:
    """Either it refuses, or it makes headway in bounded memory."""
    algorithm = find(name)
    rows = len(enlarged(algorithm.example.data, 1)) if algorithm.kind != "objective" else 1
    spec = example(algorithm, LARGEST_ROWS // rows)
    resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
    start = perf_counter()
    with threadpool_limits(1):
        run = Run(spec)
        run.reach(END, lambda: perf_counter() - start > PATIENCE_SECONDS)
    outcome = run.message if run.last < 0 else f"{run.ending or 'running'} at step {run.last:,}"
    print(f"  {name:22} {perf_counter() - start:5.1f} s {megabytes('VmHWM'):5.0f} MB  {outcome}")


def limits() -> None:
    print(f"Each example with {LARGEST_ROWS:,} rows, under a cap of {CAP_BYTES / 2**30:.0f} GB")
    for name in ALGORITHMS:
        done = subprocess.run(
            [sys.executable, __file__, "at_its_largest", name], capture_output=True, text=True
        )
        print(
            done.stdout.rstrip() or f"  {name:22} FAILED: {done.stderr.strip().splitlines()[-1:]}"
        )


if __name__ == "__main__":
    {"long_run": long_run, "many_changes": many_changes, "at_its_largest": at_its_largest}[
        sys.argv[1]
    ](*sys.argv[2:])
