"""Run by test_presenting.py, in a process for each set of screens: Qt fixes them as it starts."""

import os
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from driver import LEFT
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from test_presenting import place, three_slides

from mlviz.document.slide import Script
from mlviz.lessons.decode import read_lesson
from mlviz.views import theme

THESE = os.environ.get("MLVIZ_TEST_SCREENS")


def needs(*screens):
    return pytest.mark.skipif(THESE not in screens, reason="for other screens")


def open_lesson(app, name, slide=0):
    lesson = read_lesson(Path(str(theme.RESOURCES / "lessons" / f"{name}.mlviz")))
    app.workspace.open(lesson.turned_to(slide))
    app.settle()


def is_cut(block, page):
    top = block.mapTo(page, QPoint()).y()
    return top < page.viewport().height() < top + block.height()


@needs("1024x600", "1024x768", "1366x768", "1920x1080")
def test_each_size_is_filled_and_reads_from_the_back(app):
    window, screen = app.window, app.window.screen().size()
    caption, inspector = window.transport.narration.caption, window.inspector
    app.press("F5")
    assert theme.look().scale >= {600: 1.25, 768: 1.4, 1080: 2.25}[screen.height()]
    assert theme.look().scale >= 1.5 or screen.width() < 1366
    slides = ("11-margins", 6), ("02-logistic", 5), ("03-bayes", 1), ("15-dimensions", 5)
    for lesson, slide in (*slides, ("06-forest", 0)):
        open_lesson(app, lesson, slide)
        if window.runs.concealed:
            app.press("Right")
        app.rest()
        app.qtbot.wait(30)
        assert window.size() == screen
        assert caption.fitted().font().pixelSize() * caption.scale >= screen.height() / 30 - 1e-9
        assert app.canvas.height() >= 0.48 * screen.height()
        assert window.header.notes.verticalScrollBar().maximum() == 0
        stack = inspector.inside if inspector.tab == "inside" else inspector.scores.panels
        cut = partial(is_cut, page=inspector.pages[inspector.tab])
        app.qtbot.waitUntil(lambda cut=cut, stack=stack: not any(map(cut, stack.blocks)))
        assert not stack.blocks[0].visibleRegion().isEmpty()
    stage = QRect(window.stage.mapTo(window, QPoint()), window.stage.size())
    for button in (*window.bar.buttons, window.transport.play):
        box = QRect(button.mapTo(window, QPoint()), button.size())
        assert min(box.width(), box.height()) >= 44
        assert window.rect().contains(box)
        assert not box.intersects(stage)
    for menu in (window.bar.tool.choices, window.bar.group.choices, window.bar.algorithm.choices):
        items = [menu.actionGeometry(action) for action in menu.actions()]
        assert np.min([item.height() for item in items]) >= 44


def present_on_two(app):
    three_slides(app)
    app.press("F5")
    presenter = app.window.presentation.presenter
    app.wait(presenter.isActiveWindow)
    return presenter


@needs("two")
def test_two_screens_share_the_slide_and_the_notes(app):
    window, (laptop, projector) = app.window, QApplication.screens()
    presenter, header = present_on_two(app), window.header
    assert (window.geometry(), presenter.geometry()) == (projector.geometry(), laptop.geometry())
    assert (presenter.notes.toPlainText(), presenter.upcoming.text()) == ("Say this.", "Next: Ask")
    assert (header.title.text, header.notes.isVisible()) == ("Run", False)
    for key in ("End", "Right"):
        QTest.keySequence(presenter, key)
        app.settle()
    assert (place(app), presenter.position.text()) == ((1, None), "2 of 3")
    assert (presenter.question.text, presenter.notes.text) == ("Why?", "The answer.")
    QTest.mouseClick(presenter.next, LEFT)
    assert (window.runs.concealed, header.notes.text) == (False, "Why?")
    QTest.mouseClick(presenter.swap, LEFT)
    assert (window.geometry(), presenter.geometry()) == (laptop.geometry(), projector.geometry())
    assert theme.look().scale == 2.25
    QTest.keySequence(presenter, "Esc")
    assert (window.presentation.presenter, window.isFullScreen()) == (None, False)
    assert header.notes.text == "The answer."


@needs("two")
def test_closing_the_presenters_window_puts_the_notes_on_the_slide(app):
    present_on_two(app).close()
    assert (app.window.isFullScreen(), app.window.header.notes.text) == (True, "Say this.")


@needs("two")
def test_unplugging_a_screen_loses_nothing(app, monkeypatch):
    """The offscreen platform cannot drop a screen while it runs, so Qt's news of it is played."""
    window, (laptop, projector) = app.window, QApplication.screens()
    present_on_two(app)
    app.press("Right", "Right")
    document = app.workspace.document
    with monkeypatch.context() as patch:
        patch.setattr(QApplication, "screens", lambda: [laptop])
        QApplication.instance().screenRemoved.emit(projector)
        app.wait(lambda: window.presentation.presenter is None)
        app.settle()
        assert (window.geometry(), window.header.notes.text) == (laptop.geometry(), "Say this.")
        assert (app.workspace.document, place(app)) == (document, (0, 2))
    QApplication.instance().screenAdded.emit(projector)
    app.wait(lambda: window.presentation.presenter)
    assert window.geometry() == projector.geometry()


@needs("mirrored")
def test_screens_that_mirror_each_other_count_as_one(app):
    three_slides(app)
    app.press("F5")
    assert (app.window.presentation.presenter, app.window.header.notes.text) == (None, "Say this.")


def move_to(app, screen):
    app.window.setScreen(screen)
    app.window.move(screen.geometry().topLeft())
    app.wait(lambda: app.window.screen() is screen)


@needs("two")
def test_the_interfaces_size_follows_a_move_to_another_screen(app):
    (laptop, projector), large = QApplication.screens(), app.window.commands.scales[1.5]
    large.trigger()
    assert theme.look().scale == 1.5
    move_to(app, projector)
    app.wait(lambda: theme.look().scale == 1)
    assert (large.isEnabled(), large.isChecked()) == (False, False)
    assert app.window.minimumSizeHint().width() <= projector.size().width()
    move_to(app, laptop)
    app.wait(lambda: theme.look().scale == 1.5)
    assert (large.isEnabled(), large.isChecked()) == (True, True)


@needs("two")
def test_a_presentation_follows_the_systems_move_to_another_screen(app):
    app.press("F5")
    assert theme.look().scale == 2.25
    move_to(app, QApplication.screens()[1])
    app.wait(lambda: theme.look().scale == 1.4)


@needs("dense")
def test_formulas_are_drawn_again_for_a_denser_screen(app):
    app.press("Ctrl+M")
    app.write_script(Script("Sum", "It is $x + y$."))
    pictures = app.window.header.notes.document()
    app.wait(lambda: pictures.formulas)
    (before,) = (image.width() for image in pictures.formulas.values())
    move_to(app, QApplication.screens()[1])
    app.wait(lambda: any(image.width() >= 2 * before - 1 for image in pictures.formulas.values()))
