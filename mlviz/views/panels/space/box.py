"""A panel's marks in the box's own units, from -1 to 1, in which they also glide."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from mlviz.arrays import Floats
from mlviz.immutable import immutable
from mlviz.scene.marks import Mark
from mlviz.scene.space import Arrow3D, Dots3D, Lines3D, Plane3D, Space
from mlviz.training.meshes import Mesh
from mlviz.views.plot.item import mix

FAR = 1e6  # where a run has diverged to
THINNEST = 0.02  # of a side, as a share of the longest
PLACES: dict[type[Mark], tuple[str, ...]] = {
    Dots3D: ("xyz",),
    Lines3D: ("paths",),
    Plane3D: ("corners",),
    Arrow3D: ("tail", "tip"),
}


@immutable(eq=False)
class Terrain:
    """A mesh in the box."""

    mesh: Mesh
    z: Floats  # a row for each y. Where there is a gap it is on the floor or the ceiling
    shades: Floats  # from 0 to 1, and NaN in a gap

    def height_at(self, x: Floats, y: Floats) -> Floats:
        """Beyond its edge it is as at the edge."""
        last = len(self.z) - 1
        across, up = (np.clip((a + 1) * (last / 2), 0, last - 1e-3) for a in (x, y))
        column, row = np.floor(across), np.floor(up)
        cell = (row * (last + 1) + column).astype(np.intp)
        across -= column
        z, by_x, by_y, by_both = (part.take(cell) for part in self._cells)
        return np.asarray(z + across * by_x + (up - row) * (by_y + across * by_both))

    @cached_property
    def _cells(self) -> tuple[Floats, ...]:
        z = self.z.astype(np.float32)
        by_x, by_y = np.roll(z, -1, axis=1) - z, np.roll(z, -1, axis=0) - z
        return z, by_x, by_y, np.roll(by_x, -1, axis=0) - by_x

    @cached_property
    def lines(self) -> tuple[Floats, Floats, Floats]:
        """Its contours, its level and its rim, with a row of NaN between two lines."""
        along, ones = np.linspace(-1, 1, len(self.z)), np.ones(len(self.z))
        rim = np.c_[np.r_[along, ones, -along, -ones], np.r_[-ones, along, ones, -along]]
        return self.under(self.mesh.contours), self.under(self.mesh.level), self.under(rim)

    def under(self, xy: Floats) -> Floats:
        """The places on it, for places on the floor."""
        x, y = np.nan_to_num(xy).reshape(-1, 2).T
        return np.concatenate([xy, self.height_at(x, y).reshape(*xy.shape[:-1], 1)], axis=-1)


@immutable(eq=False)
class Box:
    ranges: Floats  # the low and the high end of x, y and z, in the user's units
    sides: tuple[float, float, float]
    terrain: Terrain | None
    marks: tuple[Mark, ...]  # all but the surface

    @classmethod
    def of(cls, panel: Space) -> "Box":
        mesh = next((mark for mark in panel.marks if isinstance(mark, Mesh)), None)
        z_range = mesh.z_range if mesh else panel.z_range or (0, 1)
        ranges = np.array([panel.bounds[:2], panel.bounds[2:], z_range], dtype=float)
        middle, half = ranges.mean(axis=1), np.maximum(np.ptp(ranges, axis=1) / 2, 1e-300)

        def inside(places: Floats) -> Floats:
            n = places.shape[-1]
            return np.asarray(np.fmin(np.fmax((places - middle[:n]) / half[:n], -FAR), FAR))

        def moved(mark: Mark) -> Mark:
            places: dict[str, Any] = {n: inside(getattr(mark, n)) for n in PLACES[type(mark)]}
            return replace(mark, **places)

        with np.errstate(all="ignore"):
            marks = tuple(moved(mark) for mark in panel.marks if mark is not mesh)
        sides, shared = np.array([1, 1, panel.tallness]), half[: panel.equal_axes]
        sides[: len(shared)] = np.maximum(shared / shared.max(initial=0), THINNEST)
        return cls(ranges, tuple(sides.tolist()), _terrain(mesh) if mesh else None, marks)

    def raised(self, places: Floats) -> Floats:
        """Those with no z lie on the surface, or on the floor."""
        if places.shape[-1] == 3:
            return places
        if self.terrain:
            return self.terrain.under(places)
        return np.concatenate([places, -np.ones((*places.shape[:-1], 1))], axis=-1)

    def all_raised(self, each: list[Floats]) -> list[Floats]:
        """The same for many arrays, with one look at the surface."""
        flat = [places.reshape(-1, 2) for places in each if places.shape[-1] == 2]
        whole = self.raised(np.concatenate([np.zeros((0, 2)), *flat]))
        parts = iter(np.split(whole, np.cumsum([len(places) for places in flat], dtype=int)))
        return [p if p.shape[-1] == 3 else next(parts).reshape(*p.shape[:-1], 3) for p in each]

    def reached_from(self, origin: "Box", share: float) -> "Box":
        """That share of the way from an earlier step's."""
        before, old, new = {(type(m), m.key): m for m in origin.marks}, origin.terrain, self.terrain
        if old and new and old is not new and old.z.shape == new.z.shape:
            new = Terrain(new.mesh, mix(old.z, new.z, share), mix(old.shades, new.shades, share))
        marks = tuple(_glided(before.get((type(m), m.key)), m, share) for m in self.marks)
        return replace(self, terrain=new, marks=marks)


@lru_cache(maxsize=8)
def _terrain(mesh: Mesh) -> Terrain:
    """The same mesh gives the same terrain, whose picture can then be kept."""
    low, high = mesh.z_range
    return Terrain(mesh, 2 * (mesh.heights - low) / (high - low) - 1, mesh.shades)


def _glided(origin: Mark | None, mark: Mark, share: float) -> Mark:
    if origin is None:
        return mark
    moved: dict[str, Any] = {}
    for name in PLACES[type(mark)]:
        old, new = getattr(origin, name), getattr(mark, name)
        if old.shape == new.shape:
            moved[name] = mix(old, new, share)
        elif old.ndim == 3 and old.shape[::2] == new.shape[::2] and old.shape[1] < new.shape[1]:
            tip = mix(old[:, -1:], new[:, -1:], share)  # a path that has grown glides by its tip
            moved[name] = np.concatenate([new[:, : old.shape[1]], tip], axis=1)
    return replace(mark, **moved)
