"""Uses the setup program, and what it installs, as a student would. It needs a display."""

import json
import subprocess
import time
from functools import partial
from pathlib import Path

import desktop
import wine
from places import FOLDER, PACKAGES, RUNTIME, SETUP

# Qt asks WinRT for the theme's colours, and Wine 8 aborts. Windows needs none of this.
NO_THEME = """
import sys
if "mlviz.exe" in sys.orig_argv[0]:
    from PySide6.QtWidgets import QApplication
    QApplication.setDesktopSettingsAware(False)
"""
OWN_CODE = """
import ctypes, json, pathlib
import numpy as np

def fit(X):
    centroids = X[:2]
    for i in range(3):
        nearest = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        centroids = np.array([X[nearest == j].mean(axis=0) for j in range(2)])
    found = {"shape": centroids.shape, "console": ctypes.windll.kernel32.GetConsoleWindow()}
    pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps(found))
    return centroids
"""
LIBRARY_CODE = """
from scipy import signal
from sklearn.cluster import KMeans

def fit(X):
    assert signal.convolve([1, 2], [1, 1]).tolist() == [1, 3, 2]
    centroids = KMeans(3, random_state=0).fit(X).cluster_centers_
    return centroids
"""
EVERY_MODULE = """
import bz2, ctypes, hashlib, importlib, lzma, pkgutil, sqlite3, ssl, xml.parsers.expat, zlib
import numpy, scipy, sklearn
for package in (numpy, scipy, sklearn):
    for module in pkgutil.iter_modules(package.__path__, package.__name__ + "."):
        if "._" not in module.name and module.name != "numpy.distutils":
            importlib.import_module(module.name)
"""
READ_PATH = """
import winreg
print(winreg.QueryValueEx(winreg.OpenKey(winreg.HKEY_CURRENT_USER, "Environment"), "Path")[0])
"""
KEYS = (
    r"HKCU\Software\Classes\.mlviz",
    r"HKCU\Software\Classes\mlviz.lesson",
    r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\mlviz",
)
OTHER_PATH = ";".join(rf"C:\another program\number {n}" for n in range(60))


def check(what: str, holds: object) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def files_in(folder: Path) -> set[Path]:
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def user_path() -> str:
    return wine.run(RUNTIME / "python.exe", "-I", "-B", "-X", "utf8", "-c", READ_PATH).strip()


