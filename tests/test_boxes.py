import pytest
from support import example_spec, finished

from mlviz.maths.notation import Digits, Name, joined
from mlviz.training.workings import workings_of
from mlviz.views.inspector.boxes import box_of, lines_of, to_typeset
from mlviz.views.typesetting import drawing_of, typeset


def test_each_new_pair_of_the_svm_needs_no_typesetting():
    run = finished(example_spec("svm"))

    def names(steps):
        workings = (workings_of(run, run.moment(s), None, "", lambda: False) for s in steps)
        return to_typeset(tuple(n for w in workings for f in w.working.formulas for n in f.shown))

    assert names(range(21, 31)) <= names(range(1, 21))


def test_a_line_breaks_after_a_comma(qapp):
    first, second = lines_of(joined([Digits("11111"), Digits("22222")], ","), {}, 16, 70)
    assert first.width > box_of(Digits("11111"), {}, 16).width + 2
    assert second.width == pytest.approx(16 + box_of(Digits("22222"), {}, 16).width)


@pytest.mark.parametrize("tex", ["E_{53}", r"\theta_{11,2}", "K_{i,63}", r"\text{link}_{4}"])
def test_a_subscript_set_as_text_takes_the_typesetters_room(qapp, tex):
    (stem,) = to_typeset((Name(tex),))
    assert stem == tex.partition("_")[0]
    box = box_of(Name(tex), {stem: drawing_of(typeset(stem))}, 19)
    assert box.width == pytest.approx(drawing_of(typeset(tex)).viewBoxF().width(), abs=2.5)
