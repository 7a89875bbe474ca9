import json
import re
from dataclasses import replace
from html.parser import HTMLParser
from importlib.resources import files
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog

from mlviz.algorithms.program import Program
from mlviz.algorithms.registry import find
from mlviz.cli import main
from mlviz.data.drawing import Drawing, Extract
from mlviz.data.objective import SURFACES
from mlviz.data.points import Points
from mlviz.document.document import Document
from mlviz.document.exercise import MultipleChoice, WorkItOut
from mlviz.document.setup import PaneSetup, Setup
from mlviz.document.slide import Script, Slide, SlideState, View
from mlviz.exercises.homework import student_copy
from mlviz.exercises.numbers import formulas_at
from mlviz.exercises.posed import AtStep, run_to
from mlviz.lessons.encode import encode
from mlviz.maths.blanks import quantities
from mlviz.maths.working import plain_number
from mlviz.training.run import END
from mlviz.usercode.algorithm import algorithm_of
from mlviz.views import theme
from mlviz.views.handouts import mathml, notes, page, sheets
from mlviz.views.handouts.writing import write_handout

MARKUP = '</script><img src="//a" onerror=b>$title'
ROWS = np.array([[1, 1], [3, 1], [1, 4], [5, 4], [7, 6], [7, 3.3]])


def state(step=END, algorithm=None, name="x1"):
    points = Points.of(ROWS, np.zeros(6, dtype=int))
    points = replace(points, column_names=(name, "x2"))
    pane = PaneSetup(algorithm or find("k-means"))
    if algorithm is None:
        pane = pane.with_params(replace(pane.params, n_clusters=2))
    data = Drawing.of(Extract("", points, points.plane.axes))
    return SlideState(Setup((pane,), data, True), View(step))


def lesson(*slides, title="Means"):
    return Document(slides, has_slides=True, title=title)


class Page(HTMLParser):
    """Its elements and text, outside and inside the answers, and the steps of its players."""

    def __init__(self, text):
        super().__init__()
        self.elements, self.scripts, self.words, self.answers, self._open = [], [], "", "", []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag in ("details", "script", "style"):
            self._open.append(dict(attributes).get("class") or dict(attributes).get("type") or tag)

    def handle_endtag(self, tag):
        if tag in ("details", "script", "style"):
            self._open.pop()

    def handle_data(self, data):
        if "application/json" in self._open:
            self.scripts.append(json.loads(data))
        elif "answer" in self._open:
            self.answers += f"{data} "
        elif not {"script", "style"} & set(self._open):
            self.words += f"{data} "

    @property
    def images(self):
        return [attributes for tag, attributes in self.elements if tag == "img"]

    def recorded(self, player=0):
        return [number for number, _, _ in self.scripts[player]]


@pytest.fixture
def export(qapp, tmp_path):
    theme.apply(qapp, theme.Look())

    def write(document, answers=True, kind="html"):
        write_handout(document, path := tmp_path / f"a.{kind}", "a", answers, lambda _: False)
        return Page(path.read_text(encoding="utf-8")) if kind == "html" else path.read_bytes()

    return write


def test_the_page_has_every_step_of_a_short_run_and_loads_nothing(export):
    made = export(lesson(Slide(state(0), Script("Start", r"The mean is $\frac{a}{b}$, *so*."))))
    assert made.recorded() == list(range(AtStep(state()).step + 1))
    assert "is a recording" in made.words
    assert "every step" in made.words
    assert {"mfrac", "em", "mark", "input"} <= {tag for tag, _ in made.elements}
    addresses = [a[name] for _, a in made.elements for name in ("src", "href") if name in a]
    assert all(each.startswith(("data:", "#")) for each in addresses)
    assert all(image["alt"] for image in made.images)
    assert "centroid" in made.images[0]["alt"]
    (*_, (_, label, slots)), pieces = made.scripts
    last = {name: "".join(pieces[n] or "" for n in numbers) for name, numbers in slots.items()}
    assert label in last["words"]
    assert ("<img" in last["pictures"], "<math" in last["formulas"]) == (True, True)
    assert "argmin" in "".join(re.findall("<mark>(.*?)</mark>", last["code"]))


def test_steps_are_left_out_to_keep_to_the_budget(export, monkeypatch, tmp_path):
    monkeypatch.setattr(page, "BUDGET", 400_000)
    long = SlideState(Setup((PaneSetup(find("optimizers")),), SURFACES["bowl"]), View(7))
    made = export(lesson(Slide(long)))
    last = max(run_to(journal, END).last for journal in long.journals)
    assert {0, 1, 7, last} <= set(made.recorded())
    assert 200_000 < (tmp_path / "a.html").stat().st_size < 440_000
    assert f"{len(made.recorded())} of its {last + 1} steps" in made.words


def test_a_users_text_stays_text(export):
    script = Script(
        MARKUP, f"{MARKUP} [a](//b) ![c](//d) $\\text{{<b>}}\\href{{//e}}{{f}}$", MARKUP
    )
    choice = replace(script, exercise=MultipleChoice(choices=(MARKUP, "b"), right=0))
    slides = Slide(state(0, name=MARKUP)), Slide(state(), choice)
    made = export(lesson(*slides, title=MARKUP))
    pieces = Page("".join(filter(None, made.scripts[-1])))
    for _, attributes in (*made.elements, *pieces.elements):
        assert "onerror" not in attributes
        assert not attributes.get("src", attributes.get("href", "")).startswith("//")
    assert made.words.count(MARKUP) >= 6  # the title twice, a slide's twice, a prompt, a choice
    assert MARKUP in made.answers
    assert MARKUP in made.images[0]["alt"]


