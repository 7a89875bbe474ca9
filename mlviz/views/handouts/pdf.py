"""A handout as a PDF: each slide's words, its figures as vectors, and its worked step."""

from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter
from PySide6.QtWidgets import QWidget

from mlviz.debugger.source import Listing
from mlviz.maths.working import Working
from mlviz.training.run import END
from mlviz.views.files.figure import PIXELS_AN_INCH
from mlviz.views.handouts import notes
from mlviz.views.handouts.contents import NOT_RUN, QUESTION, Body, Handout, Question, Section
from mlviz.views.handouts.notes import paragraph
from mlviz.views.handouts.sheets import BOX_SCALE, Sheets
from mlviz.views.handouts.steps import SlideSteps, Step, steps_of, still
from mlviz.views.inspector.formula_view import GUTTER, FormulaView
from mlviz.views.links import Links
from mlviz.views.workers import Immediate

# With less than this left, it begins on the next page.
ROOM_FOR_A_SLIDE, ROOM_FOR_A_QUESTION, ROOM_FOR_A_STEP = 640, 500, 130


def _block(listing: Listing) -> str:
    """Without the branches that were not taken."""
    lines = zip(listing.highlighted, listing.block.split("\n"), strict=False)
    ran = "\n".join(line for n, line in lines if n not in listing.skipped)
    return paragraph("The code that ran", "strong") + notes.code(ran) if ran else ""


class _Booklet:
    def __init__(self, sheets: Sheets, tick: Callable[[], bool]) -> None:
        self._sheets, self._tick, self._owner = sheets, tick, QWidget()
        self._formulas = FormulaView(Immediate(), Links(self._owner))

    def section(self, section: Section) -> None:
        sheets = self._sheets
        room = ROOM_FOR_A_QUESTION if section.question else ROOM_FOR_A_SLIDE
        sheets.need(room if section.number > 1 else ROOM_FOR_A_STEP)
        sheets.rule()
        title = paragraph(f"{section.number}. {section.title}", "heading")
        sheets.text(title + paragraph(section.subject, "muted"))
        if section.question:
            self._question(section.question)
        if section.body:
            self._body(section.body, section.question)

    def _question(self, question: Question) -> None:
        sheets = self._sheets
        words = paragraph(question.kind, "step") + notes.as_html(question.prompt, sheets.formula)
        sheets.text(words + paragraph(question.task) + notes.choices(question.choices))
        with still(question.state, question.step, self._tick) as (drawings, caption):
            for drawing in drawings:
                sheets.drawings([drawing], 0.6 if question.step is None else 0.75)
            sheets.text(paragraph(caption))
        self._working(question.working)
        sheets.text(notes.code(question.code))

    def _body(self, body: Body, question: Question | None) -> None:
        sheets, is_answer = self._sheets, question is not None
        sheets.need(ROOM_FOR_A_STEP)
        words = paragraph(body.solution, "strong") + notes.as_html(body.notes, sheets.formula)
        words += notes.code(body.reference)
        if words or body.state:
            sheets.text(paragraph("Answer" * is_answer, "step") + words)
        if body.state is None:
            return
        if body.unrun:
            with still(body.state, None, self._tick) as (drawings, _):
                if not is_answer:
                    sheets.drawings(drawings, 0.7)
            sheets.text(
                paragraph(NOT_RUN, "strong") + "".join(notes.code(p.source) for p in body.unrun)
            )
            return
        with steps_of(body.state, self._tick) as steps:
            try:
                own = steps.at(body.state.view.step)
            except ValueError as cause:
                sheets.text(paragraph(str(cause), "strong"))
            else:
                is_exercise = question is not None and question.kind != QUESTION
                self._run(steps, own, goes_on=not (own.number or is_exercise))
        for program in dict.fromkeys(body.state.setup.programs):
            sheets.need(ROOM_FOR_A_STEP)
            sheets.text(paragraph(program.name, "strong") + notes.code(program.source))

    def _run(self, steps: SlideSteps, own: Step, goes_on: bool) -> None:
        """A slide that opens at the start is for stepping through, so the run's end follows."""
        self._step(own)
        if not goes_on:
            self._side_panels(steps)
        self._worked(own)
        if not goes_on:
            return
        if (first := steps.at(1)).number:
            self._step(first, pictured=False)
            self._worked(first)
        if (last := steps.at(END, worked=False)).number:
            self._step(last)
        self._side_panels(steps)

    def _step(self, step: Step, pictured: bool = True) -> None:
        self._sheets.skip()
        for n, drawing in enumerate(step.drawings if pictured else ()):
            self._sheets.drawings([drawing], below=0 if n else ROOM_FOR_A_STEP - 30)
        self._sheets.need(0 if pictured else ROOM_FOR_A_STEP)
        words = paragraph(f"{step.label}: {step.title}", "step") + paragraph(step.sentence)
        small = (paragraph(line, "muted") for line in (*step.figures, step.remark))
        self._sheets.text(words + "".join(small))

    def _side_panels(self, steps: SlideSteps) -> None:
        panels = steps.side_panels()
        for n in range(0, len(panels), 2):
            self._sheets.drawings(panels[n : n + 2])

    def _worked(self, step: Step) -> None:
        if step.workings:
            self._working(step.workings.working)
            self._sheets.need(min(40 + 15 * len(step.workings.listing.highlighted), 200))
            self._sheets.text(_block(step.workings.listing))

    def _working(self, working: Working | None) -> None:
        if working is None:
            return
        sheets, view = self._sheets, self._formulas
        view.show_working(working)
        width = int(sheets.width / BOX_SCALE)
        for block in view.blocks(Working(working.formulas), width):
            sheets.need(sum(gap + box.height for box, _, gap in block[:2]))
            for box, x, gap in block:
                sheets.boxes([(box, x)], gap)
        sheets.skip()
        half = (width - GUTTER) // 2
        lines = [block[-1][0] for block in view.blocks(Working(key=working.key), half)]
        for n in range(0, len(lines), 2):
            sheets.boxes(list(zip(lines[n : n + 2], (0, half + GUTTER), strict=False)), 5)
        sheets.skip()


def as_pdf(handout: Handout, report: Callable[[float], bool]) -> bytes:
    buffer, done = QBuffer(), 0
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("mlviz")
    writer.setTitle(handout.title)
    writer.setResolution(PIXELS_AN_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        sheets = Sheets(writer, painter, handout.title)
        introduction = map(paragraph, (handout.summary, *handout.remarks))
        sheets.text(paragraph(handout.title, "title") + "".join(introduction))
        booklet = _Booklet(sheets, lambda: report(done / len(handout.sections)))
        for section in handout.sections:
            booklet.section(section)
            done += 1
    return bytes(buffer.data().data())
