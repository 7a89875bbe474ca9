"""macOS's keys, menus and trackpad, as far as they can be tried on another system."""

import ast
import re
from pathlib import Path

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QNativeGestureEvent, QPointingDevice
from PySide6.QtWidgets import QApplication, QTableView
from test_turning import surface

from mlviz.views import keys
from mlviz.views.panels.diagram import DiagramView

NEEDS_FN = re.compile(r"\b(F\d+|Del|Home|End|PgUp|PgDown|Ins)$")
# Minimise, hide, the Dock, Spotlight, switching, logging out, screenshots, VoiceOver and so on.
SYSTEMS_OWN = {
    *("Ctrl+M", "Ctrl+Alt+M", "Ctrl+H", "Ctrl+Alt+H", "Ctrl+Alt+D", "Ctrl+Space", "Ctrl+Tab"),
    *("Ctrl+`", "Ctrl+,", "Ctrl+Shift+Q", "Ctrl+Shift+3", "Ctrl+Shift+4", "Ctrl+Shift+5"),
    *("Ctrl+F5", "F11", "Shift+F11", "Ctrl+Alt+Esc", "Ctrl+Alt+W", "Ctrl+?"),
}


@pytest.fixture
def mac(monkeypatch, request):
    monkeypatch.setattr(keys, "ON_MAC", True)
    return request.getfixturevalue("app")


def test_every_command_has_a_key_of_its_own_that_needs_no_fn(mac):
    listed = [[key.toString() for key in action.shortcuts()] for action in mac.window.actions()]
    assert [names for names in listed if names and NEEDS_FN.search(names[0])] == []
    every = [name.replace("Del", "Backspace") for names in listed for name in names]
    assert len(every) == len(set(every)) > 90
    assert not SYSTEMS_OWN & set(every)


def test_slides_are_made_turned_and_deleted_with_those_keys(mac):
    mac.press("Ctrl+Shift+M", "Alt+Right")
    assert mac.frame.at_end
    mac.press("Ctrl+Shift+M", "Ctrl+Up")
    assert (len(mac.workspace.document.slides), mac.workspace.document.current) == (2, 0)
    mac.press("Ctrl+Shift+Backspace")
    assert len(mac.workspace.document.slides) == 1
    before = len(mac.points)
    mac.press("Ctrl+4")
    (table,) = (each for each in mac.window.findChildren(QTableView) if each.isVisible())
    table.setFocus()
    table.selectRow(0)
    mac.press("Backspace")
    assert len(mac.points) == before - 1


def test_only_quit_moves_to_the_applications_menu(mac):
    items = [action for menu in mac.window.commands.menus for action in menu.actions()]
    moved = {a.text(): a.menuRole() for a in items if a.menuRole() != QAction.MenuRole.NoRole}
    assert moved == {"Quit": QAction.MenuRole.QuitRole, "About mlviz": QAction.MenuRole.AboutRole}


def test_words_name_the_macs_keys(monkeypatch):
    monkeypatch.setattr(keys, "ON_MAC", True)
    words = keys.with_keys_here("Delete (Del), Ctrl+M, Ctrl+4 and F1")
    assert words == "Delete (Backspace), ⌘⇧M, ⌘4 and ⌘I"


def test_no_view_names_a_key_without_asking_the_system():
    unasked = []
    for file in Path(keys.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
        calls = (n for n in nodes if isinstance(n, ast.Call))
        asked = {n.args[0] for n in calls if ast.unparse(n.func).endswith("keys_here")}
        docstrings = {n.value for n in nodes if isinstance(n, ast.Expr)}
        unasked += [
            n.value
            for n in nodes
            if isinstance(n, ast.Constant) and n not in asked | docstrings
            if file.name not in ("keys.py", "actions.py") and keys.KEY_IN_WORDS.search(str(n.value))
        ]
    assert unasked == []


def pinch(widget, value, at=None, kind=Qt.NativeGestureType.ZoomNativeGesture):
    at, device = at or QPointF(widget.rect().center()), QPointingDevice.primaryPointingDevice()
    event = QNativeGestureEvent(kind, device, 2, at, at, widget.mapToGlobal(at), value, QPointF())
    QApplication.sendEvent(widget, event)


@pytest.mark.parametrize("with_pen", [False, True])
def test_a_pinch_zooms_the_canvas_about_the_fingers(app, with_pen):
    canvas, target, at = app.canvas, app.canvas.viewport(), QPointF(120, 150)
    if with_pen:
        app.press("W")
        target = app.window.stage.ink
    on_target = target.mapFromGlobal(canvas.viewport().mapToGlobal(at))
    size, under = canvas.bounds.size, canvas.to_data(at)
    pinch(target, 0.25, on_target)
    pinch(target, 30, on_target, Qt.NativeGestureType.RotateNativeGesture)
    assert canvas.bounds.size == pytest.approx(size / 1.25)
    assert canvas.to_data(at) == pytest.approx(under)


def test_a_pinch_zooms_a_tree_in_the_inspector(app):
    app.algorithm("decision-tree")
    app.press("End")
    app.rest()
    (view,) = (each for each in app.window.findChildren(DiagramView) if each.isVisible())
    pinch(view, 0.25)
    assert view.zoom == 1.25


def test_a_pinch_zooms_three_dimensions(app):
    pinch(view := surface(app), -0.2)
    assert view.camera.zoom == 0.8
