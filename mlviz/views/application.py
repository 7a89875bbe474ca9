"""Starts Qt, and sets the process up for a window that trains in the background."""

import gc
import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.data.kinds import Data
from mlviz.training.engine import apology
from mlviz.views import theme
from mlviz.views.appearance import preferred_look
from mlviz.views.collector import collecting
from mlviz.views.folders import Location, folder
from mlviz.views.imports import plain_imports
from mlviz.views.window import Window

log = logging.getLogger("mlviz")


def open_window(algorithm: AnyAlgorithm, data: Data | None, file: Path | None = None) -> None:
    with running(algorithm, data) as window:
        window.show()
        if file is not None:
            window.opening.open(file)
        QApplication.exec()


def start_qt() -> QApplication:
    app = QApplication.instance() or QApplication(["mlviz"])
    assert isinstance(app, QApplication)
    return app


@contextmanager
def running(algorithm: AnyAlgorithm, data: Data | None = None) -> Iterator[Window]:
    """A window, with the process tuned for it. All is put back after, for callers of `show`."""
    app = start_qt()
    with ExitStack() as undo:
        undo.enter_context(plain_imports())
        # Many BLAS threads, or long turns for the worker, would starve the GUI thread.
        undo.enter_context(threadpool_limits(1))
        undo.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(0.0002)
        undo.callback(gc.enable)
        gc.disable()  # see collector.py
        undo.enter_context(_logging_to_file())
        with theme.applying(app, preferred_look()):
            window = Window(algorithm, data)
        undo.callback(window.deleteLater)
        undo.callback(window.shut_down)
        undo.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = partial(_report, window)
        undo.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, lambda *_: window.shut_down())
        undo.enter_context(collecting(lambda: window.player.settled and not window.player.playing))
        yield window


@contextmanager
def _logging_to_file() -> Iterator[None]:
    cache = folder(Location.GenericCacheLocation)
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    with suppress(OSError):  # a read-only home must not keep the window shut
        cache.mkdir(parents=True, exist_ok=True)
        handlers.append(RotatingFileHandler(cache / "mlviz.log", "a", 2**20, 1, "utf-8"))
    for handler in handlers:
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(handler)
    try:
        yield
    finally:
        for handler in handlers:
            log.removeHandler(handler)
            handler.close()


def _report(
    window: Window, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    log.error("Unexpected error", exc_info=(kind, error, trace))
    window.stage.report(apology(error))
