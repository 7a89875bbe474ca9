"""Where mlviz keeps its own files."""

from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

Location = QStandardPaths.StandardLocation


def folder(location: Location) -> Path:
    return Path(QStandardPaths.writableLocation(location), "mlviz")


def preferences() -> QSettings:
    path = folder(Location.GenericConfigLocation) / "preferences.ini"
    return QSettings(str(path), QSettings.Format.IniFormat)
