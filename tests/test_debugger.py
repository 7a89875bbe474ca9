"""Recording a fit's variables, and stepping into it."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from support import VIEW, example_spec, finished, states

from mlviz.algorithms.base import Algorithm
from mlviz.algorithms.variables import Unkept
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Regions
from mlviz.training.engine import Engine
from mlviz.training.messages import Into, Move, Out, Pointed, Request, Seek
from mlviz.training.run import Run
from mlviz.training.spec import checked_spec
from mlviz.training.workings import with_scratch

BY_HAND = example_spec("k-means/By hand")


@dataclass
class Tally:
    seen: list


def perceptron(data, params, random, start):
    X, y = data.X, 2 * data.y - 1
    w, b, tally = np.zeros(2), 0.0, Tally([])
    for epoch in range(3):
        # Correct each mistake
        for x, t in zip(X, y, strict=True):
            if t * (w @ x + b) <= 0:
                w += t * x
                b += t
        w *= 0.5
        tally.seen.append(epoch)
        yield


def bare(fit, shape="separable"):
    return checked_spec(Algorithm(id="mine", fit=fit), Shape(shape, 30).points(), {})


def asker(spec, **standing):
    engine = Engine()
    return lambda *commands, **more: engine.serve(
        Request((spec,), VIEW, commands=commands, **standing | more)
    )


def variables(frame):
    return {each.name: each for each in frame.picture.workings.variables}


def test_updates_in_place_keep_their_history_and_the_rest_is_shared():
    first, second, third = states(finished(bare(perceptron)))
    assert len({tuple(state.w) for state in (first, second, third)}) == 3
    assert [state.tally.seen for state in (first, third)] == [(0,), (0, 1, 2)]
    assert second.before.w is first.w
    assert third.y is first.y


def test_an_algorithm_with_no_explanation_shows_its_code_its_variables_and_a_picture():
    frame = asker(bare(perceptron))(Move(1))
    assert frame.picture.workings.listing.block.startswith("# Correct each mistake\nfor x, t in")
    assert (variables(frame)["w"].changed, variables(frame)["X"].changed) == (True, False)
    assert isinstance(frame.picture.scene.marks[0], Regions)

    def nearest_mean(data, params, random, start):
        means = data.X[:3].copy()
        labels = ((data.X[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)
        yield "assign"
        del labels

    scene = asker(bare(nearest_mean, "blobs"))().picture.scene
    assert [(type(mark), mark.key) for mark in scene.marks] == [(Dots, "means")]
    assert set(scene.grouping.groups) == {0, 1, 2}


def test_a_large_scratch_variable_is_computed_again_even_after_an_edit():
    spec = example_spec("k-means", Shape("blobs", 2000))
    run = Run(spec)
    run.reach(4)
    run.carry_on(replace(spec, data=spec.data.without(spec.data.ids < 50)), 4)
    run.reach(7)
    for step, rows in ((7, 1950), (3, 2000), (5, 1950)):
        stored = run.moment(step)
        assert stored.state.distances == Unkept((rows, 3))
        whole = with_scratch(run, stored, lambda: False).state
        assert np.array_equal(whole.distances.argmin(axis=1), stored.state.labels)


def test_step_into_goes_to_lines_and_then_into_a_helper_and_back():
    ask = asker(BY_HAND)
    ask(Seek(2))
    lines = [ask(Into())] + [ask(Move(1)) for _ in range(4)]
    assert [frame.picture.workings.listing.block[:14] for frame in lines[2:]] == [
        "iteration += 1",
        "sizes = np.bin",
        "for k in np.fl",
    ]
    assert {frame.step for frame in lines} == {2}
    moved = variables(ask(Move(1)))["centroids"]
    assert moved.changed
    assert moved.value.tolist() == [[1, 2.5], [3, 2]]
    assert variables(ask(Move(-1)))["centroids"].value.tolist() == [[0, 2], [3, 2]]
    assert "squared_errors" in ask(Move(5)).picture.workings.listing.block
    helper = ask(Into(), Move(1))
    assert helper.picture.workings.in_helper
    assert variables(helper)["errors"].value[0] == 1.5**2
    assert ask(Out()).finer == "line 10 of 11"
    assert (ask(Move(1), Move(1)).finer, ask().step) == ("", 2)
    assert ask(Into(), Move(-1)).step == 1


def test_a_pass_through_a_network_opens_into_its_layers_and_steps_keep_their_numbers():
    ask = asker(example_spec("neural-network"))
    ask(Seek(3))
    layers = [ask(Into()), ask(Move(1)), ask(Move(1))]
    assert [variables(frame)["k"].value for frame in layers] == [3, 2, 1]
    assert [frame.finer for frame in layers] == [f"part {n} of 4" for n in (1, 2, 3)]
    assert ask(Into()).finer.startswith("line 1 of")
    assert (ask(Move(1, whole=True)).step, ask().finer) == (9, "")
    assert ask(Move(1), Into()).picture.title == "Forward through one layer"


def test_a_slow_replay_takes_several_requests_and_loses_no_command():
    ask = asker(example_spec("svm"))
    ask(Seek(40))
    frame = ask(Into(), Move(1), seconds=0)
    assert not frame.arrived
    while not frame.arrived:
        frame = ask(seconds=0)
    assert (frame.step, frame.finer[:7]) == (40, "line 2 ")


def test_a_branch_that_was_not_taken_is_not_highlighted():
    listing = asker(example_spec("svm/By hand"))(Seek(2)).picture.workings.listing
    skipped = [listing.lines[n].strip() for n in sorted(listing.skipped)]
    assert skipped == ["L = max(0, a_i + a_j - C)", "H = min(C, a_i + a_j)"]
    ask = asker(example_spec("neural-network/By hand"))
    layers = ask(Seek(3), Into()), ask(Move(1))
    assert [len(frame.picture.workings.listing.skipped) for frame in layers] == [2, 0]


def test_an_else_that_was_not_taken_is_not_highlighted():
    ask = asker(example_spec("logistic-regression/By hand: Newton's method"))
    listing = ask(Seek(2)).picture.workings.listing
    skipped = [listing.lines[n].strip() for n in sorted(listing.skipped)]
    assert skipped == ["else:", "H = loss.softmax_hessian(p)"]


def test_a_branch_that_the_pass_before_took_is_not_highlighted():
    listing = asker(example_spec("dbscan/By hand"))(Seek(2)).picture.workings.listing
    skipped = [listing.lines[n].strip() for n in sorted(listing.skipped)]
    assert skipped == ['yield "noise"', "continue"]


def test_a_loop_that_did_not_go_round_is_not_highlighted_and_its_test_says_false():
    ask = asker(example_spec("logistic-regression/By hand: Newton's method"))
    listing = ask(Seek(3)).picture.workings.listing
    assert [listing.lines[n].strip() for n in listing.skipped] == ["t /= 2"]
    tested = ask(Into(), Move(1)).picture
    assert tested.sentence == "while loss(w + t * d) > limit:   →   False"


def test_a_condition_that_holds_says_true():
    ask = asker(example_spec("neural-network/By hand"))
    ask(Seek(3), Into(), Move(1))
    assert ask(Into(), Move(1)).picture.sentence == "if k < L:   →   True"


def test_an_edit_leaves_the_inside_of_a_step():
    engine = Engine()
    assert engine.serve(Request((BY_HAND,), VIEW, commands=(Seek(2), Into()))).finer
    edited = replace(BY_HAND, data=BY_HAND.data.without(BY_HAND.data.ids == 0))
    frame = engine.serve(Request((edited,), VIEW))
    assert (frame.step, frame.finer) == (2, "")


def test_a_number_is_plotted_over_the_run_and_an_array_is_shown():
    ask = asker(BY_HAND)
    ask(Seek(99))
    (path,) = ask(watched="inertia").picture.workings.watched.marks[0].paths
    assert np.array_equal(path[:, 1], ask().progress.curves[0])
    grid = ask(watched="centroids").picture.workings.watched
    assert [grid.text(0, 0), grid.text(1, 1)] == ["1.67", "4.33"]


@pytest.mark.parametrize(
    ("pointed", "lit"),
    [
        (Pointed("centroids"), [[0, 2], [3, 2]]),
        (Pointed("centroids", part=(1, 2)), [[3, 2]]),
        (Pointed("X", row=3), [[5, 4]]),
    ],
)
def test_what_is_pointed_at_is_lit_on_the_canvas(pointed, lit):
    marks = asker(BY_HAND, pointed=pointed)(Seek(1)).picture.marks
    assert [mark.xy.tolist() for mark in marks if mark.key.startswith("lit")] == [lit]
