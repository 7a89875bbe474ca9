from driver import LEFT, pixels_of
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from mlviz.views.theme import channels


def diagram_of(app):
    app.algorithm("neural-network")
    app.press("End")
    app.rest()
    return app.window.inspector.inside.views["network"]


def test_hovering_a_unit_shows_it_on_the_canvas(app):
    diagram = diagram_of(app)
    before = app.pixels()
    QTest.mouseMove(diagram, diagram.boxes()[1][2].center().toPoint())
    app.wait(lambda: app.frame.picture.marks[0].legend == "unit 3 of layer 1")
    app.wait(lambda: (app.pixels() != before).any(axis=-1).mean() > 0.5)
    QTest.mouseMove(diagram, diagram.rect().topLeft() + QPointF(2, 2).toPoint())
    app.wait(lambda: app.frame.picture.marks[0].legend == "boundary")


def test_edges_show_their_sign_and_tell_their_weight(app):
    diagram = diagram_of(app)
    source, target = diagram.boxes()[2][0], diagram.boxes()[3][0]
    middle = (source.center() + target.center()) / 2
    text = diagram.tip(middle).text
    assert text == diagram.panel.edge_text(2, 0, 0)
    red, green, _ = pixels_of(diagram)[round(middle.y()), round(middle.x())]
    expected = channels("negative" if "−" in text else "positive")
    assert (red > green) == (expected[0] > expected[1])


def test_the_buttons_add_units_and_remove_a_layer(app):
    diagram = diagram_of(app)
    for button, sizes in ((1, (5, 2)), (2, (5, 1)), (2, (5,))):
        QTest.mouseClick(diagram, LEFT, pos=diagram.buttons()[button][0].center().toPoint())
        app.rest()
        assert app.workspace.setup.values["hidden_layer_sizes"] == sizes
        assert [len(layer.units) for layer in diagram.panel.layers] == [2, *sizes, 1]
