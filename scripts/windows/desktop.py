"""A keyboard and a mouse for the windows on the display."""

import subprocess
import time
from collections.abc import Callable

from tools import call

PATIENCE_SECONDS = 180


def wait(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise SystemExit(f"Gave up waiting for {what}. The windows are {titles()}.")
        time.sleep(0.5)


def _ask(*words: str) -> list[str]:
    done = subprocess.run(["xdotool", *words], capture_output=True, text=True, check=False)
    return done.stdout.splitlines()


def titles() -> list[str]:
    return _ask("search", "--onlyvisible", "--name", ".", "getwindowname", "%@")


def wait_for(title: str) -> None:
    """Until a window has that in its title. It is then given the keyboard."""
    wait(title, lambda: any(title in each for each in titles()))
    for window in _ask("search", "--onlyvisible", "--name", "."):
        if title in "".join(_ask("getwindowname", window)):
            call("xdotool", "windowactivate", "--sync", window)
    time.sleep(2)  # a window is named before it listens


def press(*keys: str) -> None:
    call("xdotool", "key", "--delay", 300, *keys)


def click(x: int, y: int) -> None:
    call("xdotool", "mousemove", x, y, "sleep", 0.3, "click", 1)


def name_file(dialog: str, name: str, *keys: str) -> None:
    wait_for(dialog)
    press(*keys, "Home", "shift+End")  # Wine does not select the name that is offered
    call("xdotool", "type", "--delay", 40, name)
    press("Return")
