import configparser
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from mlviz.views.launcher import add_launcher

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the installer adds its own")


@pytest.fixture(autouse=True)
def _home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


def entry_in(path):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(path, "utf-8")
    return parser["Desktop Entry"]


def test_the_menu_item_adds_a_launcher_and_says_where(app, tmp_path):
    app.window.commands.add_launcher.trigger()
    app.finish_tasks()
    said = app.window.notices.shown["launcher"].text.text()
    path = Path(said.partition("delete ")[2].removesuffix("."))
    assert path.exists()
    assert path.is_relative_to(tmp_path)


def test_the_desktop_entry_quotes_an_awkward_path(qapp):
    entry = entry_in(add_launcher("linux", "/my files/100%/$é/python"))
    assert entry["Exec"] == r'"/my files/100%%/\\$é/python" "-P" "-m" "mlviz" %f'
    assert Path(entry["Icon"]).read_text("utf-8").startswith("<svg")


def test_the_bundle_starts_that_python(qapp, tmp_path):
    (python := tmp_path / "it's a $python").write_text('#!/bin/sh\necho "$@"\n')
    python.chmod(0o755)
    add_launcher("darwin", "an earlier one")
    contents = add_launcher("darwin", str(python)) / "Contents"
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    given = subprocess.check_output([contents / "MacOS" / about["CFBundleExecutable"]], text=True)
    assert "k-means" in subprocess.check_output([sys.executable, *given.split(), "list"], text=True)
    with Image.open(contents / "Resources" / about["CFBundleIconFile"]) as icon:
        assert (icon.format, icon.getbbox()[0] >= 100) == ("ICNS", True)


def test_a_folder_that_cannot_be_made_is_named(qapp, tmp_path):
    (tmp_path / "Applications").touch()
    with pytest.raises(ValueError, match=r"Cannot make .*Applications"):
        add_launcher("darwin")
