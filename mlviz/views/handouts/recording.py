"""Records as many steps of a run as fit in so many bytes. What steps share is stored once."""

import json
from base64 import b64encode
from collections.abc import Iterator
from html import escape
from io import BytesIO
from typing import NamedTuple

from PIL import Image
from PySide6.QtGui import QImage, QPainter

from mlviz.debugger.source import Listing
from mlviz.maths.working import Working
from mlviz.training.run import END
from mlviz.views.handouts import mathml
from mlviz.views.handouts.notes import paragraph
from mlviz.views.handouts.steps import Drawing, SlideSteps, Step
from mlviz.views.theme import PAPER, look

SHARPNESS, QUALITY = 1.4, 62
AROUND = 30  # lines of the user's own code, on each side of those that ran


def images(drawing: Drawing) -> Iterator[str]:
    factor = SHARPNESS / look().scale
    image = QImage(drawing.size * factor, QImage.Format.Format_RGBX8888)
    image.fill(PAPER)
    with QPainter(image) as painter:
        painter.scale(factor, factor)
        drawing.paint(painter)
    whole = Image.frombytes("RGBX", (image.width(), image.height()), bytes(image.constBits()))
    for area, words in drawing.parts:
        left, right = (min(round(x * factor), whole.width) for x in (area.left(), area.right() + 1))
        part, file = whole.crop((left, 0, right, whole.height)).convert("RGB"), BytesIO()
        part.save(file, "WEBP", quality=QUALITY, method=3)
        size = f'width="{area.width()}" height="{area.height()}" style="--w:{area.width()}"'
        source = f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}"
        yield f'<img {size} alt="{escape(words)}" src="{source}">'


def formulas(working: Working) -> Iterator[str]:
    for formula in working.formulas:
        yield paragraph(formula.caption, "caption")
        yield from (f'<div class="line">{mathml.line(line)}</div>' for line in formula.shown)


def key(working: Working) -> Iterator[str]:
    for entry in working.key:
        symbol = f"<math>{mathml.of_notation(entry.symbol)}</math>"
        code = f" <code>{escape(entry.code)}</code>" * bool(entry.code)
        words = f"{escape(entry.meaning)}{code}<br><b>{escape(entry.value)}</b>"
        yield f"<div><dt>{symbol}</dt><dd>{words}</dd></div>"


def shown_lines(listing: Listing) -> range:
    """The function under way, or a part of the user's file."""
    ran = listing.highlighted
    if listing.file:
        return range(max(ran.start - AROUND, 0), min(ran.stop + AROUND, len(listing.lines)))
    return range(min(listing.innermost, ran.start), len(listing.lines))


def _code(listing: Listing) -> str:
    def line(n: int) -> str:
        text, ran = escape(listing.lines[n]), n in listing.highlighted and n not in listing.skipped
        return f"<mark>{text}</mark>" if ran else f"<span>{text}</span>"

    return "<pre>" + "".join(map(line, shown_lines(listing))) + "</pre>"


def _words(step: Step) -> str:
    heading = f"<h3>{escape(f'{step.label}: {step.title}')}</h3>"
    figures = "".join(paragraph(line, "figures") for line in step.figures)
    return (
        f"<div>{heading}{paragraph(step.sentence)}{figures}{paragraph(step.remark, 'muted')}</div>"
    )


class Recorded(NamedTuple):
    number: int
    label: str
    slots: dict[str, list[int]]  # the pieces in each part of the player


class Pieces:
    """Elements of HTML, by number."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._texts: list[str] = []
        self._in_page: set[int] = set()
        self.size = 0

    def _add(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self._texts)
            self._texts.append(text)
            self.size += len(text.encode(errors="replace")) + text.count('"') + text.count("</")
        return self._numbers[text]

    def record(self, step: Step) -> Recorded:
        workings = step.workings
        working = (workings and workings.working) or Working()
        slots = {
            "pictures": [image for drawing in step.drawings for image in images(drawing)],
            "words": [_words(step)],
            "formulas": list(formulas(working))
            or [paragraph("This step has no formula.", "muted")],
            "key": list(key(working)),
            "code": [_code(workings.listing)] if workings else [],
        }
        numbered = {name: list(map(self._add, texts)) for name, texts in slots.items()}
        return Recorded(step.number, f"{step.label}: {step.title}", numbered)

    def in_page(self, numbers: list[int]) -> str:
        """A step that is there before any script runs. The script takes its pieces from there."""
        self._in_page.update(numbers)
        return "".join(self._texts[n] for n in numbers)

    def as_json(self) -> str:
        return for_script([None if n in self._in_page else t for n, t in enumerate(self._texts)])


def for_script(value: object) -> str:
    """JSON that cannot end the element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text.replace("</", "<\\/").replace("<!", "\\u003c!")


def next_step(step: int, last: int, done: int, room: int) -> int:
    """Every step at first, and then ever fewer, so that `room` more of them reach the last."""
    if done <= room / 2 or last - step <= room + 1:
        return step + 1
    return max(step + 1, round(step * (last / max(step, 1)) ** (1 / (room + 1))))


def record(
    steps: SlideSteps, pieces: Pieces, own: int, most: int, budget: float
) -> tuple[list[Recorded], Recorded]:
    """The steps in order, and the slide's own. That one, the first and the last are always kept."""
    start, opening = pieces.size, pieces.record(steps.at(own))
    kept = {opening.number: opening}

    def keep(number: int) -> None:
        if number not in kept and (found := steps.at(number)).number not in kept:
            kept[found.number] = pieces.record(found)

    if own != END:
        keep(END)
    keep(0)
    step, done, last = 0, 0, max(kept)
    while True:
        spent = max(pieces.size - start, 1)
        room = min(most - len(kept), int((budget - spent) * len(kept) / spent))
        step, done = next_step(step, last, done, max(room, 0)), done + 1
        if room < 1 or step >= last:
            return [kept[number] for number in sorted(kept)], opening
        keep(step)
