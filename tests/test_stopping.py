"""Signals, full disks and slow jobs: the old file stays, and nothing is left lying about."""

import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QObject, QThread

from mlviz.atomic import replacing, write_text
from mlviz.cli import main
from mlviz.lessons.decode import read_lesson
from mlviz.signals import STOPPING
from mlviz.views.workers import Worker

WINDOWS = sys.platform == "win32"
LIMITED = pytest.mark.skipif(WINDOWS, reason="Windows cannot limit the size of a process's files")
SENT = pytest.mark.skipif(WINDOWS, reason="On Windows, sending a signal kills the process outright")
SIGNALS = pytest.mark.parametrize("number", [pytest.param(each, marks=SENT) for each in STOPPING])
# A test run in the background inherits ignored signals.
START = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
from mlviz.cli import main
"""
COMMAND = [sys.executable, "-c", START + "raise SystemExit(main())"]
EXPORT = ["export", "k-means", "--data", "blobs", "-o"]


def python(code, home):
    folders = {f"XDG_{kind}_HOME": str(home) for kind in ("CACHE", "CONFIG", "DATA")}
    command = [sys.executable, "-c", START + code]
    return subprocess.run(
        command, env=os.environ | folders, capture_output=True, text=True, timeout=120
    )


def with_room_for(size):
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("suffix", ["mp4", "gif", "png", "svg"])
@LIMITED
def test_an_export_that_just_fails_to_fit_keeps_the_old_file(tmp_path, suffix):
    command = [*COMMAND, *EXPORT, path := tmp_path / f"a.{suffix}", "--step", "2"]
    subprocess.run(command, check=True, capture_output=True)
    good = path.read_bytes()
    for room in (len(good) - 10, 1000):
        done = subprocess.run(command, capture_output=True, preexec_fn=with_room_for(room))
        assert (done.returncode, path.read_bytes() == good) == (2, True)
        assert done.stderr.splitlines()[-1].startswith(b"mlviz: Cannot write a.")
        assert list(tmp_path.iterdir()) == [path]


@LIMITED
def test_a_table_that_does_not_fit_keeps_the_old_file(tmp_path):
    write_text(path := tmp_path / "a.csv", "old")
    code = (
        "import sys, pathlib, mlviz.atomic as a; a.write_text(pathlib.Path(sys.argv[1]), 'n' * 11)"
    )
    command = [sys.executable, "-B", "-c", code, path]
    done = subprocess.run(command, capture_output=True, preexec_fn=with_room_for(10))
    assert b"Cannot write a.csv" in done.stderr
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@SIGNALS
def test_a_signal_ends_an_export_quietly(tmp_path, number):
    write_text(path := tmp_path / "a.mp4", "old")
    with subprocess.Popen([*COMMAND, *EXPORT, path], stderr=subprocess.PIPE) as export:
        assert b"done" in export.stderr.readline()
        export.send_signal(number)
        assert b"Traceback" not in export.stderr.read()
    assert export.returncode == -number
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize("arguments", [[], ["list"], ["run", "svm", "--data", "iris"]])
def test_ctrl_c_is_quiet_from_the_first_slow_import(tmp_path, arguments):
    interrupt = "event == 'import' and about[0] == 'numpy' and signal.raise_signal(signal.SIGINT)"
    done = python(
        f"sys.addaudithook(lambda event, about: {interrupt}); main({arguments})", tmp_path
    )
    assert (done.returncode, done.stderr) == (3 if WINDOWS else -signal.SIGINT, "")


def test_a_command_puts_the_handlers_back():
    before = signal.getsignal(signal.SIGINT)
    assert (main(["list"]), signal.getsignal(signal.SIGINT)) == (0, before)


BUSY_WINDOW = """
import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
def forever():
    os.kill(os.getpid(), {number})
    while True:
        np.ones((300, 300)) @ np.ones((300, 300))
def work():
    (window,) = (w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
    window.workspace.edit("Place", window.workspace.setup.points.added(np.full((7, 2), 0.5), 0))
    window.background.submit(forever, print)
app = QApplication([])
QTimer.singleShot(0, work)
main([])
"""


@SIGNALS
def test_a_signal_closes_a_busy_window_and_its_work_is_in_the_autosave(tmp_path, number):
    done = python(BUSY_WINDOW.format(number=int(number)), tmp_path)
    assert (done.returncode, "Traceback" in done.stderr) == (-number, False)
    (autosave,) = (tmp_path / "mlviz" / "autosave").glob("*.mlviz")
    assert np.all(read_lesson(autosave).state.setup.points.X == 0.5, axis=1).sum() == 7


def test_a_stopped_worker_is_not_waited_for_and_replaces_no_file(qtbot, tmp_path):
    write_text(path := tmp_path / "a.csv", "old")
    begun, go_on, threads, heard = threading.Event(), threading.Event(), [], []

    def slow():
        threads.append(QThread.currentThread())
        try:
            with replacing(path) as draft:
                begun.set()
                go_on.wait()
                draft.write_text("new")
        finally:
            write_text(path, "newer")

    worker = Worker(owner := QObject())
    worker.submit(slow, heard.append)
    worker.submit(lambda: heard.append("next"), heard.append)
    begun.wait()
    worker.stop()
    assert list(tmp_path.iterdir()) == [path]
    go_on.set()
    assert threads[0].wait(60_000)
    qtbot.wait(1)
    assert (path.read_text(), list(tmp_path.iterdir()), heard) == ("old", [path], [])
    owner.deleteLater()
