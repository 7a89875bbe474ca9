"""Child processes, started ahead of need, and the jobs that they do under limits."""

import atexit
import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from time import perf_counter, sleep
from typing import Any

import psutil

from mlviz.usercode import wire

MOST_MEMORY = 2 * 2**30
MOST_WAITING = 4 * 2**20  # bytes of steps that nobody has taken yet; the child then waits too
MOST_IDLE = 2
WATCH_SECONDS = 0.02
GRACE_SECONDS = 0.2  # to say where it is, or to give a run up, before it is killed
SETTINGS = {"PYTHONBREAKPOINT": "0", "PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1"}
ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # or Windows opens one for each child
Message = tuple[Any, ...]


class Child:
    def __init__(self) -> None:
        paths = os.pathsep.join(path for path in sys.path if path)
        self.process = psutil.Popen(
            [sys.executable, "-P", "-m", "mlviz.usercode.child.main"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | SETTINGS | dict.fromkeys(ONE_THREAD, "1") | {"PYTHONPATH": paths},
            creationflags=NO_CONSOLE,
        )
        self.job: Job | None = None
        self.family: set[psutil.Process] = set()  # remembered, since a crash would orphan them
        self._ordering = threading.Lock()
        threading.Thread(target=self._read, daemon=True).start()

    def order(self, *message: Any) -> None:
        with self._ordering, suppress(OSError, ValueError):  # its end is noticed by `_read`
            wire.send(self.process.stdin, message)

    def memory(self, look_for_family: bool) -> int:
        with suppress(psutil.Error):
            self.family.update(self.process.children(recursive=True) if look_for_family else ())
        total = 0
        for process in (self.process, *self.family):
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def kill(self) -> None:
        self.memory(look_for_family=True)
        for process in (self.process, *self.family):
            with suppress(psutil.Error):
                process.kill()

    def _read(self) -> None:
        with suppress(Exception):
            while True:
                message, size = wire.receive(self.process.stdout)
                if job := self.job:
                    job.take(message, size)
        self.kill()
        last_words = self.process.stderr.read(4000).decode(errors="replace")
        code = self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout, self.process.stderr):
            with suppress(OSError):
                pipe.close()
        POOL.forget(self)
        if job := self.job:
            job.finish(("end", "crashed", (code, last_words)))


class Pool:
    def __init__(self) -> None:
        self.children: list[Child] = []
        self.keeps_spare = False
        self._lock = threading.RLock()
        atexit.register(self.close)

    @property
    def jobs(self) -> list["Job"]:
        return [job for child in list(self.children) if (job := child.job)]

    def start_spare(self) -> None:
        """From now on there is always one, so that no run waits for Python to start."""
        with self._lock:
            self.keeps_spare = True
            if all(child.job for child in self.children):
                self.children.append(Child())

    def assign(self, job: "Job") -> Child:
        with self._lock:
            if (child := next((each for each in self.children if not each.job), None)) is None:
                self.children.append(child := Child())
            child.job = job
        return child

    def release(self, child: Child, reusable: bool) -> None:
        with self._lock:
            idle = [each for each in self.children if not each.job]
            if not reusable or child.family:
                self._dismiss(child)
            elif len(idle) >= MOST_IDLE:
                self._dismiss(idle[-1])  # the older has made its imports
            child.job = None

    def forget(self, child: Child) -> None:
        with self._lock, suppress(ValueError):
            self.children.remove(child)

    def close(self) -> None:
        with self._lock:
            self.keeps_spare = False
            for child in list(self.children):
                self._dismiss(child)

    def _dismiss(self, child: Child) -> None:
        self.forget(child)
        child.kill()


POOL = Pool()
_numbers = count()


class Job:
    """Its messages always finish with ("end", how, details), unless it is abandoned."""

    def __init__(self, order: dict[str, Any]) -> None:
        self.seconds = 0.0  # that the code has had so far
        self.last_size = 0  # of the message that was last taken
        self._limit, self._number = order["seconds"], next(_numbers)
        self._messages: deque[tuple[Message, int]] = deque()
        self._changed, self._done = threading.Condition(), threading.Event()
        self._waiting, self._cut_short = 0, ""
        self._begun = self._wanted = False
        self._end: Message = ("end", "returned", "")
        self._child = POOL.assign(self)
        self._order = order | {"number": self._number}
        threading.Thread(target=self._watch, daemon=True).start()

    def next(self, stop: Callable[[], bool]) -> Message | None:
        """None if `stop` comes first."""
        with self._changed:
            while not self._messages:
                if not self._changed.wait(WATCH_SECONDS / 4) and stop():
                    return None
            message, self.last_size = self._messages.popleft()
            self._waiting -= self.last_size
            self._wanted = True
        return message

    def stop(self, why: str = "stopped") -> None:
        """From any thread. The steps so far are kept."""
        self._cut_short = self._cut_short or why

    def abandon(self) -> None:
        self.stop("abandoned")

    def take(self, message: Message, size: int) -> None:
        if message[0] == "begun":
            self._begun = True
        elif message[0] == "end":
            self._end = message
        elif message[0] == "idle":
            if self._cut_short in ("", "abandoned"):
                POOL.release(self._child, message[1])
                self.finish(self._end)
        elif self._cut_short != "abandoned" and not self._done.is_set():
            self._put(message, size + 500)
            if message[:2] == ("step", "stopped"):
                self.finish(self._end)
            while self._waiting > MOST_WAITING and not self._cut_short:
                sleep(WATCH_SECONDS / 10)

    def finish(self, end: Message) -> None:
        with self._changed:
            if not self._done.is_set():
                self._done.set()
                self._put(("end", self._cut_short, None) if self._cut_short else end, 0)

    def _put(self, message: Message, size: int) -> None:
        with self._changed:
            self._messages.append((message, size))
            self._waiting += size
            self._changed.notify()

    def _watch(self) -> None:
        child, last = self._child, perf_counter()
        child.order("job", self._order)
        for tick in count(1):
            if self._done.wait(WATCH_SECONDS) or self._cut_short:
                break
            elapsed, last = perf_counter() - last, perf_counter()
            paused, self._wanted = self._waiting > MOST_WAITING and not self._wanted, False
            self.seconds += elapsed * (self._begun and not paused)
            if self.seconds > self._limit:
                self.stop("time")
            elif child.memory(look_for_family=tick % 10 == 0) > MOST_MEMORY:
                self.stop("memory")
        if child.job is self:
            child.order("abandon" if self._cut_short == "abandoned" else "interrupt", self._number)
            self._done.wait(GRACE_SECONDS)
        if child.job is self:
            POOL.release(child, reusable=False)
            self.finish(self._end)
        if POOL.keeps_spare:
            POOL.start_spare()
