"""What a surface hides, against rays followed to the eye in small steps."""

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from mlviz.arrays import Bounds
from mlviz.scene.marks import pointwise
from mlviz.scene.space import Camera, Space, Surface
from mlviz.training.meshes import sampled_space
from mlviz.views.panels.space.box import Box
from mlviz.views.panels.space.hiding import plane_screen
from mlviz.views.panels.space.projection import Projection
from mlviz.views.panels.space.surface import RESTING, SurfacePicture

ROOM = QRectF(0, 0, 800, 500)
PLACES = np.random.default_rng(0).uniform(-0.98, 0.98, (500, 3))

pytestmark = pytest.mark.parametrize(
    "camera", [Camera(30, 30), Camera(-100, 10), Camera(180, 60), Camera(90, 0), Camera(0, 85)]
)


def hills(xy):
    return 0.8 * np.sin(3 * xy[..., 0]) * np.cos(2 * xy[..., 1])


def slope(xy):
    return 0.5 * xy[..., 0] - 0.2 * xy[..., 1]


def blocked(heights, view):
    way = view.towards_eye / np.linalg.norm(view.towards_eye)
    rays = PLACES[:, None] + np.linspace(0, 3.5, 1500)[:, None] * way
    assert view.pixels(rays[:, -1]) == pytest.approx(view.pixels(PLACES))
    above = rays[..., 2] > heights(rays)
    return ((above != above[:, :1]) & (np.abs(rays[..., :2]) <= 1).all(axis=-1)).any(axis=1)


def hilly(camera):
    marks, labels = (Surface("hills", pointwise(hills)),), ("x", "y", "z")
    panel = Space("hills", "", marks, Bounds(-1, 1, -1, 1), labels, (-1, 1))
    box = Box.of(sampled_space(panel, True, lambda: False))
    view = Projection.fitted(camera, box.sides, 0, ROOM)
    return view, SurfacePicture(box.terrain, view, ROOM, 1, RESTING).horizon


def test_a_surface_hides_its_own_lines_as_it_does_any_mark_on_it(camera):
    _, horizon = hilly(camera)
    places = horizon.terrain.under(PLACES[:, :2])
    assert np.array_equal(horizon.hides_own(places), horizon.hides(places))


def test_a_surface_hides_what_is_behind_it(camera):
    view, horizon = hilly(camera)
    hidden = horizon.hides(PLACES)
    # What lies on the surface is meant to show, whichever side of it rounding has put it.
    clear = np.abs(PLACES[:, 2] - hills(PLACES)) > 0.05
    assert 0.1 < hidden.mean() < 0.9
    assert np.mean((hidden == blocked(hills, view))[clear]) > 0.97


def test_a_plane_dims_what_is_behind_it(camera):
    floor = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
    view = Projection.fitted(camera, (1, 1, 0.6), 0, ROOM)
    behind = plane_screen(np.column_stack([floor, slope(floor)]), view)(PLACES)
    assert np.mean(behind == blocked(slope, view)) > 0.99
