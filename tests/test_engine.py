from dataclasses import replace

import numpy as np
import pytest
from support import VIEW, example_spec, finished

from mlviz.data.sample import rows_for_testing
from mlviz.training.engine import Engine
from mlviz.training.messages import Move, Play, Request, Restart, Seek
from mlviz.training.run import END, Run
from mlviz.training.timeline import Timeline


@pytest.fixture
def ask():
    engine = Engine()
    return lambda spec, *commands, **more: engine.serve(
        Request((spec,), VIEW, commands=commands, **more)
    )


def descent(rate):
    return example_spec("logistic-regression", data=DATA, solver="batch", learning_rate=rate)


DATA = example_spec("logistic-regression").data


def test_stepping_back_shows_the_same_step(ask):
    spec = example_spec("svm")
    before = ask(spec, Move(5)).picture.sentence
    assert ask(spec, Move(3), Move(-3)).picture.sentence == before


def test_a_whole_step_passes_over_details(ask):
    spec = example_spec("svm")
    assert [ask(spec, Move(n, whole=True)).step for n in (1, 1, -1, -1, -1)] == [2, 4, 2, 0, 0]


def test_an_edit_while_paused_recomputes_to_the_same_step(ask):
    ask(descent(1), Seek(10))
    frame = ask(descent(0.1))
    assert (frame.step, frame.progress.edits) == (10, ())
    assert frame.progress.curves[0][10] == finished(descent(0.1)).timeline.columns()["loss"][10]


def test_an_edit_while_playing_carries_on_with_a_tick(ask):
    before = ask(descent(1), Play(10), playing=True).progress.curves[0][:11].copy()
    frame = ask(descent(0.1), Play(4), playing=True)
    assert frame.progress.edits == (11,)
    assert np.array_equal(frame.progress.curves[0][:11], before)
    assert frame.progress.curves[0][frame.step] < before[-1]
    assert ask(descent(0.1), Restart()).progress.edits == ()


def test_a_finished_run_stays_finished_through_poor_data(ask):
    spec = example_spec("svm")
    ask(spec, Seek(END))
    assert ask(replace(spec, data=spec.data.without(spec.data.y == 1))).picture is None
    assert ask(example_spec("svm", C=50)).ending == "converged"


def test_an_exception_is_reported_and_the_next_request_works(ask, caplog):
    spec = example_spec("svm")
    broken = replace(spec, algorithm=replace(spec.algorithm, draw=lambda now: 1 / 0))
    assert "ZeroDivisionError" in ask(broken, Move(1)).message
    assert "ZeroDivisionError" in caplog.text
    assert ask(spec, Move(1)).picture


def test_a_long_run_keeps_to_its_budget_with_both_ends_whole():
    run = Run(example_spec("optimizers", noise=1, max_iter=5000), budget=2**21)
    run.reach(END)
    assert run.timeline.size <= 2**21
    assert len(run.timeline.columns()["loss"]) == run.last + 1 == 10_001
    for step in (*range(100), *range(run.last - 100, run.last)):
        assert run.moment(step).step == step


def test_thinning_again_and_again_keeps_steps_from_the_middle():
    run = Run(example_spec("k-means"))
    run.reach(0)
    timeline, entry = Timeline(2**20), run.timeline.at_or_before(0)
    for _ in range(3000):
        timeline.append(entry.state, entry.site, 20_000, {})
    assert timeline.size <= timeline.budget
    assert timeline.at_or_before(2000).step > 1000


def test_new_points_do_not_reshuffle_the_held_out_ones():
    few, many = rows_for_testing(np.arange(100), 0.3, 1), rows_for_testing(np.arange(200), 0.3, 1)
    assert np.array_equal(few, many[:100])
    assert few.sum() == pytest.approx(30, abs=2)


def test_play_shows_every_step_of_a_run_that_is_too_slow_for_it(ask):
    spec = example_spec("svm")
    ask(spec)
    frames = [ask(spec, Play(4), playing=True, seconds=0) for _ in range(3)]
    assert [(frame.step, frame.progress.last) for frame in frames] == [(1, 2), (2, 3), (3, 4)]


def test_a_restart_that_was_queued_before_a_pane_closed_shows_the_pane_that_is_left(ask):
    journals = tuple(Run(descent(rate)).journal for rate in (1, 0.1))
    frame = ask(descent(0.1), Restart(journals))
    assert frame.picture
    assert frame.journals == journals[1:]
