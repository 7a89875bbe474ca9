"""Adds mlviz to the user's applications on Linux and macOS. On Windows the installer does."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QAction, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from mlviz.atomic import replacing, write_text
from mlviz.views.folders import Location, folder
from mlviz.views.notices import Notices
from mlviz.views.tasks import BackgroundTask, BackgroundTasks
from mlviz.views.theme import RESOURCES

ICON = RESOURCES / "icon.svg"
ICON_SIDE, ICON_MARGIN = 1024, 100  # as macOS draws its own


def connect_launcher(action: QAction, notices: Notices, disk: BackgroundTasks) -> None:
    def task() -> BackgroundTask:
        path = yield add_launcher
        notices.say("launcher", f"mlviz is among your applications. To undo that, delete {path}.")

    action.setVisible(sys.platform != "win32")
    action.triggered.connect(lambda: disk.start(task(), "Adding mlviz to your applications…"))


def add_launcher(platform: str = sys.platform, python: str = sys.executable) -> Path:
    """It starts this very installation, whatever the desktop's PATH is. Raises ValueError."""
    command = python, "-P", "-m", "mlviz"
    try:
        return _bundle(command) if platform == "darwin" else _desktop_entry(command)
    except OSError as error:
        raise ValueError(f"Cannot make {error.filename}: {error.strerror}.") from None


def _desktop_entry(command: Sequence[str]) -> Path:
    own = folder(Location.GenericDataLocation)
    icon, entry = own / "icon.svg", own.parent / "applications" / "mlviz.desktop"
    for path in (icon, entry):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_text(icon, ICON.read_text(encoding="utf-8"))
    words = ('"' + re.sub(r'["`$\\]', r"\\\g<0>", w).replace("%", "%%") + '"' for w in command)
    values = {
        "Type": "Application",
        "Name": "mlviz",
        "Comment": "Step through machine learning algorithms as they train",
        "Exec": " ".join(words) + " %f",
        "TryExec": command[0],  # the entry is hidden once mlviz has been uninstalled
        "Icon": str(icon),
        "Categories": "Education;ComputerScience;",
        "StartupWMClass": "mlviz",
    }
    lines = "".join(f"{key}={value}\n" for key, value in values.items())
    write_text(entry, "[Desktop Entry]\n" + lines.replace("\\", "\\\\"))
    return entry


def _bundle(command: Sequence[str]) -> Path:
    import plistlib

    bundle = Path.home() / "Applications" / "mlviz.app"
    contents = bundle / "Contents"
    script, icon = contents / "MacOS" / "mlviz", contents / "Resources" / "mlviz.icns"
    for path in (script, icon):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_text(script, f"#!/bin/sh\nexec {shlex.join(command)}\n")
    script.chmod(0o755)
    _write_icns(icon)
    about = {
        "CFBundleName": "mlviz",
        "CFBundleIdentifier": "mlviz.launcher",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": script.name,
        "CFBundleIconFile": icon.name,
        # A script has no architecture, so without this Apple silicon would ask for Rosetta.
        "LSArchitecturePriority": ["arm64", "x86_64"],
        "NSHighResolutionCapable": True,
    }
    write_text(contents / "Info.plist", plistlib.dumps(about).decode())
    os.utime(bundle)  # which is when Finder looks at it again
    return bundle


def _write_icns(path: Path) -> None:
    from PIL import Image

    image = QImage(ICON_SIDE, ICON_SIDE, QImage.Format.Format_RGBA8888)
    image.fill(0)
    inner = ICON_SIDE - 2 * ICON_MARGIN
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter, QRectF(ICON_MARGIN, ICON_MARGIN, inner, inner))
    with replacing(path) as draft:
        Image.frombytes("RGBA", (ICON_SIDE, ICON_SIDE), bytes(image.constBits())).save(draft)
