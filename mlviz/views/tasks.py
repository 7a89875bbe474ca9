"""Long work that goes back and forth between the GUI thread and a worker.

A task is a generator. It yields each slow job, and is sent the job's result. Closing it
cancels the task, and its `finally` blocks tidy up.
"""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from PySide6.QtCore import QObject, QTimer

from mlviz.views.notices import Notice, Notices
from mlviz.views.priority import give_way
from mlviz.views.workers import Worker

BackgroundTask: TypeAlias = Generator[Callable[[], Any], Any, None]
POLL_MS = 250  # a task that is over sooner shows no progress


class Cancelled(Exception):
    pass


@dataclass
class TaskProgress:
    """Shared between the threads."""

    share: float = 0
    cancelled: bool = False

    def report(self, share: float) -> bool:
        give_way()
        if self.cancelled:
            raise Cancelled
        self.share = share
        return False


def run_at_once(task: BackgroundTask) -> None:
    try:
        job = next(task)
        while True:
            job = task.send(job())
    except StopIteration:
        pass
    finally:
        task.close()


def _outcome(job: Callable[[], Any]) -> tuple[Any, Exception | None]:
    give_way()
    try:
        return job(), None
    except Exception as error:
        return None, error


class BackgroundTasks(QObject):
    def __init__(self, parent: QObject, notices: Notices) -> None:
        super().__init__(parent)
        self._worker, self._notices = Worker(self), notices
        self._running: dict[BackgroundTask, tuple[str, TaskProgress | None]] = {}
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_progress)

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def start(
        self, task: BackgroundTask, title: str = "", progress: TaskProgress | None = None
    ) -> None:
        """A ValueError from it is shown as a complaint. With a tally, it can be cancelled."""
        self._running[task] = title, progress
        self._poll.start()
        self._resume(task, (None, None))

    def stop(self) -> None:
        for _, progress in self._running.values():
            if progress:
                progress.cancelled = True
        self._poll.stop()
        self._worker.stop()
        for task in list(self._running):
            self._finish(task)

    def _resume(self, task: BackgroundTask, outcome: tuple[Any, Exception | None]) -> None:
        (result, error), progress, job = outcome, self._running[task][1], None
        try:
            if progress:
                progress.report(progress.share)
            job = task.throw(error) if error else task.send(result)
        except (StopIteration, Cancelled):
            pass
        except ValueError as refusal:
            self._notices.complain(str(refusal))
        finally:
            if job is None:
                self._finish(task)
            else:
                self._worker.submit(partial(_outcome, job), partial(self._resume, task))

    def _finish(self, task: BackgroundTask) -> None:
        del self._running[task]
        self._notices.withdraw(str(id(task)))
        task.close()
        if not self._running:
            self._poll.stop()

    def _show_progress(self) -> None:
        for task, (title, progress) in self._running.items():
            if title and not (progress and progress.cancelled):
                notice = self._notices.shown.get(str(id(task))) or self._announce(
                    task, title, progress
                )
                notice.progress.setValue(int(1000 * min(progress.share, 1)) if progress else 0)

    def _announce(self, task: BackgroundTask, title: str, progress: TaskProgress | None) -> Notice:
        choices = {"Cancel": partial(setattr, progress, "cancelled", True)} if progress else None
        notice = self._notices.say(str(id(task)), title, choices)
        notice.progress.setVisible(progress is not None)
        return notice
