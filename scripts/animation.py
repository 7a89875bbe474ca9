"""Records the README's opening animation from the real window."""

import os
import sys
import tempfile

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer

from mlviz.algorithms.registry import USUAL_CLASSIFIER, find
from mlviz.document.document import Document
from mlviz.lessons.decode import read_lesson
from mlviz.lessons.ready import ready_lessons
from mlviz.training.run import END
from mlviz.usercode import consent
from mlviz.views.application import running

# An algorithm, and the steps of its opening example to show.
SCENES = {
    "svm": (0, 1, 2, 3, 4, 8, 14, 22, 34, 60, END),
    "neural-network": (0, 1, 3, 10, 14, 18, 22, 28, 40, END),
    "gaussian-mixture": (0, 1, 2, 6, 12, 18, 24, END),
    "random-forest": (0, 2, 3, 6, 19, END),
    "topic-lda": (0, 8, 12, END),
}
OWN_CODE = 2  # the slide of the last ready lesson whose bug is shown
STEP_MS, END_MS = 650, 1900


def grabbed(window) -> Image.Image:
    while not (window.player.settled and window.inspector.maths.formulas.complete):
        loop = QEventLoop()  # QTest.qWait would keep the GIL from the worker
        QTimer.singleShot(250, loop.quit)
        loop.exec()
    image = window.grab().toImage()
    return Image.frombytes("RGB", image.size().toTuple(), bytes(image.constBits()), "raw", "BGRX")


def in_one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """Then the file holds only the pixels that change."""
    palette = Image.fromarray(np.vstack(frames)[::3, ::3]).quantize(255)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


with tempfile.TemporaryDirectory() as home:
    for kind in ("CACHE", "CONFIG", "DATA"):
        os.environ[f"XDG_{kind}_HOME"] = home  # so that it opens as on first use
    frames, durations = [], []
    with running(find(USUAL_CLASSIFIER)) as window:
        window.show()
        for name, steps in SCENES.items():
            window.workspace.choose(find(name))
            for step in steps:
                window.player.seek(step)
                frames.append(grabbed(window))
                durations.append(END_MS if step == END else STEP_MS)
        lesson = read_lesson(ready_lessons()[-1].file)
        for program in lesson.programs:
            consent.give(program)
        window.workspace.open(Document.of(lesson.slides[OWN_CODE].captured.setup))
        for step in (0, 1, 3, END):
            window.player.seek(step)
            frames.append(grabbed(window))
            durations.append(2 * END_MS if step == END else STEP_MS)
frames = in_one_palette(frames)
frames[0].save(sys.argv[1], save_all=True, append_images=frames[1:], duration=durations, loop=0)
