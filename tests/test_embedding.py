"""`mlviz.show` as a part of another program."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import mlviz

HOST = """
import gc, signal, sys, mlviz
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QAction, QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QMainWindow

app = QApplication(["host", "-style", "Windows"])
app.setFont(QFont("Serif", 20))
app.setPalette(QPalette(QColor("#402020")))
label = QLabel("host")
label.setVisible({visible})

def looks():
    own = app.style().name(), app.styleSheet(), app.font(), app.palette(), app.applicationName()
    return *own, app.windowIcon().isNull(), label.grab().toImage(), QSettings().fileName()

def process():
    return gc.isenabled(), sys.excepthook, sys.getswitchinterval(), signal.getsignal(signal.SIGINT)

def use_and_close():
    (window,) = (w for w in app.topLevelWidgets() if isinstance(w, QMainWindow))
    for name in ("dark", "light"):
        window.commands.themes[name].trigger()
        print(window.menuBar().grab().toImage().pixelColor(1, 1).name(), looks() == before)
    window.close()

def show_twice():
    for _ in range(2):
        QTimer.singleShot(0, use_and_close)
        mlviz.show([[0, 0], [1, 1], [2, 0]])
        print((looks(), process(), app.topLevelWidgets()) == (before, settings, [label]))
    QTimer.singleShot(50, lambda: app.exit(7))

before, settings = looks(), process()
{start}
sys.exit(app.exec())
"""


@pytest.mark.parametrize(
    ("start", "visible"),
    [("QTimer.singleShot(0, show_twice)", False), ("show_twice()", True)],
    ids=["in the host's event loop", "before it"],
)
def test_show_returns_when_its_window_closes_and_leaves_the_host_alone(tmp_path, start, visible):
    folders = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CACHE", "CONFIG", "DATA")}
    command = [sys.executable, "-c", HOST.format(start=start, visible=visible)]
    done = subprocess.run(
        command, env=os.environ | folders, capture_output=True, text=True, timeout=120
    )
    assert done.stdout == "#1b1e28 True\n#ffffff True\nTrue\n" * 2, done.stderr
    assert done.returncode == 7


def test_show_on_another_thread_raises():
    with ThreadPoolExecutor() as pool, pytest.raises(RuntimeError, match="main thread"):
        pool.submit(mlviz.show).result()
