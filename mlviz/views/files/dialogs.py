"""Asks for a file's name, and remembers the recent ones."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from mlviz.views.folders import preferences

MOST_RECENT = 10
OPENABLE = (
    "Lessons, tables, pictures and code "
    "(*.mlviz *.csv *.tsv *.txt *.data *.dat *.xlsx *.xlsm *.xls *.ods *.arff *.libsvm *.svm "
    "*.svmlight *.mat *.npz *.npy *.png *.jpg *.jpeg *.bmp *.webp *.py *.ipynb)",
    "All files (*)",
)


def recent_files() -> list[Path]:
    saved = preferences().value("recent", [], type=list)
    return (
        [Path(name) for name in saved if isinstance(name, str)] if isinstance(saved, list) else []
    )


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    preferences().setValue("recent", list(map(str, paths))[:MOST_RECENT])


def _dialog(parent: QWidget, title: str, then: Callable[[Path], None]) -> QFileDialog:
    dialog = QFileDialog(
        parent, title, next((str(path.parent) for path in recent_files() if path.exists()), "")
    )
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.finished.connect(dialog.deleteLater)
    return dialog


def ask_to_open(parent: QWidget, then: Callable[[Path], None]) -> None:
    dialog = _dialog(parent, "Open", then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters(OPENABLE)
    dialog.open()


def ask_for_folder(parent: QWidget, title: str, then: Callable[[Path], None]) -> None:
    dialog = _dialog(parent, title, then)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def ask_for_path(
    parent: QWidget, title: str, formats: Mapping[str, str], then: Callable[[Path], None], name: str
) -> None:
    dialog = _dialog(parent, title, then)
    suffixes = {f"{kind} (*.{suffix})": suffix for suffix, kind in formats.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(name)
    dialog.open()
