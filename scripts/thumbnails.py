"""Draws the gallery's picture of each ready lesson: its first slide, at the end of its run."""

import sys
from pathlib import Path

from PIL import Image, ImageOps
from PySide6.QtWidgets import QApplication

from mlviz.lessons.decode import read_lesson
from mlviz.training.run import END
from mlviz.usercode import consent
from mlviz.views import theme
from mlviz.views.files.figure import picture_job
from mlviz.views.files.offscreen import OffscreenStage
from mlviz.views.tasks import run_at_once

FOLDER = Path(__file__).parent.parent / "resources" / "lessons"
SIZE = 352, 220


def draw(lesson):
    state = read_lesson(lesson).slides[0].state
    for program in state.setup.programs:
        consent.give(program)
    offscreen, picture = OffscreenStage(state, bare=True), lesson.with_suffix(".png")
    yield from offscreen.show_step(END)
    yield picture_job(offscreen.figure, picture)
    with Image.open(picture) as whole:
        above_status = whole.crop((0, 0, whole.width, 2 * offscreen.stage.status.y() - 6))
    ImageOps.fit(above_status.convert("RGB"), SIZE).quantize().save(picture, optimize=True)


theme.apply(QApplication(["mlviz", "-platform", "offscreen"]), theme.Look())
for lesson in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(FOLDER.glob("*.mlviz")):
    run_at_once(draw(lesson))
