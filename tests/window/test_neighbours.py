import pytest


def test_a_finished_search_follows_the_query(app):
    app.algorithm("hnsw")
    app.press("End")
    before, points = app.frame.picture.scene, len(app.points)
    app.drag(before.handles.xy[0], (0, 0), (0.3, 0.2))
    assert app.frame.picture.scene.handles.xy[0] == pytest.approx((0.3, 0.2), abs=0.05)
    assert app.frame.at_end
    assert len(app.points) == points


def test_asking_for_more_neighbours_than_points_is_survived(app):
    app.algorithm("hnsw")
    app.press("End")
    app.set("n_neighbors", 100)
    app.rest()
    assert "went wrong" not in app.frame.message
