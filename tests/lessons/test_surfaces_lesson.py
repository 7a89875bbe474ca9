import numpy as np
import pytest
from figures import accuracy, changed

from mlviz.arrays import Bounds


def marks(space):
    return {mark.key: mark for mark in space.marks}


def raised(run):
    return marks(run.scene.on_request["surface"]())


def test_only_the_optimizers_with_momentum_reach_the_lowest_point(slide, says):
    gd, momentum, nesterov, *_ = slide("surfaces", "A map is a surface from above")
    says("local minimum, at {}", gd.now.loss)
    says("roll on to {}", momentum.now.loss)
    says("roll on to {}", nesterov.now.loss)


def test_residuals_run_straight_up_from_the_plane(slide, says):
    (run,) = slide("surfaces", "A plane through the points")
    drawn = marks(run.scene.columns[0][0])
    sticks, corners = drawn["residuals"].paths, drawn["prediction"].corners
    ways, on_plane = sticks[:, 0] - sticks[:, 1], np.vstack([corners, sticks[:, 1]])
    assert not ways[:, :2].any()
    assert on_plane[:, 2] == pytest.approx(
        on_plane[:, :2] @ run.model["coef"] + run.model["intercept"]
    )
    says("the MSE is {}", np.mean(ways[:, 2] ** 2))


def test_the_bowl_is_as_high_as_each_lines_error(slide):
    (run,) = slide("surfaces", "Squared error is a bowl")
    x, y = run.now.data.features[:, 0], run.now.data.y
    (bowl,) = (panel for panel in run.scene.panels() if panel.key == "contours")
    height = marks(bowl)["loss"].heights(np.array([0.9]), np.array([1.5]))
    assert height.item() == pytest.approx(np.mean((0.9 * (x - x.mean()) + 1.5 - y) ** 2))


def test_the_sigmoid_is_a_half_along_the_boundary(slide, says):
    (run,) = slide("surfaces", "The sigmoid over two features")
    (w1, w2), b = np.ravel(run.model["coef"]), np.ravel(run.model["intercept"])
    for x2 in np.array([[-2.0], [0], [3]]):
        says("passes {}", raised(run)["regions"].heights(-(b + w2 * x2) / w1, x2).item())


def test_longer_weights_always_lower_the_loss_unless_they_are_penalised(slide):
    (run,) = slide("surfaces", "A bowl with no bottom")
    free, penalised = run.now.state, changed(run, penalty="l2").now.state
    assert accuracy(run) == 100
    assert free.objective(1.5 * free.w) < free.objective(free.w)
    assert penalised.objective(1.5 * penalised.w) > penalised.objective(penalised.w)


def test_the_plane_cuts_the_bowl_between_the_rings(slide):
    (run,) = slide("surfaces", "A plane in feature space")
    drawn = marks(run.scene.columns[0][0])
    cut, points = drawn["boundary"].paths[0, :-1, :2], drawn["points"].xyz[:, :2]
    radii = np.linalg.norm(cut - cut.mean(axis=0), axis=1)
    assert radii == pytest.approx(radii[0])
    inside = np.linalg.norm(points - cut.mean(axis=0), axis=1) < radii[0]
    assert inside.tolist() == (run.now.data.y == 1).tolist()


@pytest.mark.parametrize("step", [0, 5, 20])
def test_the_volume_under_the_density_stays_one(slide, step):
    (run,) = slide("surfaces", "A mixture is a sum of Gaussians", step)
    heights = raised(run)["density"].heights(*Bounds(-10, 10, -10, 10).axes(201, 201))
    assert heights.sum() * 0.1**2 == pytest.approx(1, abs=0.02)


def test_the_plane_keeps_nearly_all_the_variance(slide, says):
    (run,) = slide("surfaces", "Your turn: find the thin direction")
    errors = np.diff(marks(run.scene.columns[0][0])["errors"].paths, axis=1)
    lost = np.square(errors).sum() / len(errors) / run.now.data.X.var(axis=0).sum()
    says("keep {}%", 100 * (1 - lost))
