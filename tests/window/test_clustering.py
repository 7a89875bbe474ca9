from driver import LEFT
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest


def click_plot(app, key, across, down):
    app.rest()
    plot = app.window.inspector.inside.views[key]
    area = plot.area
    spot = QPoint(int(area.left() + across * area.width()), int(area.top() + down * area.height()))
    QTest.mouseClick(plot.viewport(), LEFT, pos=spot)
    app.settle()


def test_the_k_distance_plot_sets_eps(app):
    app.algorithm("dbscan")
    app.press("End")
    click_plot(app, "k-distance", 0.5, 0.02)
    assert "1 cluster and 0 noise points" in app.frame.message
    click_plot(app, "k-distance", 0.5, 0.98)
    assert "every point is noise" in app.frame.message


def test_the_dendrogram_is_cut_where_it_is_clicked(app):
    app.algorithm("hierarchical")
    app.press("End")
    click_plot(app, "dendrogram", 0.5, 0.02)
    assert set(app.frame.picture.scene.grouping.groups) == {0}
    click_plot(app, "dendrogram", 0.5, 0.8)
    assert (
        len(set(app.frame.picture.scene.grouping.groups))
        == app.workspace.setup.values["n_clusters"]
        > 3
    )
    assert app.frame.at_end


def test_the_bic_plot_sets_the_number_of_components(app):
    app.algorithm("gaussian-mixture")
    click_plot(app, "bic", 0.97, 0.5)
    assert app.workspace.setup.values["n_components"] == 8