@pytest.mark.parametrize("latex", [r"\text{</mtext><b>}", r"\href{//a}{b}", r"\style{a:b}{c} < d"])
def test_a_formula_holds_only_maths(latex):
    for element in ElementTree.fromstring(mathml.of_latex(latex)).iter():
        assert element.tag.startswith("m")
        assert not {"href", "style"} & element.attrib.keys()


def test_a_formula_in_code_or_that_cannot_be_read_stays_as_typed():
    written = notes.as_html("$a$ and $\\frac{$\n\n    $b$", lambda formula, _: f"[{formula.latex}]")
    assert written == "<p>[a] and $\\frac{$</p>\n<pre>$b$</pre>"


@pytest.fixture(scope="module")
def asking():
    """A lesson with a question and a blank, and the number in the blank."""
    hidden = quantities(formulas_at(AtStep(at := state(3))))
    inertia = list(hidden)[-1]
    question = Slide(state(), Script("Ask", "They split in two.", "What happens?"))
    blank = Slide(
        at, Script("Work", "Add them up.", "Find it.", exercise=WorkItOut(blank=inertia.blank))
    )
    return lesson(question, blank), plain_number(inertia.value)


def test_answers_wait_behind_a_disclosure_or_are_left_out(export, asking):
    document, number = asking
    results = "They split in two.", "Add them up.", number, "Converged"
    whole = export(document)
    assert all(each in whole.answers and each not in whole.words for each in results)
    for made in (export(document, answers=False), export(student_copy(document))):
        assert not any(each in made.words for each in results)
        assert ("What happens?" in made.words, " ? " in made.words) == (True, True)
        assert (made.answers, made.scripts, len(made.images)) == ("", [[]], 2)
        assert "centroid" not in made.images[0]["alt"]


def test_the_pdf_has_vector_figures_and_the_worked_step(export, asking, monkeypatch):
    document, number = asking
    written, text = [], sheets.Sheets.text
    monkeypatch.setattr(
        sheets.Sheets, "text", lambda s, html: (written.append(html), text(s, html))
    )
    export(document, kind="pdf")
    assert all(each in "".join(written) for each in ("They split", number, "The code that ran"))
    written.clear()
    plain = export(lesson(document.slides[0]), answers=False, kind="pdf")
    assert ("What happens?" in "".join(written), "They split" in "".join(written)) == (True, False)
    assert b"/Subtype /Image" not in plain


def test_long_notes_go_on_over_pages(export):
    made = export(lesson(Slide(state(), Script(notes="A line.\n\n" * 300))), kind="pdf")
    assert len(re.findall(rb"/Type /Page\b", made)) > 5


def test_code_runs_only_when_that_is_asked_for(qapp, tmp_path, capsys):
    source = (files("mlviz_resources") / "templates" / "my_kmeans.py").read_text(encoding="utf-8")
    source += f"\nopen({str(ran := tmp_path / 'ran')!r}, 'w').close()\n"
    own = algorithm_of(Program("mine.py", source, "kmeans"))
    (file := tmp_path / "a.mlviz").write_text(encode(lesson(Slide(state(END, own)))), "utf-8")
    command = ["export", str(file), "-o", str(out := tmp_path / "a.html")]
    assert (main(command), ran.exists()) == (0, False)
    assert "--run-code" in capsys.readouterr().err
    words = Page(out.read_text(encoding="utf-8")).words
    assert ("was not run" in words, source.strip() in words) == (True, True)
    assert (main([*command, "--run-code"]), ran.exists()) == (0, True)
    assert Page(out.read_text(encoding="utf-8")).recorded()


@pytest.mark.parametrize("options", [["a.html", "--slide", "1"], ["a.pdf", "--panel", "roc"]])
def test_options_for_one_figure_are_refused(tmp_path, capsys, options):
    (file := tmp_path / "a.mlviz").write_text(encode(lesson(Slide(state()))), "utf-8")
    assert main(["export", str(file), "-o", str(tmp_path / options[0]), *options[1:]]) == 2
    assert "--slide" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [file]


def test_the_window_exports_without_the_answers_and_can_cancel(app, tmp_path):
    (folder := tmp_path / "out").mkdir()
    app.press("Ctrl+M")
    app.write_script(Script("Ask", "The secret.", "What happens?"))
    app.window.commands.export_lesson.trigger()
    app.answer("Without the answers")
    app.wait(lambda: isinstance(QApplication.activeModalWidget(), QFileDialog))
    app.name_file(out := folder / "a.html")
    app.back_in_the_window()
    before = out.read_text(encoding="utf-8")
    assert ("What happens?" in before, "The secret." in before) == (True, False)

    app.window.handouts.export(True, out)
    app.wait(lambda: app.window.notices.shown.keys() - {"handout"})
    (cancel,) = (
        b
        for b in app.window.findChildren(QAbstractButton)
        if b.text() == "Cancel" and b.isVisible()
    )
    cancel.click()
    app.finish_tasks()
    assert (list(folder.iterdir()), out.read_text(encoding="utf-8")) == ([out], before)
    app.window.handouts.export(True, folder / "none" / "a.pdf")
    app.finish_tasks()
    assert "Cannot write a.pdf" in app.complaint()
