"""The programs that the build calls."""

import shutil
import subprocess
import sys
from pathlib import Path

from places import HERE, ROOT

UV = Path(sys.executable).with_name("uv")
MINGW = "x86_64-w64-mingw32"


def call(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True)


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def install_packages(target: Path, *wanted: object) -> None:
    """Windows' wheels, in the versions that the tests ran against."""
    overrides = (HERE / "overrides.txt").read_text("utf-8").splitlines()
    pins = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = [pin for pin in pins if not pin.lower().startswith(("pyside6", "shiboken6"))]
    platform = ["--python-platform", "x86_64-pc-windows-msvc", "--python", sys.executable]
    options = ["--quiet", "--link-mode", "copy", "--constraint", "-", "--target", target]
    command = [str(word) for word in (UV, "pip", "install", *platform, *options, *wanted)]
    subprocess.run(command, input="\n".join(pins + overrides), text=True, check=True)
