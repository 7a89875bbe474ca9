from driver import LEFT, pixels_of
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest


def view(app, column, key):
    return app.window.stage.picture.columns[column].views[key]


def test_a_typed_message_is_judged_at_once(app):
    app.algorithm("text-naive-bayes")
    app.press("End")
    assert "classified as spam" in app.frame.picture.sentence
    app.set("message", "meeting notes for the team")
    app.wait(lambda: app.frame.at_end and "classified as ham" in app.frame.picture.sentence)


def test_hovering_a_document_lights_it_on_the_map(app):
    app.algorithm("lsi")
    app.press("End")
    app.rest()
    documents, plot = view(app, 0, "documents"), view(app, 1, "map")
    QTest.mouseMove(documents, QPoint(60, 10))
    app.wait(lambda: documents.links.hovered == documents.panel.passages[0].id)
    assert documents.links.hovered in plot.panel.marks[2].ids
    lit = pixels_of(documents)
    documents.links.clear()
    assert (pixels_of(documents) != lit).any()


def test_a_new_user_is_chosen_rated_and_undone(app):
    app.algorithm("matrix-factorization")
    app.press("End")
    grid, before = view(app, 0, "ratings"), app.workspace.setup.data
    cell = grid.layout_now().cell(9, 0).center().toPoint()
    QTest.mouseClick(grid, LEFT, pos=QPoint(20, cell.y()))
    app.wait(lambda: "Viewer 10 has rated nothing" in app.frame.picture.sentence)
    QTest.mouseClick(grid, LEFT, pos=cell)
    app.type(grid.editor, "5")
    app.wait(lambda: "top recommendation for Viewer 10" in app.frame.picture.sentence)
    app.press("Ctrl+Z")
    assert app.workspace.setup.data is before
    app.wait(lambda: "Viewer 10 has rated nothing" in app.frame.picture.sentence)
