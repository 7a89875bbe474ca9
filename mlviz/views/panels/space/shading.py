"""The colours of a surface: by its height, and by how it faces the light."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from mlviz.arrays import Floats, Ints
from mlviz.scene.marks import Role
from mlviz.views.panels.space.box import Terrain
from mlviz.views.plot.ramps import height_ramp, role_ramp
from mlviz.views.theme import by_theme, channels, look

LIGHT = np.array([-0.55, -0.3, 0.78])  # from the left, the front and above
DARKEST, LIGHTEST = 0.36, 0.3  # how far the light moves a colour towards black, and towards white
UNDERSIDE = 0.4  # of grey in its colour
TRANSLUCENT = 0.68
ENLARGEMENT = 4


def _ramp(roles: tuple[Role, Role] | None) -> Floats:
    return height_ramp() if roles is None else role_ramp(*roles)


def colours_of(terrain: Terrain, sides: tuple[float, float, float], light: float) -> Ints:
    """Premultiplied 0xAARRGGBB at each sample, for the upper side and for the underside."""
    surface, gaps = terrain.mesh.source, np.isnan(terrain.shades)
    ramp = _ramp(surface.roles).astype(np.float32).T
    base = ramp.take((np.where(gaps, 0, terrain.shades) * (ramp.shape[1] - 1)).astype(int), axis=1)
    by_y, by_x = np.gradient(terrain.z.astype(np.float32) * (sides[2] * (len(terrain.z) - 1) / 2))
    by_x, by_y = by_x / sides[0], by_y / sides[1]
    (left, front, above), length = LIGHT.tolist(), np.sqrt(1 + by_x**2 + by_y**2)
    facing = light * ((above - left * by_x - front * by_y) / length - above)
    lit = base + np.minimum(facing, 0).clip(-1) * (DARKEST * (1 + look().dark / 2)) * base
    lit += np.maximum(facing, 0) * LIGHTEST * (255 - base)
    grey = np.array(channels("muted"), np.float32)[:, None, None] * (0.5 if look().dark else 1)
    under = lit if surface.translucent else lit + UNDERSIDE * (grey - lit)
    opacity = np.where(gaps, np.float32(0), np.float32(TRANSLUCENT if surface.translucent else 1))
    red, green, blue = (np.stack([lit, under], axis=1) * opacity).astype(np.uint32)
    return np.asarray((255 * opacity).astype(np.uint32) << 24 | red << 16 | green << 8 | blue)


def as_image(pixels: Ints) -> QImage:
    """It shares their memory."""
    rows, columns = pixels.shape
    return QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32_Premultiplied)


@by_theme
@lru_cache(maxsize=4)
def texture_of(terrain: Terrain, sides: tuple[float, float, float], light: float) -> Ints:
    """The colours, enlarged smoothly, so that a pixel can take the nearest."""
    colours, side = colours_of(terrain, sides, light), ENLARGEMENT * len(terrain.z)
    image = as_image(stacked := colours.reshape(-1, len(terrain.z))).scaled(
        side, ENLARGEMENT * len(stacked), mode=Qt.TransformationMode.SmoothTransformation
    )
    return np.frombuffer(image.constBits(), np.uint32).reshape(2, side, side).copy()
