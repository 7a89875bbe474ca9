"""`mlviz export`: the same pictures and films, with no window and no display."""

import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

from mlviz.document.slide import SlideState
from mlviz.training.run import END
from mlviz.views.files.figure import picture_job
from mlviz.views.files.film import record
from mlviz.views.files.offscreen import OffscreenStage
from mlviz.views.tasks import BackgroundTask, TaskProgress, run_at_once
from mlviz.views.windowless import start_windowless


class Printed(TaskProgress):
    def report(self, share: float) -> bool:
        if int(share * 5) != int(self.share * 5):
            print(f"mlviz: {share:.0%} done", file=sys.stderr)
        return super().report(share)


def export(slide: SlideState, path: Path, step: int | None, panel: str | None, bare: bool) -> None:
    """A picture is of the slide's own step, and a film goes to the end, unless a step is given."""
    start_windowless()
    with threadpool_limits(1):
        if path.suffix.lower() in (".gif", ".mp4"):
            run_at_once(record(slide, path, END if step is None else step, Printed(), panel, bare))
        else:
            run_at_once(_picture(OffscreenStage(slide, panel, bare), path, slide.view.step, step))


def _picture(offscreen: OffscreenStage, path: Path, usual: int, step: int | None) -> BackgroundTask:
    frame = yield from offscreen.show_whole(usual if step is None else step)
    if step is not None and frame.step < step:
        print(
            f"mlviz: The picture is of step {frame.step:,}, the nearest there is.", file=sys.stderr
        )
    yield picture_job(offscreen.figure, path)
    offscreen.deleteLater()
