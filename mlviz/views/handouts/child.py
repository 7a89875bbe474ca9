"""The process that writes a handout for the window.

It reads one line of JSON, and writes a line of JSON for its progress and one for its outcome.
"""

import json
import os
import sys
import threading
from pathlib import Path
from time import monotonic

from mlviz.lessons.decode import decode
from mlviz.usercode import consent
from mlviz.views.handouts.writing import write_handout

REPORT_SECONDS = 0.1


def _end_with_the_window() -> None:
    while os.read(0, 1):
        pass
    os._exit(1)


def main() -> None:
    order, said = json.loads(sys.stdin.buffer.readline()), 0.0
    threading.Thread(target=_end_with_the_window, daemon=True).start()

    def say(**message: object) -> None:
        print(json.dumps(message), flush=True)

    def report(share: float) -> bool:
        nonlocal said
        if monotonic() > said + REPORT_SECONDS:
            said = monotonic()
            say(share=share)
        return False

    consent.AGREED.update(tuple(map(tuple, files)) for files in order["agreed"])
    try:
        document, path = decode(order["lesson"].encode()), Path(order["path"])
        say(done=write_handout(document, path, order["name"], order["answers"], report))
    except ValueError as cause:
        say(refused=str(cause))


if __name__ == "__main__":
    main()
