"""What lies behind a surface or a plane."""

from collections.abc import Callable, Sequence

import numpy as np

from mlviz.arrays import Bools, Floats, Ints
from mlviz.views.panels.space.box import Terrain
from mlviz.views.panels.space.projection import Projection

Screen = Callable[[Floats], Bools]  # says which places are behind it
ON_IT = 0.03  # a place this near a surface's height lies on it
GRAZING = 1.0  # pixels by which a ridge must rise over a place to hide it
PIECE, MOST_PIECES = 0.025, 48  # into which a line is cut, to be hidden piece by piece


class Horizon:
    """The surface, followed away from the eye up each column of pixels.

    What it has covered so far lies between the lowest and the highest pixel that it has reached.
    It shows its upper side where it rises above those, and its underside where it sinks below.
    """

    def __init__(self, terrain: Terrain, view: Projection, columns: Floats, samples: int) -> None:
        self.terrain, self.view, self.columns = terrain, view, columns
        right = (columns - view.centre[0]) / view.scales[0]
        by_right, by_away = np.linalg.inv(view.ground)
        # Where each column's line enters the floor's square, and where it leaves.
        level = right[:, None] * by_right
        pace = np.where(np.abs(by_away) < 1e-9, 1e-9, by_away)
        ends = (np.sign(pace) * np.array([-1, 1])[:, None, None] - level) / pace
        self.near, far = ends[0].max(axis=1), ends[1].min(axis=1)
        self.length = np.maximum(far - self.near, 0)
        self.start = (level + self.near[:, None] * by_away).T.astype(np.float32)
        self.way = (self.length[:, None] * by_away).T.astype(np.float32)
        self.shares = np.linspace(0, 1, samples, dtype=np.float32)
        x, y = self.start[:, :, None] + self.way[:, :, None] * self.shares
        near, length = (
            view.rise[0] * a.astype(np.float32)[:, None] for a in (self.near, self.length)
        )
        self.up = near + length * self.shares + view.rise[1] * terrain.height_at(x, y)
        self.highest = np.maximum.accumulate(self.up, axis=1)
        self.lowest = np.minimum.accumulate(self.up, axis=1)

    def seen_at(self, ups: Floats) -> tuple[Bools, Floats]:
        """For each column and height, whether the surface is seen there.

        For those where it is, also the share of the column's way, negative for the underside.
        """
        reached = np.hstack([self.lowest[:, ::-1], self.highest])
        seen = (reached[:, :1] <= ups) & (ups <= reached[:, -1:])
        apart = np.arange(len(reached))[:, None] * (np.ptp(reached[:, [0, -1]]) + 9.0)
        shares = np.tile(np.r_[-self.shares[::-1], self.shares].astype(float), len(reached))
        # Set apart, the columns make one rising sequence, and so need one call.
        found = np.interp((ups + apart)[seen], (reached + apart).ravel(), shares)
        return seen, found.astype(np.float32)

    def hides(self, places: Floats) -> Bools:
        (x, y, z), (cell, away, past_edge) = places.T, self._nearest_samples(places)
        up = self.view.rise[0] * away + self.view.rise[1] * z
        highest, over = self.highest.take(cell) - GRAZING, z - self.terrain.height_at(x, y)
        covered = np.where(over > 0, up < highest, self.lowest.take(cell) + GRAZING < up)
        behind = np.where(np.abs(over) < ON_IT, self._behind_ridge(cell), covered)
        return np.asarray(behind & past_edge)

    def hides_own(self, places: Floats) -> Bools:
        """For places that lie on the surface."""
        cell, _, past_edge = self._nearest_samples(places)
        return self._behind_ridge(cell) & past_edge

    def _behind_ridge(self, cell: Ints) -> Bools:
        """What lies on it is judged by the nearest sample, or a steep slope would swallow it."""
        return np.asarray(self.up.take(cell) < self.highest.take(cell) - GRAZING)

    def _nearest_samples(self, places: Floats) -> tuple[Ints, Floats, Bools]:
        """Also how far away each place is, and whether it is beyond the surface's near edge."""
        view, columns = self.view, self.columns
        right, away = view.ground.T @ places.T[:2]
        spacing = columns[1] - columns[0]
        nearest = np.rint((view.centre[0] + view.scales[0] * right - columns[0]) / spacing)
        column = np.clip(nearest, 0, len(columns) - 1).astype(np.intp)
        share = (away - self.near[column]) / np.maximum(self.length[column], 1e-9)
        samples = len(self.shares)
        cell = column * samples + (np.clip(share, 0, 1) * (samples - 1)).astype(np.intp)
        return cell, away, (nearest == column) & (share > 0)


def plane_screen(corners: Floats, view: Projection) -> Screen:
    outline, following = view.pixels(corners), np.roll(corners, -1, axis=0)
    normal = np.cross(corners, following).sum(axis=0)
    normal *= np.sign(normal @ view.towards_eye) / (np.linalg.norm(normal) or 1)
    inwards = (view.pixels(following) - outline)[:, ::-1] * (-1, 1)
    inwards *= np.sign(((outline.mean(axis=0) - outline) * inwards).sum())
    least = (inwards * outline).sum(axis=1)[:, None]

    def hides(places: Floats) -> Bools:
        within = (inwards @ view.pixels(places).T > least).all(axis=0)
        return np.asarray(within & (places @ normal < corners[0] @ normal - 1e-6))

    return hides


def layers_of(places: Floats, screens: Sequence[Screen]) -> Ints:
    """The first screen that each place is behind, or the number of screens if it is behind none."""
    layers = np.full(len(places), len(screens))
    for n in reversed(range(len(screens))):
        layers[screens[n](places)] = n
    return layers


def clipped(ends: Floats, reach: float) -> tuple[Floats, Ints]:
    """The parts of segments that are in the box, and which segments they are of."""
    if np.abs(ends).max(initial=0) <= reach:
        return ends, np.arange(len(ends))
    start, way = ends[:, 0], ends[:, 1] - ends[:, 0]
    pace = np.where(np.abs(way) < 1e-12, 1e-12, way)
    first = ((-reach * np.sign(pace) - start) / pace).max(axis=1, initial=0)
    last = ((reach * np.sign(pace) - start) / pace).min(axis=1, initial=1)
    kept = np.flatnonzero(first < last)
    shares = np.column_stack([first, last])[kept, :, None]
    return start[kept, None] + shares * way[kept, None], kept


def split(ends: Floats, screens: Sequence[Screen]) -> tuple[Floats, Ints, Ints]:
    """Segments cut where they pass behind a screen: the parts, their segments, and their layers."""
    if not (screens and len(ends)):
        return ends, np.arange(len(ends)), np.full(len(ends), len(screens))
    start, way = ends[:, 0], ends[:, 1] - ends[:, 0]
    lengths = np.sqrt(np.einsum("ij,ij->i", way, way))
    counts = np.clip(np.ceil(lengths / PIECE), 1, MOST_PIECES).astype(int)
    segment = np.repeat(np.arange(len(ends)), counts)
    piece = np.arange(len(segment)) - np.repeat(counts.cumsum() - counts, counts)
    middles = ((piece + 0.5) / counts[segment])[:, None]
    layers = layers_of(start.take(segment, axis=0) + middles * way.take(segment, axis=0), screens)
    first = np.flatnonzero((piece == 0) | (layers != np.roll(layers, 1)))
    last, segment = np.append(first[1:], len(piece)) - 1, segment[first]
    shares = np.column_stack([piece[first], piece[last] + 1]) / counts[segment, None]
    return start[segment, None] + shares[:, :, None] * way[segment, None], segment, layers[first]
