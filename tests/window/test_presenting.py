import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QLineEdit

from mlviz.document.slide import Script
from mlviz.views.inspector.inspector import CONCEALED

SCREENS = {
    "1024x600": [(0, 1024, 600)],
    "1024x768": [(0, 1024, 768)],
    "1366x768": [(0, 1366, 768)],
    "1920x1080": [(0, 1920, 1080)],
    "two": [(0, 1920, 1080), (1920, 1024, 768)],
    "dense": [(0, 1920, 1080), (1920, 3840, 2160)],
    "mirrored": [(0, 1366, 768), (0, 1366, 768)],
}


@pytest.mark.parametrize("name", SCREENS)
def test_on_other_screens(name, tmp_path):
    screens = [
        {"name": f"screen {n}", "x": x, "y": 0, "width": width, "height": height}
        for n, (x, width, height) in enumerate(SCREENS[name])
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    platform = "offscreen:configfile=screens.json"  # Qt would split a path at its drive's colon
    ratios = {"QT_SCREEN_SCALE_FACTORS": "1;2"} if name == "dense" else {}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", str(Path(__file__).with_name("on_screens.py"))],
        env=os.environ | ratios | {"MLVIZ_TEST_SCREENS": name, "MLVIZ_TEST_PLATFORM": platform},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    assert " passed" in done.stdout


def place(app):
    return app.workspace.document.current, None if app.window.runs.concealed else app.frame.step


def three_slides(app):
    """A long run from its start, a question on a finished one, and a finished one."""
    app.press("Ctrl+M")
    app.write_script(Script("Run", "Say this."))
    app.press("End")
    app.press("Ctrl+M")
    app.write_script(Script("Ask", "The answer.", "Why?"))
    app.press("Ctrl+M")
    app.write_script(Script("Result"))
    last = app.frame.step
    app.press("Ctrl+PgUp", "Ctrl+PgUp")
    return last


def test_the_maths_tab_says_why_it_is_empty_until_the_result_is_revealed(app):
    three_slides(app)
    app.press("Ctrl+PgDown", "Ctrl+2")
    formulas = app.window.inspector.maths.formulas
    assert (formulas.objective, formulas.working.formulas) == (CONCEALED, ())
    app.press("PgDown")
    assert "margin" in formulas.objective


def test_the_arrows_give_the_whole_lecture_and_take_each_press_back(app):
    last = three_slides(app)
    assert last > 100
    app.press("F5")
    expected = [*((0, n) for n in (*range(13), 25, 100, last)), (1, None), (1, last), (2, last)]
    seen = [place(app)]
    for _ in expected[1:]:
        app.press("Right")
        seen.append(place(app))
    assert seen == expected
    app.press("Right")  # there is nowhere to go, so there is nothing to take back
    for before in expected[-2::-1]:
        app.press("Left")
        assert place(app) == before
    app.press("Esc", "End")
    app.press("Right")
    assert place(app) == (0, last)


def test_hasty_presses_all_count(app):
    last = three_slides(app)
    app.press("F5")
    for action, presses, end in (("advance", 18, (2, last)), ("retreat", 17, (0, 1))):
        for _ in range(presses):
            getattr(app.window.commands, action).trigger()
        app.settle()
        assert place(app) == end


def test_single_steps_stay_in_reach_and_back_returns_to_them(app):
    three_slides(app)
    app.press("F5", *["Right"] * 13, "Ctrl+Right", "Ctrl+Right", "Ctrl+Right", "Ctrl+Left")
    assert place(app) == (0, 27)
    app.press("Right")
    assert place(app) == (0, 100)
    app.press("Left")
    assert place(app) == (0, 27)
    app.press("Left", "Left")
    assert place(app) == (0, 12)


def test_without_slides_the_arrows_only_step(app):
    app.press("F5", *["Right"] * 14)
    assert app.frame.step == 14


def test_typing_a_setting_gives_the_arrows_back(app):
    app.press("End")
    app.press("Ctrl+M", "Ctrl+D", "Ctrl+PgUp")
    app.write_script(Script("Try it", controls=("C",)))
    app.press("F5")
    app.type(app.window.slide_controls.fields["C"].box, "7")
    assert not isinstance(QApplication.focusWidget(), QLineEdit)
    app.press("Right")
    assert app.workspace.document.current == 1


@pytest.mark.parametrize("first", ["svm", "lsi"])
def test_a_stray_tap_adds_no_point_until_that_tool_is_chosen(app, first):
    bar = app.window.bar
    app.algorithm(first)
    app.press("F5")
    bar.algorithms["k-means"].trigger()
    app.rest()
    points = app.points
    app.click(points.xy.max(axis=0))
    assert app.points is points
    bar.tool.choices.actions()[0].trigger()
    app.click(points.xy.max(axis=0))
    assert len(app.points) == len(points) + 1


def test_the_bar_drives_the_lecture_and_leaves_the_tool_as_it_was(app):
    three_slides(app)
    bar, commands = app.window.bar, app.window.commands
    app.press("S")
    assert not bar.isVisible()
    app.press("F5")
    for button in (bar.next, bar.next, bar.previous):
        app.push(button)
    assert place(app) == (0, 1)
    bar.group.choices.actions()[2].trigger()
    app.press("D")
    app.click((0, 1.5))
    assert app.points.y[-1] == 2
    app.push(bar.exit)
    assert not app.window.isFullScreen()
    assert commands.tool_group.checkedAction().text() == "Spray"
