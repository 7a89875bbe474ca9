"""The child process: it takes one job after another, until mlviz closes its pipe."""

import faulthandler
import os
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from traceback import walk_tb
from typing import Any

import numpy as np

from mlviz.usercode.child.calling import Call, predictions, rebuilt
from mlviz.usercode.child.hooks import Hooks
from mlviz.usercode.child.loading import Sources
from mlviz.usercode.child.recording import Output, Recording, Replaying
from mlviz.usercode.wire import Encoder, receive, send

ORPHAN_SECONDS = 600  # past its limit, when a call that holds the interpreter outlives mlviz


class Server:
    def __init__(self) -> None:
        """The pipes move aside, so that nothing that the code reads or prints can touch them."""
        self._orders, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        self._crashes = os.dup(2)
        faulthandler.enable(self._crashes, all_threads=False)
        for standard in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), standard)
        self._jobs: SimpleQueue[dict[str, Any]] = SimpleQueue()
        self._sending, self._sources = threading.Lock(), Sources()
        self._recording: Recording | None = None
        self._abandoned = -1
        self._loaded: tuple[Any, Call] | None = None

    def serve(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            job = self._jobs.get()
            seconds = job["seconds"] + ORPHAN_SECONDS
            faulthandler.dump_traceback_later(seconds, file=self._crashes, exit=True)
            self._send(("begun",))
            if job["task"] == "predict":
                self._predict(job)
            elif job["task"] == "call":
                self._call(job)
            else:
                kind = Recording if job["task"] == "run" else Replaying
                self._loaded, self._recording = None, kind(job, self._sources, self._send)
                self._recording.abandoned = self._abandoned == job["number"]
                with suppress(BaseException):
                    self._recording.run()
                self._recording = None
            self._send(("idle", threading.active_count() == 2 and job["task"] != "call"))
            faulthandler.cancel_dump_traceback_later()

    def _send(self, message: Any) -> None:
        with self._sending:
            send(self._replies, message)

    def _listen(self) -> None:
        main = threading.main_thread().ident or 0
        with suppress(Exception):
            while True:
                (order, content), _ = receive(self._orders)
                if order == "job":
                    self._jobs.put(content)
                elif order == "abandon":
                    self._abandoned = content
                    if recording := self._recording:
                        recording.abandoned = True
                elif recording := self._recording:
                    recording.interrupt(sys._current_frames()[main])
        os._exit(0)

    def _predict(self, job: dict[str, Any]) -> None:
        sys.stdout = sys.stderr = Output()
        try:
            with np.errstate(all="ignore"):
                call = self._call_for(job)
                variables = {name: rebuilt(value) for name, value in job["variables"].items()}
                name, predict = call.predictor(call.restored(variables), variables)
                found = predictions(predict, rebuilt(job["X"])) if name else None
            self._send(("predicted", name, Encoder().encode(found)))
        except BaseException as error:
            self._send(("predicted", self._described(error), None))

    def _call(self, job: dict[str, Any]) -> None:
        sys.stdout = sys.stderr = Output()
        self._sources.take(job)
        Hooks(self._sources.paths)
        for case in job["cases"]:
            try:
                with np.errstate(all="ignore"):
                    found = getattr(self._sources.load(), job["entry"])(*rebuilt(case))
                array = None if found is None else np.asarray(found, dtype=float)
                wrong = "nothing" if array is None else "far too many numbers"
                self._send(("called", Encoder(10_000).encode(array), f"yours returns {wrong}"))
            except BaseException as error:
                self._send(("called", None, f"yours raises {self._described(error)}"))

    def _described(self, error: BaseException) -> str:
        paths, trace = self._sources.paths, walk_tb(error.__traceback__)
        lines = [line for frame, line in trace if frame.f_code.co_filename in paths]
        where = f" on line {lines[-1]}" if lines else ""
        return f"{type(error).__name__}{where}: {str(error)[:200]}"

    def _call_for(self, job: dict[str, Any]) -> Call:
        if self._loaded is None or self._loaded[0] != job["run"]:
            self._sources.take(job)
            Hooks(self._sources.paths)
            self._loaded = job["run"], Call(job, self._sources.load())
        return self._loaded[1]


if __name__ == "__main__":
    Server().serve()
