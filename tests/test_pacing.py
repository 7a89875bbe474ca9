from itertools import accumulate

import pytest

from mlviz.views.pacing import StepClock

TICK = 0.016


def shown(speed, waits):
    clock, steps = StepClock(), []
    for now in accumulate(waits):
        clock.tick(speed, now)
        steps.append(clock.take())
    return steps


@pytest.mark.parametrize("speed", [0.5, 4, 15, 30, 60, 240])
def test_play_keeps_to_its_speed(speed):
    assert sum(shown(speed, [TICK] * 625)) == pytest.approx(10 * speed, abs=2)


def test_one_late_frame_skips_no_step_and_leaves_no_frame_empty():
    steps = shown(60, [TICK, TICK, 2.5 * TICK, *[TICK] * 20])
    assert set(steps) == {1}


def test_a_machine_that_draws_slowly_skips_steps_to_keep_the_speed():
    assert sum(shown(60, [0.04] * 250)) == pytest.approx(600, abs=3)


@pytest.mark.parametrize(("speed", "most"), [(4, 1), (60, 4)])
def test_a_long_stall_is_not_made_up_for_at_once(speed, most):
    assert max(shown(speed, [TICK, 3, *[TICK] * 20])) == most
