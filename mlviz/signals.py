"""The signals that ask a program to stop: Ctrl+C, `kill`, and the terminal closing."""

import signal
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
