"""What a slide's notes show."""

import pytest
from PySide6.QtCore import QObject, Qt

from mlviz.views.markdown import NotesView
from mlviz.views.workers import Worker

PICTURE = "\ufffc"


@pytest.fixture
def shown(qtbot):
    worker = Worker(owner := QObject())
    qtbot.addWidget(view := NotesView(worker))

    def show(text):
        done = []
        view.show_notes(text)
        worker.submit(lambda: True, done.append)
        qtbot.waitUntil(lambda: bool(done), timeout=60_000)
        return view.document()

    yield show
    worker.stop()
    owner.deleteLater()


def test_a_displayed_formula_has_a_centred_line_to_itself(shown):
    document = shown("So \\(a\\) is $$\nb\n$$ and `$c$`.\n\n$$d$$\n\nEnd")
    lines = [f"So {PICTURE} is ", PICTURE, "and $c$.", PICTURE, "End"]
    assert document.toPlainText().split("\n") == lines
    sides = [document.findBlockByNumber(n).blockFormat().alignment() for n in range(5)]
    assert [n for n, side in enumerate(sides) if side == Qt.AlignmentFlag.AlignHCenter] == [1, 3]


def test_what_is_not_typeset_is_shown_as_it_was_typed(shown):
    deep = "$" + r"\frac{1}{1+" * 16 + "*x*" + "}" * 16 + "$"
    document = shown(f"[a](#$b$) {deep} $c$\n\n    $d$")
    assert document.toPlainText() == f"a {deep} {PICTURE}\n$d$"


def test_long_notes_turn_to_plain_text_and_say_how_much_is_left_out(shown):
    text = shown("**a** $b$ " * 100_000).toPlainText()
    assert (text.count(PICTURE), text.count("$b$"), text.count("**a**")) == (100, 1900, 1000)
    assert text.endswith("980,000 more characters.")
