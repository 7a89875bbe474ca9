import gc
import weakref

from mlviz.views.collector import FULL_IN_A_PAUSE, NEW_OBJECTS, PAUSE_TICKS, Collector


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


def test_young_garbage_waits_one_tick_after_the_user_acts(request):
    request.addfinalizer(gc.enable)
    gc.disable()
    collector, idle = Collector(lambda: idle), True
    collector.tick()
    alive, idle = [weakref.ref(Knot()) for _ in range(2 * NEW_OBJECTS)], False
    collector.tick()
    assert alive[0]()
    collector.tick()
    assert not alive[0]()
