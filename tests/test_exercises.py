"""Posing and judging each kind of exercise."""

from dataclasses import replace

import numpy as np
import pytest
from answers import written
from sklearn.neighbors import KNeighborsClassifier

from mlviz.algorithms.example import BY_HAND
from mlviz.algorithms.registry import ALGORITHMS, find
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.shapes import Shape
from mlviz.data.typed import typed_number
from mlviz.document import edits
from mlviz.document.document import Document
from mlviz.document.exercise import Answer, Goal, Predict, WorkItOut
from mlviz.document.slide import Script, Slide, SlideState, View
from mlviz.exercises.authoring import askable, with_script
from mlviz.exercises.functions import cases_of, compare
from mlviz.exercises.goals import answer_on, judged_value
from mlviz.exercises.posing import pose
from mlviz.exercises.references import FUNCTIONS
from mlviz.lessons.decode import decode
from mlviz.lessons.encode import encode
from mlviz.maths.blanks import Blank, blanked
from mlviz.maths.notation import latex
from mlviz.training.examples import data_of
from mlviz.usercode import calls


def by_hand(id, step):
    algorithm = find(id)
    title = next(title for title in algorithm.presets if BY_HAND in title)
    setup = edits.with_preset(edits.opening(algorithm), title, algorithm.presets[title].data)
    return SlideState(setup, View(step))


def asking(state, exercise, controls=()):
    return with_script(Slide(state), Script(controls=controls, exercise=exercise))


def text_of(working):
    lines = (latex(line) for formula in working.formulas for line in formula.lines)
    return " ; ".join([*lines, *(entry.value for entry in (*working.key, *working.linked))])


@pytest.mark.parametrize("id", ALGORITHMS)
def test_any_named_number_of_any_algorithm_can_be_hidden(id):
    found = askable(by_hand(id, 1))
    assert len({each.blank for each in found.quantities}) == len(found.quantities) > 0
    for hidden in found.quantities[:: max(len(found.quantities) // 8, 1)]:
        for with_numbers in (True, False):
            last = blanked(found.formulas, hidden, with_numbers).formulas[-1]
            assert "?" in "".join(map(latex, last.lines))


def test_a_hidden_number_is_nowhere_to_be_read_and_is_judged_with_a_tolerance():
    posed = pose(asking(by_hand("k-means", 2), WorkItOut(blank=Blank(r"\mu_{k}", 1, (0,)))))
    right = np.mean([3, 5, 7, 7])
    assert "5.5" not in text_of(posed.working)
    verdicts = [posed.check(Answer(number=right * each)) for each in (1.009, 1.02, -1)]
    assert [each.right for each in verdicts] == [True, False, False]
    assert "close" in verdicts[1].words
    assert "sign" in verdicts[2].words
    assert all("5.5 " not in each.words.replace("−5.5", "") for each in verdicts[1:])


def test_numbers_are_typed_in_the_usual_ways():
    assert {typed_number(text) for text in ("-0.25", "−0,25", " -1/4 ", "-2.5e-1")} == {-0.25}
    for text in ("", "nan", "1/0", "__import__('os')", "1e999"):
        with pytest.raises(ValueError, match="is not a number"):
            typed_number(text)


def test_a_prediction_must_be_near_where_it_goes_and_not_where_it_was():
    check = pose(asking(by_hand("k-means", 2), Predict(mark="centroids", which=1))).check
    places = (5.5, 3.5), (5.1, 3.9), (4.5, 3), (3, 2)
    assert [check(Answer(place=xy)).right for xy in places] == [True, True, False, False]


def test_a_picked_point_is_the_nearest_to_the_click_and_is_not_named():
    posed = pose(asking(by_hand("perceptron", 3), Predict(mark="i")))
    assert [posed.check(Answer(place=xy)).right for xy in ((-1.2, 1.4), (0, 0))] == [True, False]
    assert not any(map(str.isdigit, posed.task))


def test_what_a_step_does_not_have_cannot_be_asked():
    with pytest.raises(ValueError, match="neither moves nor picks"):
        asking(by_hand("k-means", 1), Predict(mark="centroids"))
    with pytest.raises(ValueError, match="do not have the number"):
        asking(by_hand("k-means", 1), WorkItOut(blank=Blank("z")))


def goal_on(data, target=0.8, **more):
    setup = edits.with_values(edits.opening(find("knn"), data), {"n_neighbors": 1})
    goal = Goal(metric="accuracy", target=target, **more)
    return asking(SlideState(setup), goal, ("n_neighbors",))


def test_a_goal_is_judged_on_fresh_points_of_the_shape():
    shape = Shape("overlapping", 200, 0.6)
    setup = edits.with_data(edits.opening(find("knn")), Drawing.of(shape))
    setup = edits.with_test_share(edits.with_values(setup, {"n_neighbors": 1}), 0)
    goal = Goal(metric="accuracy", target=0.99)
    slide = asking(SlideState(setup), goal, ("n_neighbors",))
    given, fresh = (
        shape.points(),
        replace(shape, size=2000, seed=slide.script.exercise.secret).points(),
    )
    expected = KNeighborsClassifier(21).fit(given.X, given.y).score(fresh.X, fresh.y)
    assert judged_value(slide, Answer(settings={"n_neighbors": 21})) == pytest.approx(expected)


def test_a_tables_held_back_rows_leave_the_slide_are_saved_and_come_back():
    wine = data_of(replace(find("knn").example, data=Real("wine")))[0]
    slide = goal_on(wine, target=0.5, at_least=False)
    assert len(slide.captured.setup.points) == pytest.approx(2 / 3 * len(wine), abs=2)
    (again,) = decode(encode(Document((slide,), has_slides=True)).encode()).slides
    answer = Answer(settings={"n_neighbors": 9})
    assert judged_value(again, answer) == judged_value(slide, answer)
    assert len(with_script(again, Script()).captured.setup.points) == len(wine)


def test_a_goal_that_is_met_already_or_has_too_few_rows_is_refused():
    with pytest.raises(ValueError, match="meets that goal already"):
        goal_on(Shape("blobs").points(), target=0.5)
    with pytest.raises(ValueError, match="needs a ready shape or 30 rows"):
        goal_on(Shape("blobs", 12).points())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda s: edits.with_values(s, {"weights": "distance"}), "not a setting that may be"),
        (lambda s: edits.with_points(s, s.points.added(np.eye(2), 0)), "At most 1 point may be"),
        (lambda s: edits.with_points(s, s.points.without(s.points.y == 0)), "must stay as they"),
        (lambda s: replace(s, seed=3), "The seed"),
        (lambda s: edits.with_algorithm(s, find("svm")), "The goal is for"),
    ],
)
def test_a_goals_rules_are_kept(change, words):
    slide = goal_on(Shape("overlapping", 90, 0.8).points(), 0.99, most_points=1)
    with pytest.raises(ValueError, match=words):
        answer_on(replace(slide, draft=SlideState(change(slide.captured.setup))))


