"""Records a run as a GIF or an MP4, with each step's sentence as its caption."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from subprocess import PIPE, Popen
from typing import IO, cast

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

from mlviz.atomic import replacing
from mlviz.document.slide import SlideState
from mlviz.signals import is_broken_pipe
from mlviz.usercode.processes import NO_CONSOLE
from mlviz.views.files.figure import as_image
from mlviz.views.files.offscreen import SIZE, OffscreenStage
from mlviz.views.tasks import BackgroundTask, TaskProgress
from mlviz.views.theme import PAPER

READ_STEPS = 12  # the first steps stay long enough to be read
MOST_FRAMES = 90
FRAME_SECONDS = 0.25
Add = Callable[[Image.Image, int], None]  # a picture, and for how many frames it stays


def chosen_steps(last: int) -> list[int]:
    """Every step at first, and then ever fewer, since runs change less as they go on."""
    if last < MOST_FRAMES:
        return list(range(last + 1))
    later = np.geomspace(READ_STEPS, last, MOST_FRAMES - READ_STEPS).round().astype(int)
    return sorted({*range(READ_STEPS), *later.tolist()})


@contextmanager
def _gif(path: Path) -> Iterator[Add]:
    frames: list[tuple[Image.Image, int]] = []
    yield lambda picture, stay: frames.append((picture.quantize(dither=Image.Dither.NONE), stay))
    pictures, durations = (
        [p for p, _ in frames],
        [1000 * FRAME_SECONDS * stay for _, stay in frames],
    )
    pictures[0].save(path, save_all=True, append_images=pictures[1:], duration=durations, loop=0)


@contextmanager
def _mp4(path: Path) -> Iterator[Add]:
    from imageio_ffmpeg import get_ffmpeg_exe  # its own writer ignores how ffmpeg ends

    frames = f"-f rawvideo -pix_fmt rgb24 -s {SIZE[0]}x{SIZE[1]} -r {1 / FRAME_SECONDS} -i -"
    # The output rate is a usual one, which slide software plays.
    film = "-an -vcodec libx264 -pix_fmt yuv420p -crf 15 -r 24 -preset veryfast"
    command = [get_ffmpeg_exe(), "-v", "error", *frames.split(), *film.split(), str(path)]
    with Popen(command, stdin=PIPE, stderr=PIPE, creationflags=NO_CONSOLE) as ffmpeg:

        def add(picture: Image.Image, stay: int) -> None:
            cast(IO[bytes], ffmpeg.stdin).writelines([picture.tobytes()] * stay)

        try:
            yield add
        except BaseException as error:
            # With a broken pipe it has given up, and says why below.
            if not (isinstance(error, OSError) and is_broken_pipe(error)):
                ffmpeg.kill()
                ffmpeg.communicate()  # closes its input, which may still hold a part of a frame
                raise
        complaints = ffmpeg.communicate()[1].decode(errors="replace").strip()
    # Some versions exit with 0 after failing to write the end of the file.
    if ffmpeg.returncode or complaints:
        raise OSError(complaints.rpartition(": ")[2].rstrip(".") or "the disk may be full")


def _picture(image: QImage) -> Image.Image:
    rgb = image.convertToFormat(QImage.Format.Format_RGB888)
    size, bits = (rgb.width(), rgb.height()), bytes(rgb.constBits())
    frame = Image.new("RGB", SIZE, PAPER.name())  # a bare figure is shorter
    frame.paste(Image.frombytes("RGB", size, bits, "raw", "RGB", rgb.bytesPerLine()))
    return frame


def record(
    slide: SlideState,
    path: Path,
    last: int,
    progress: TaskProgress,
    panel: str | None = None,
    bare: bool = False,
) -> BackgroundTask:
    """From the start to step `last`, or to the end if that comes first."""
    writer = {".gif": _gif, ".mp4": _mp4}.get(path.suffix.lower())
    if writer is None:
        raise ValueError(f"A film's name ends in .gif or .mp4, and {path.name} does not.")
    with ExitStack() as stack:
        offscreen = OffscreenStage(slide, panel, bare)
        stack.callback(offscreen.deleteLater)
        draft = stack.enter_context(replacing(path))
        steps = chosen_steps((yield from offscreen.show_checked(last)).step)
        add = yield partial(stack.enter_context, writer(draft))
        for n, step in enumerate(steps):
            progress.report(n / len(steps))
            yield from offscreen.show_step(step)
            stay = 12 if step == steps[-1] else 7 if n < READ_STEPS else 1 + (len(steps) < 40)
            image = as_image(offscreen.figure, 1)
            yield partial(lambda image, stay: add(_picture(image), stay), image, stay)
        yield stack.close
