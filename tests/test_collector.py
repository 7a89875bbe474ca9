import gc
import weakref

from mlviz.views.collector import FULL_IN_A_PAUSE, PAUSE_TICKS, Collector


class Knot:
    def __init__(self):
        self.itself = self


def test_old_garbage_waits_for_a_pause(request):
    request.addfinalizer(gc.enable)
    gc.disable()
    knot, idle = Knot(), False
    alive = weakref.ref(knot)
    gc.collect()
    for _ in range(FULL_IN_A_PAUSE + 1):
        gc.collect(1)
    del knot
    collector = Collector(lambda: idle)
    for _ in range(3 * PAUSE_TICKS):
        collector.tick()
    assert alive()
    idle = True
    for _ in range(PAUSE_TICKS + 1):
        collector.tick()
    assert not alive()
