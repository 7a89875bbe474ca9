"""Starts Qt, and sets the process up for a window that trains in the background."""

import gc
import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QEventLoop, QObject, QStandardPaths, Qt, QTimer
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.registry import FOR_BEGINNERS
from mlviz.data.kinds import Data
from mlviz.signals import handling_stop
from mlviz.training.engine import apology
from mlviz.views import theme
from mlviz.views.appearance import preferred_look
from mlviz.views.collector import collecting
from mlviz.views.folders import Location, folder
from mlviz.views.imports import plain_imports
from mlviz.views.window import Window

log = logging.getLogger("mlviz")


def open_window(
    algorithm: AnyAlgorithm, data: Data | None, file: Path | None = None, embedded: bool = False
) -> None:
    """Returns when it has closed. An `embedded` one is a part of someone else's program."""
    with theme.confined() if embedded else nullcontext(), running(algorithm, data) as window:
        window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        if QApplication.activeModalWidget():  # which would block it
            window.setWindowModality(Qt.WindowModality.ApplicationModal)
        loop = _LoopUntilClosed(window)
        if file is None and algorithm.id == FOR_BEGINNERS and not embedded:
            window.tour.offer()  # first, or the canvas would be sized and drawn twice
        window.show()
        if file is not None:
            window.opening.open(file)
        loop.exec()
    if embedded:
        QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)


class _LoopUntilClosed(QEventLoop):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        window.installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():  # not just minimised
            self.quit()
        return False


def switch_interval(platform: str = sys.platform) -> float:
    """Windows waits in whole milliseconds, so with less a waiting thread would spin."""
    return 0.001 if platform == "win32" else 0.0002


def start_qt() -> QApplication:
    app = QApplication.instance()
    if app is None:
        app = QApplication(["mlviz", "-style", "Fusion"])
        if QStandardPaths.locate(Location.ApplicationsLocation, "mlviz.desktop"):
            app.setDesktopFileName("mlviz")  # by which Wayland finds the launcher's icon
    if not isinstance(app, QApplication):
        raise RuntimeError(f"The window needs a QApplication, not a {type(app).__name__}.")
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
        sys.setswitchinterval(switch_interval())
        undo.callback(gc.enable if gc.isenabled() else gc.disable)
        gc.disable()  # see collector.py
        undo.enter_context(_logging_to_file())
        with theme.applying(app, preferred_look(app.primaryScreen())):
            window = Window(algorithm, data)
        theme.adopt(window)
        undo.callback(window.deleteLater)
        undo.enter_context(_shutting_down(window))
        undo.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = partial(_report, window)
        undo.enter_context(collecting(partial(_is_idle, window)))
        yield window


def _is_idle(window: Window) -> bool:
    """Someone who waits for a table to be read is about to act."""
    return window.player.settled and not (window.player.playing or window.disk.busy)


@contextmanager
def _shutting_down(window: Window) -> Iterator[None]:
    """At the end, or on a signal, which takes its usual course once the work is in the autosave."""
    caught: list[int] = []

    def stop(number: int) -> None:
        caught.append(number)
        QTimer.singleShot(0, window, window.shut_down)  # not in the middle of an edit
        QTimer.singleShot(0, window, window.hide)  # even if the autosave cannot be written

    with handling_stop(stop):
        try:
            yield
        finally:
            window.shut_down()
    if caught:
        signal.raise_signal(caught[0])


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
