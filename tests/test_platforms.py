"""What differs between systems, with the system as a parameter."""

import io
import os
import shutil
import subprocess
import sys

import pytest

from mlviz.atomic import write_text
from mlviz.cli import main
from mlviz.views import theme
from mlviz.views.application import switch_interval


def printed(monkeypatch, arguments, terminal=False):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252")
    stream.isatty = lambda: terminal
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", stream)
        patch.setattr(sys, "stderr", stream)
        code = main(arguments)
    stream.flush()
    return code, stream.buffer.getvalue()


@pytest.mark.parametrize(
    ("arguments", "code", "text"),
    [
        (["run", "optimizers", "--data", "x**2+y**2-3"], 0, "(−4.1e−5"),
        (["explain", "optimizers", "--data", "x**2+y**2-3", "--steps", "end:end"], 0, "−3"),
        (["list"], 0, "k-means"),
        (["export", "数据", "-o", "a.png"], 2, "数据"),
        (["mark", "数据.mlviz", ".", "-o", "a.csv"], 2, "数据"),
    ],
)
def test_output_to_a_pipe_is_utf_8_whatever_the_code_page(monkeypatch, arguments, code, text):
    ended, output = printed(monkeypatch, arguments)
    assert ended == code
    assert text in output.decode("utf-8")


def test_a_terminal_keeps_its_encoding(monkeypatch):
    code, output = printed(monkeypatch, ["run", "é数", "--data", "iris"], terminal=True)
    assert code == 2
    assert "é\\u6570" in output.decode("cp1252")


def test_a_read_only_file_is_kept_and_no_draft_is_left(tmp_path):
    (path := tmp_path / "a.mlviz").write_text("old")
    path.chmod(0o444)
    with pytest.raises(ValueError, match=r"a\.mlviz: it is read-only"):
        write_text(path, "new")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_the_switch_interval_is_a_whole_millisecond_on_windows():
    assert int(switch_interval("win32") * 1e6) // 1000 == 1  # as CPython converts it
    assert switch_interval("linux") == switch_interval("darwin") < 0.001


def test_export_on_windows_is_given_the_systems_fonts(tmp_path):
    (fonts := tmp_path / "Fonts").mkdir()
    shutil.copy(str(theme.RESOURCES / "fonts" / "JetBrainsMono-Regular.ttf"), fonts / "mono.ttc")
    code = (
        "from mlviz.views.windowless import *; start_windowless('win32');"
        "print(os.environ['QT_QPA_FONTDIR'], *QFontDatabase.applicationFontFamilies(0))"
    )
    env = {k: v for k, v in os.environ.items() if k != "QT_QPA_FONTDIR"} | {"WINDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.stdout.strip() == f"{fonts} JetBrains Mono", done.stderr
