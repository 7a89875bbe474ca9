"""Where mlviz keeps its own files."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

Location = QStandardPaths.StandardLocation
# Qt reads these on Linux only. Here they move mlviz's folders on every system.
VARIABLES = {
    Location.GenericCacheLocation: "XDG_CACHE_HOME",
    Location.GenericConfigLocation: "XDG_CONFIG_HOME",
    Location.GenericDataLocation: "XDG_DATA_HOME",
}


def folder(location: Location) -> Path:
    chosen = Path(os.environ.get(VARIABLES[location], ""))
    parent = chosen if chosen.is_absolute() else QStandardPaths.writableLocation(location)
    return Path(parent, "mlviz")


def preferences() -> QSettings:
    path = folder(Location.GenericConfigLocation) / "preferences.ini"
    return QSettings(str(path), QSettings.Format.IniFormat)
