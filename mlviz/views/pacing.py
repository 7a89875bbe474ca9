"""How often the side panels are redrawn while the canvas has to keep up."""

from time import perf_counter

SHORTEST_LAG, LONGEST_LAG = 0.11, 0.33  # seconds by which the panels may trail the canvas
# With these, the lag settles where about one frame in twenty is late.
GIVE_WAY, RECOVER = 1.2, 0.99


class PanelPace:
    def __init__(self) -> None:
        self.lag = SHORTEST_LAG
        self._behind_since: float | None = None

    def may_skip(self) -> bool:
        self._behind_since = self._behind_since or perf_counter()
        return perf_counter() - self._behind_since < self.lag

    def caught_up(self) -> None:
        self._behind_since = None

    def note_frame(self, late: bool) -> None:
        """On a machine that cannot draw everything in time, the canvas comes first."""
        self.lag = min(max(self.lag * (GIVE_WAY if late else RECOVER), SHORTEST_LAG), LONGEST_LAG)
