"""Whatever the code does, the steps so far are kept and no process is left."""

import psutil
import pytest
from own_code import STYLES, run_of, saved, spec_of, variables
from support import finished

from mlviz.training.run import END, Run
from mlviz.usercode import processes
from mlviz.usercode.processes import POOL

START = """import ctypes, os, subprocess, sys, time
import numpy as np

def fit(X):
    for n in range(9):
        if n == 3:
            {}
"""
SLEEPER = "[sys.executable, '-c', 'import time; time.sleep(60)']"


def is_gone(process):
    psutil.wait_procs([process], timeout=5)
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def stuck(folder, statement):
    """The run, once it has got as far as it can, and its process."""
    run = Run(spec_of(saved(folder, START.format(statement))))
    run.reach(3)
    return run, next(child for child in POOL.children if child.job is run._program._job)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("input('k? ')", "input() has no keyboard here"),
        ("sys.exit(1)", "Your code called exit on line 7"),
        ("os._exit(4)", "Python crashed or quit, with code 4"),
        ("os.abort()", "Python crashed or quit on line 7"),
        ("(lambda f: f(f))(lambda f: f(f))", "RecursionError on line 7"),
    ],
)
def test_an_early_end_keeps_the_steps_so_far(statement, words, tmp_path):
    run = run_of(tmp_path, START.format(statement))
    assert run.ending == "error"
    assert words in run.message
    assert [variables(run, step)["n"] for step in (1, 2, 3)] == [0, 1, 2]
    assert run_of(tmp_path, STYLES["pca"]["source"]).ending == "converged"


@pytest.mark.parametrize(
    "statement",
    [
        "while True: pass",
        "while True: print('x' * 10_000)",
        "time.sleep(60)",
        "np.convolve(np.ones(3_000_000), np.ones(3_000_000))",
        "sum(range(10**12))",
    ],
)
def test_stop_ends_the_process(statement, tmp_path):
    run, child = stuck(tmp_path, statement)
    child.job.stop()
    run.reach(END)
    assert (run.ending, run.last) == ("step_limit", 4)
    assert "as you asked" in run.message
    assert len(run.moment(4).state.step.output) < 5000
    assert is_gone(child.process)


def test_the_time_limit_names_the_line(tmp_path):
    run = run_of(tmp_path, START.format("time.sleep(60)"), time_limit=1)
    assert run.message.startswith("Stopped on line 7 at the time limit of 1 s")


def test_memory_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "MOST_MEMORY", 400 * 2**20)
    run = run_of(tmp_path, START.format("_ = np.ones(60_000_000); time.sleep(60)"))
    assert run.ending == "error"
    assert "of memory" in run.message


def test_what_the_code_starts_is_ended_too(tmp_path):
    source = START.format("time.sleep(60)").replace(
        "    for n", f"    pid = subprocess.Popen({SLEEPER}).pid\n    for n"
    )
    run = Run(spec_of(saved(tmp_path, source)))
    run.reach(3)
    started = psutil.Process(variables(run, 0)["pid"])
    run._program._job.stop()
    run.reach(END)
    assert is_gone(started)


def test_a_run_that_is_dropped_ends_its_process(tmp_path):
    run, child = stuck(tmp_path, "while True: pass")
    del run
    assert is_gone(child.process)


def test_only_plain_data_comes_back(tmp_path):
    mark = tmp_path / "unpickled"
    source = (
        "import os\nclass Trap:\n    def __reduce__(self):\n"
        f"        return os.mkdir, ({str(mark)!r},)\n"
        "def fit(X):\n    for n in range(2):\n        trap = Trap()\n    return trap\n"
    )
    run = run_of(tmp_path, source)
    assert variables(run, run.last)["return value"] == {}
    assert not mark.exists()


def test_a_thousand_epochs_over_rows_stay_small(tmp_path):
    source = STYLES["perceptron_lists"]["source"]
    run = finished(spec_of(saved(tmp_path, source), n_epoch=1000))
    assert run.last == 1001
    assert run.timeline.size < run.timeline.budget / 50