@pytest.mark.parametrize(
    ("function", "body", "hint"),
    [
        ("squared_error_gradient", "return X.T @ (y - X @ w) / len(y)", "The sign is wrong."),
        ("squared_error_gradient", "return X.T @ (X @ w - y)", "a 1/n is missing"),
        ("squared_error_gradient", "return X @ (X @ w - y) / len(y)", "Rows for columns"),
        ("means", "return np.array([X[labels == j].mean(0) for j in range(k)]).T", "Rows for col"),
        ("assign", "return ((X[:, None] - centroids) ** 2).sum(2).argmin(0)", "Rows for columns"),
        ("entropy", "return sum(-np.log(np.mean(y == c)) for c in y) / len(y)", "in nats"),
        ("entropy", "print(y)", "yours returns nothing"),
        ("entropy", "return y[99]", "yours raises IndexError on line 8"),
        ("entropy", "import os; os._exit(1)", "crashed"),
    ],
)
def test_a_slip_gets_its_own_hint(function, body, hint):
    verdict = compare(function, written(function, body))
    assert not verdict.right
    assert hint in verdict.words


def test_the_smallest_input_that_differs_is_shown():
    body = "return sum(-np.log2(np.mean(y == c)) for c in y) / len(y) + (len(y) > 3)"
    shown = compare("entropy", written("entropy", body)).words.partition(")")[0]
    assert shown.count(",") + 1 == 4


def test_an_endless_function_is_stopped(monkeypatch):
    monkeypatch.setattr(calls, "LIMIT_SECONDS", 0.3)
    assert "takes more than" in compare("entropy", written("entropy", "while True: pass")).words


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_inputs_tell_every_slip_from_the_reference(name):
    function = FUNCTIONS[name]
    for slip in function.slips.values():
        pairs = ((slip(**case), function.reference(**case)) for case in cases_of(name))
        assert any(np.shape(a) != np.shape(b) or not np.allclose(a, b) for a, b in pairs)
