"""From the box, which runs from -1 to 1 along each axis, to pixels, orthographically."""

import math
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from mlviz.arrays import Floats
from mlviz.immutable import immutable
from mlviz.scene.space import Camera

WIDENING = 0.8  # by which a box may be stretched across a wide panel


def _wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def as_seen(camera: Camera) -> Camera:
    """The same view, by its angles alone."""
    return Camera(0, 90) if camera.from_above else camera._replace(azimuth=_wrapped(camera.azimuth))


def turned(camera: Camera, across: float, down: float) -> Camera:
    seen = as_seen(camera)
    elevation = min(max(seen.elevation + down, 0), 90)
    return Camera(round(_wrapped(seen.azimuth + across), 1), round(elevation, 1), seen.zoom)


def on_the_way(start: Camera, end: Camera, share: float) -> Camera:
    """By the shorter way round."""
    start, end = as_seen(start), as_seen(end)
    return Camera(
        start.azimuth + share * _wrapped(end.azimuth - start.azimuth),
        start.elevation + share * (end.elevation - start.elevation),
        start.zoom + share * (end.zoom - start.zoom),
    )


def flatness_of(camera: Camera) -> float:
    """1 for the flat map, falling to 0 as the camera leaves it."""
    seen = as_seen(camera)
    return max((seen.elevation - 60) / 30, 0) * max(1 - abs(seen.azimuth) / 90, 0)


@immutable
class Projection:
    camera: Camera  # as seen
    sides: tuple[float, float, float]  # the box's proportions
    centre: tuple[float, float]  # in pixels
    scales: tuple[float, float]  # pixels for a unit of the sides, across and up

    @classmethod
    def fitted(
        cls, camera: Camera, sides: tuple[float, float, float], equal_axes: int, area: QRectF
    ) -> "Projection":
        """The box keeps its size as it turns, and comes to fill the area as it flattens."""
        camera, flatness, (width, depth, height) = as_seen(camera), flatness_of(camera), sides
        tilt, radius = math.radians(camera.elevation), math.hypot(width, depth)
        wide = radius + flatness * (width - radius)
        tall = (radius + flatness * (depth - radius)) * math.sin(tilt) + height * math.cos(tilt)
        across, up = max(area.width(), 1) / (2 * wide), max(area.height(), 1) / (2 * tall)
        least = min(across, up)
        scales = np.array([min(across, least * (1 + WIDENING * math.cos(tilt))), least])
        if equal_axes == 3:
            scales[0] = least
        elif not equal_axes:
            scales += flatness * ((across, up) - scales)
        across, up = (scales * camera.zoom).tolist()
        return cls(camera, sides, (area.center().x(), area.center().y()), (across, up))

    @property
    def flatness(self) -> float:
        return flatness_of(self.camera)

    @property
    def is_flat(self) -> bool:
        return self.flatness > 0.99

    @cached_property
    def ground(self) -> Floats:
        """From x and y to how far a place is to the right, and away along the floor."""
        angle = math.radians(self.camera.azimuth)
        cos, sin = math.cos(angle), math.sin(angle)
        width, depth, _ = self.sides
        return np.array([[width * cos, width * sin], [-depth * sin, depth * cos]])

    @cached_property
    def rise(self) -> tuple[float, float]:
        """The pixels that a place moves up for a unit away along the floor, and for a unit of z."""
        tilt = math.radians(self.camera.elevation)
        return self.scales[1] * math.sin(tilt), self.scales[1] * self.sides[2] * math.cos(tilt)

    @cached_property
    def matrix(self) -> Floats:
        """From x, y and z to pixels right and down, and to nearness."""
        (right, away), tilt = self.ground.T, math.radians(self.camera.elevation)
        return np.array(
            [
                [*(self.scales[0] * right), 0],
                [*(-self.rise[0] * away), -self.rise[1]],
                [*(-math.cos(tilt) * away), self.sides[2] * math.sin(tilt)],
            ]
        )

    @cached_property
    def towards_eye(self) -> Floats:
        """The direction in the box along which a place stays on its pixel."""
        return np.asarray(self.matrix[2] / np.square(self.sides))

    def pixels(self, places: Floats) -> Floats:
        flat = (self.matrix[:2] @ places.reshape(-1, 3).T + np.array(self.centre)[:, None]).T
        return np.asarray(flat.reshape(*places.shape[:-1], 2))

    def nearness(self, places: Floats) -> Floats:
        return np.asarray(places @ self.matrix[2])
