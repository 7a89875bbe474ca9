"""A handout as one HTML file, with a player for each slide's run."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from hashlib import sha256
from html import escape
from string import Template

from mlviz.lessons.markup import Math
from mlviz.training.run import END
from mlviz.views.handouts import mathml, notes, recording
from mlviz.views.handouts.contents import NOT_RUN, QUESTION, Body, Handout, Question, Section
from mlviz.views.handouts.notes import paragraph
from mlviz.views.handouts.recording import Pieces, Recorded
from mlviz.views.handouts.steps import Drawing, steps_of, still
from mlviz.views.theme import RESOURCES

BUDGET = 4_600_000  # bytes, which leaves 5 MB room for a last step that is larger than expected
STILLS = 70_000  # bytes that are put by for each slide's other pictures and its words
# The most steps of a slide that opens at its start, of an exercise, and of any other slide.
MOST_STEPS = {"start": 60, "exercise": 8, "other": 20}


def _resource(name: str) -> str:
    return (RESOURCES / "handouts" / name).read_text(encoding="utf-8")


def _formula(formula: Math, _svg: bytes) -> str:
    display = ' display="block"' * formula.display
    return f"<math{display}>{mathml.of_latex(formula.latex)}</math>"


def _pictures(drawings: Iterable[Drawing], style: str = "") -> str:
    images = "".join(image for drawing in drawings for image in recording.images(drawing))
    return f'<div class="pictures {style}">{images}</div>' if images else ""


def _most_steps(section: Section) -> int:
    body, question = section.body, section.question
    if body is None or body.state is None or body.unrun:
        return 0
    if question and question.kind != QUESTION:
        return MOST_STEPS["exercise"]
    return MOST_STEPS["other" if body.state.view.step == END else "start"]


class _Page:
    def __init__(self, tick: Callable[[], bool]) -> None:
        self._tick, self.pieces = tick, Pieces()

    def section(self, section: Section, budget: float) -> str:
        number, question, body = section.number, section.question, section.body
        text = self._body(section, body, budget) if body else ""
        if question and body:
            text = f'<details class="answer"><summary>Show the answer</summary>{text}</details>'
        return (
            f'<section id="slide-{number}"><h2>{number}. {escape(section.title)}</h2>'
            f"{paragraph(section.subject, 'muted')}{self._question(question) if question else ''}"
            f"{text}</section>\n"
        )

    def _question(self, question: Question) -> str:
        words = paragraph(question.kind, "caption") + notes.as_html(question.prompt, _formula)
        words += paragraph(question.task) + notes.choices(question.choices)
        with still(question.state, question.step, self._tick) as (drawings, caption):
            text = f'<div class="question">{words}</div>{_pictures(drawings)}{paragraph(caption)}'
        if working := question.working:
            formulas, key = "".join(recording.formulas(working)), "".join(recording.key(working))
            text += f'<div class="worked"><div>{formulas}</div><dl>{key}</dl></div>'
        return text + notes.code(question.code)

    def _body(self, section: Section, body: Body, budget: float) -> str:
        text = paragraph(body.solution, "solution") + notes.as_html(body.notes, _formula)
        text += notes.code(body.reference)
        if body.state is None:
            return text or paragraph("The lesson gives no solution.", "muted")
        if body.unrun:
            with still(body.state, None, self._tick) as (drawings, _):
                text += _pictures([] if section.question else drawings)
            return (
                text
                + paragraph(NOT_RUN, "warning")
                + "".join(notes.code(p.source) for p in body.unrun)
            )
        own = body.state.view.step
        with steps_of(body.state, self._tick) as steps:
            try:
                label = steps.at(own or END).label
            except ValueError as cause:
                return text + paragraph(str(cause), "warning")
            if side := _pictures(steps.side_panels(), "side"):
                side = f"<details open><summary>More of {label.lower()}</summary>{side}</details>"
            run, opening = recording.record(steps, self.pieces, own, _most_steps(section), budget)
        return text + self._player(section.number, run, opening) + side

    def _player(self, number: int, run: list[Recorded], opening: Recorded) -> str:
        total = run[-1].number + 1
        left_out = f"{len(run)} of its {total:,} steps, to keep the file small."
        return Template(_resource("player.html")).substitute(
            {name: self.pieces.in_page(numbers) for name, numbers in opening.slots.items()},
            number=number,
            last=len(run) - 1,
            position=run.index(opening),
            kept=left_out if len(run) < total else "every step.",
            steps=recording.for_script(run),
        )


def as_page(handout: Handout, report: Callable[[float], bool]) -> bytes:
    sections, done, parts = handout.sections, 0, list[str]()
    shares = [_most_steps(section) + 3 for section in sections]
    page = _Page(lambda: report(sum(shares[:done]) / sum(shares)))
    for done, section in enumerate(sections):
        # What a slide leaves unspent goes to those after it.
        spent = len(page.pieces.as_json()) + sum(map(len, parts))
        left = BUDGET - spent - STILLS * (len(sections) - done)
        parts.append(page.section(section, left * shares[done] / sum(shares[done:])))
    script = _resource("page.js")
    contents = (f'<li><a href="#slide-{s.number}">{escape(s.title)}</a></li>' for s in sections)
    text = Template(_resource("page.html")).substitute(
        title=escape(handout.title),
        introduction="".join(map(paragraph, (handout.summary, *handout.remarks))),
        contents="".join(contents),
        sections="".join(parts),
        pieces=page.pieces.as_json(),
        style=_resource("page.css"),
        script=script,
        digest=b64encode(sha256(script.encode()).digest()).decode(),
    )
    return text.encode(errors="replace")