class Student:
    def __init__(self, drive: Path) -> None:
        (user,) = (path for path in (drive / "users").iterdir() if path.name != "Public")
        self.installed = user / "AppData/Local/Programs/mlviz"
        self.own_folder = user / "AppData/Local/mlviz"
        self.log = user / "AppData/Local/cache/mlviz/mlviz.log"
        self.shortcut = user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/mlviz.lnk"
        self.work = drive / "my work"
        self.work.mkdir()
        self.lesson = self.work / "first try.mlviz"

    def install(self) -> None:
        wine.run("reg", "add", r"HKCU\Environment", "/v", "Path", "/d", OTHER_PATH, "/f")
        for which in ("installs", "installs over itself"):
            wine.run(SETUP, "/S")
            expected = files_in(FOLDER) | {Path("uninstall.exe")}
            check(f"it {which}", files_in(self.installed) == expected)
        check("there is a Start menu entry", self.shortcut.exists())
        added = wine.windows_path(self.installed / "bin")
        check("a long PATH gains one entry", user_path() == f"{OTHER_PATH};{added}")
        wine.run(self.installed / "python" / "python.exe", "-I", "-B", "-c", EVERY_MODULE)
        print("ok: what is left of NumPy, SciPy and scikit-learn imports")

    def use_the_command_line(self) -> None:
        # Wine does not read so long a PATH by itself. PYTHONHOME is another Python's.
        terminal = {"WINEPATH": user_path(), "PYTHONHOME": r"C:\another Python"}
        mlviz = partial(wine.run, "cmd", "/c", "mlviz", **terminal)
        run = json.loads(mlviz("run", "k-means", "--data", "iris", "--json"))
        check("mlviz run trains", run["steps"] > 0)
        check("a mistake ends with code 2", "nonsense" in mlviz("nonsense", code=2))
        (code := self.work / "needs.py").write_text(LIBRARY_CODE)
        said = mlviz("run", code, "--data", "iris", "--time-limit", "300")
        check("their own code can use SciPy and scikit-learn", "fit finished" in said)
        code.write_text("import torch\n" + OWN_CODE)
        said = mlviz("run", code, "--data", "iris", code=None)
        check("a missing package's message does not send them to pip", "has no pip" in said)

    def export(self, key: str, name: str, *in_dialog: str) -> bytes:
        desktop.press(key)
        desktop.name_file("Export", wine.windows_path(path := self.work / name), *in_dialog)
        desktop.wait(name, path.exists)
        desktop.wait_for("mlviz")
        return path.read_bytes()

    def close(self) -> None:
        desktop.press("alt+F4")
        desktop.wait("the window to close", lambda: not desktop.titles())
        desktop.wait("its processes to end", self.nothing_runs)

    def nothing_runs(self) -> bool:
        running = wine.run("wmic", "process", "get", "name").replace("\0", "")
        return "mlviz.exe" not in running and "python.exe" not in running

    def use_the_window(self) -> None:
        (remedy := self.installed / PACKAGES / "sitecustomize.py").write_text(NO_THEME)
        wine.start("start", self.shortcut)
        desktop.wait_for("mlviz")
        check("the Start menu opens one window, and no console", len(desktop.titles()) == 1)
        desktop.press("ctrl+l")  # which ends the first launch's tips, so the stage keeps one size
        desktop.wait_for("Ready lessons")
        desktop.press("Escape")
        desktop.wait_for("mlviz")
        desktop.click(600, 300)
        desktop.press("Home")
        untrained = self.export("ctrl+e", "start.png")
        check("it exports a picture", untrained.startswith(b"\x89PNG"))
        desktop.press("space", "End")
        time.sleep(10)
        picture = self.export("ctrl+e", "before.png")
        check("training changes the picture", picture != untrained)
        desktop.press("ctrl+s")
        desktop.name_file("Save the lesson", wine.windows_path(self.lesson))
        desktop.wait_for(f"{self.lesson.name} – mlviz")
        self.close()

        for key in KEYS[:2]:  # Wine looks for file types among the machine's only
            wine.run("reg", "copy", key, key.replace("HKCU", "HKLM"), "/s", "/f")
        wine.start("start", self.lesson)
        desktop.wait_for(f"{self.lesson.name} – mlviz")
        time.sleep(10)
        again = self.export("ctrl+e", "after.png")
        check("a double click reopens the lesson on the same picture", again == picture)
        film = self.export("ctrl+shift+e", "run.mp4", "Tab", "Down", "shift+Tab")  # the second type
        check("it exports a film", b"avc1" in film)
        wine.run(SETUP, "/S", code=2)
        check("the setup program leaves an open mlviz alone", self.shortcut.exists())
        self.run_own_code()
        remedy.unlink()

    def run_own_code(self) -> None:
        (code := self.work / "mine.py").write_text(OWN_CODE)
        desktop.press("ctrl+o")
        desktop.name_file("Open", wine.windows_path(code))
        report = code.with_suffix(".json")
        desktop.wait("the student's code", lambda: report.exists() and report.stat().st_size)
        expected = {"shape": [2, 2], "console": 0}
        check("their own code runs, with no console", json.loads(report.read_bytes()) == expected)
        desktop.wait_for("mlviz")
        desktop.press("ctrl+s")
        desktop.wait_for(f"{self.lesson.name} – mlviz")
        self.close()
        check("no error was logged", self.log.read_bytes() == b"")

    def uninstall(self) -> None:
        (misplaced := self.installed / "python" / "saved here.mlviz").write_bytes(b"{}")
        kept = files_in(self.work), files_in(self.own_folder)
        wine.run(self.installed / "uninstall.exe", "/S")
        subprocess.run(["wineserver", "--wait"], check=True)  # it carries on from a copy
        left = files_in(self.installed)
        check("it uninstalls its own files only", left == {misplaced.relative_to(self.installed)})
        after = files_in(self.work), files_in(self.own_folder)
        check("their work and preferences stay", all(kept) and after == kept)
        check("the PATH is as it was", user_path() == OTHER_PATH)
        for key in KEYS:
            wine.run("reg", "query", key, code=1)
        check("the Start menu entry and the file type are gone", not self.shortcut.exists())


def main() -> None:
    manager = subprocess.Popen(["openbox"], stderr=subprocess.DEVNULL)
    try:
        with wine.prefix("student") as drive:
            student = Student(drive)
            student.install()
            student.use_the_command_line()
            student.use_the_window()
            student.uninstall()
    finally:
        manager.terminate()


if __name__ == "__main__":
    main()
