"""Long work that goes back and forth between the GUI thread and a worker.

An errand is a generator. It yields each slow job, and is sent the job's result. Closing it
cancels the errand, and its `finally` blocks tidy up.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from PySide6.QtCore import QObject, QTimer

from mlviz.views.notices import Notice, Notices
from mlviz.views.workers import Worker

Errand: TypeAlias = Generator[Callable[[], Any], Any, None]
POLL_MS = 250  # an errand that is over sooner shows no progress


class Cancelled(Exception):
    pass


@dataclass
class Tally:
    """Shared between the threads."""

    share: float = 0
    cancelled: bool = False

    def report(self, share: float) -> bool:
        if self.cancelled:
            raise Cancelled
        self.share = share
        return False


def run_at_once(errand: Errand) -> None:
    try:
        job = next(errand)
        while True:
            job = errand.send(job())
    except StopIteration:
        pass
    finally:
        errand.close()


def _outcome(job: Callable[[], Any]) -> tuple[Any, Exception | None]:
    try:
        return job(), None
    except Exception as error:
        return None, error


class Errands(QObject):
    def __init__(self, parent: QObject, notices: Notices) -> None:
        super().__init__(parent)
        self._worker, self._notices = Worker(self), notices
        self._running: dict[Errand, tuple[str, Tally | None]] = {}
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_progress)

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def start(self, errand: Errand, title: str = "", tally: Tally | None = None) -> None:
        """A ValueError from it is shown as a complaint. With a tally, it can be cancelled."""
        self._running[errand] = title, tally
        self._poll.start()
        self._resume(errand, (None, None))

    def stop(self) -> None:
        for _, tally in self._running.values():
            if tally:
                tally.cancelled = True
        self._poll.stop()
        self._worker.stop()
        for errand in list(self._running):
            self._finish(errand)

    def _resume(self, errand: Errand, outcome: tuple[Any, Exception | None]) -> None:
        (result, error), tally, job = outcome, self._running[errand][1], None
        try:
            if tally:
                tally.report(tally.share)
            job = errand.throw(error) if error else errand.send(result)
        except (StopIteration, Cancelled):
            pass
        except ValueError as refusal:
            self._notices.complain(str(refusal))
        finally:
            if job is None:
                self._finish(errand)
            else:
                self._worker.submit(partial(_outcome, job), partial(self._resume, errand))

    def _finish(self, errand: Errand) -> None:
        del self._running[errand]
        self._notices.withdraw(str(id(errand)))
        errand.close()
        if not self._running:
            self._poll.stop()

    def _show_progress(self) -> None:
        for errand, (title, tally) in self._running.items():
            if title and not (tally and tally.cancelled):
                notice = self._notices.shown.get(str(id(errand))) or self._announce(
                    errand, title, tally
                )
                notice.progress.setValue(int(1000 * min(tally.share, 1)) if tally else 0)

    def _announce(self, errand: Errand, title: str, tally: Tally | None) -> Notice:
        choices = {"Cancel": partial(setattr, tally, "cancelled", True)} if tally else None
        notice = self._notices.say(str(id(errand)), title, choices)
        notice.progress.setVisible(tally is not None)
        return notice
