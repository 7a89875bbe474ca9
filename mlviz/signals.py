"""The signals that ask a program to stop: Ctrl+C, `kill`, and a terminal or a pipe closing."""

import errno
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import current_thread, main_thread

from mlviz.atomic import remove_drafts

STOPPING = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@contextmanager
def handling_stop(handler: Callable[[int], object]) -> Iterator[None]:
    """One that is ignored, as under `nohup`, stays so."""
    with ExitStack() as undo:
        for number in STOPPING if current_thread() is main_thread() else ():
            if (earlier := signal.getsignal(number)) not in (signal.SIG_IGN, None):
                undo.callback(signal.signal, number, earlier)
                signal.signal(number, lambda caught, _: handler(caught))
        yield


def end_by(number: int) -> None:
    """Ends the process at once. An exception would be swallowed if Qt were calling Python."""
    remove_drafts()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def is_broken_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument, with no file's name."""
    as_on_windows = (sys.platform, error.errno, error.filename) == ("win32", errno.EINVAL, None)
    return isinstance(error, BrokenPipeError) or as_on_windows
