from threading import Event, Thread

import pytest

from mlviz.views import priority
from mlviz.views.priority import give_way, gui_first


@pytest.fixture
def job(monkeypatch):
    monkeypatch.setattr(priority, "LONGEST_WAIT", 60)
    went_on = Event()
    return Thread(target=lambda: (give_way(), went_on.set()), daemon=True), went_on


def test_a_job_waits_until_the_outermost_part_is_over(job):
    thread, went_on = job
    with gui_first():
        with gui_first():
            thread.start()
        give_way()  # the GUI thread never waits for itself
        assert not went_on.wait(0.05)
    assert went_on.wait(30)


def test_an_error_on_the_gui_thread_lets_jobs_go_on(job):
    thread, went_on = job
    with pytest.raises(ZeroDivisionError), gui_first():
        _ = 1 / 0
    thread.start()
    assert went_on.wait(30)


def test_a_job_that_the_gui_thread_waits_for_goes_on(job, monkeypatch):
    thread, went_on = job
    monkeypatch.setattr(priority, "LONGEST_WAIT", 0.01)
    with gui_first():
        thread.start()
        assert went_on.wait(30)


def test_a_busy_job_pauses_once_in_each_turn(monkeypatch):
    now, pauses = [0.0], []
    monkeypatch.setattr(priority, "perf_counter", lambda: now[0])
    monkeypatch.setattr(priority, "sleep", pauses.append)

    def work():
        for piece in range(40):
            now[0] = 1 + 0.101 * piece * priority.LONGEST_TURN
            give_way()

    thread = Thread(target=work)
    thread.start()
    thread.join()
    assert pauses == [priority.PAUSE] * 4
