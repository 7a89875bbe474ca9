from importlib.metadata import version

from mlviz.algorithms.registry import FOR_BEGINNERS


def test_the_tips_follow_what_is_done_and_are_shown_once(app):
    tour = app.window.tour
    app.algorithm(FOR_BEGINNERS)
    tour.offer()
    assert "Space" in tour.words.text()
    app.press("End")
    assert "step back" in tour.words.text()
    app.press("Left")
    assert "step back" in tour.words.text()
    app.press("Left", "Left")
    assert "add a point" in tour.words.text()
    app.click((0, 0.1))
    assert tour.lessons.isVisible()
    tour.lessons.click()
    assert app.dialog().windowTitle() == "Ready lessons"
    tour.offer()
    assert tour.isHidden()


def test_the_tips_outlast_a_choice_of_algorithm_until_they_ask_for_one(app):
    tour = app.window.tour
    app.algorithm(FOR_BEGINNERS)
    tour.offer()
    app.algorithm("k-means")
    assert tour.isVisible()
    app.press("End", "Home")
    assert "add a point" in tour.words.text()
    app.click((0, 0.1))
    app.algorithm("svm")
    assert tour.isHidden()


def test_help_gives_the_version(app):
    app.window.commands.about.trigger()
    assert version("mlviz") in app.window.notices.shown["about"].text.text()
