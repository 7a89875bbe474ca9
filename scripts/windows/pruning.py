"""Takes out what is never loaded, and checks that no library was needed by what is left."""

import re
import shutil
import subprocess
from fnmatch import fnmatchcase
from pathlib import Path

from tools import MINGW

PYTHON = """
Lib/test Lib/idlelib Lib/tkinter Lib/turtledemo Lib/turtle.py Lib/ensurepip Lib/venv Lib/lib2to3
Lib/msilib DLLs/_tkinter.pyd DLLs/_msi.pyd DLLs/_test* DLLs/_ctypes_test.pyd DLLs/xx* DLLs/*.ico
**/__pycache__
"""
# scipy.signal stays, though mlviz never loads it: people's own convolutions do.
PACKAGES = """
bin share shiboken6/vcamp140.dll *.whl .lock */direct_url.json */uv_cache.json
scipy/datasets scipy/differentiate scipy/fftpack scipy/misc scipy/odr
qtpy QtPy-* pyqtgraph/examples pyqtgraph/opengl PIL/_avif.* PIL/_imagingtk.*
numpy/_core/include **/tests **/conftest.py
**/*.pyi **/*.pyx **/*.pxd **/*.pxi **/*.tp **/*.lib **/*.a **/*.c **/*.cpp **/*.h
"""
# pyqtgraph imports QtOpenGL, QtOpenGLWidgets and QtTest, whether they are used or not.
QT_MODULES = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test")
QT_KEPT = [
    *(name for module in QT_MODULES for name in (f"Qt6{module}.dll", f"Qt{module}.pyd")),
    *("*.py", "pyside6.abi3.dll", "msvcp140*", "vcruntime140*", "support", "plugins"),
]
KEPT = {
    "PySide6": QT_KEPT,
    "PySide6/plugins": ["platforms", "imageformats", "iconengines"],
    "PySide6/plugins/platforms": ["qwindows.dll", "qoffscreen.dll"],
    "PySide6/plugins/imageformats": ["qsvg.dll", "qjpeg.dll", "qgif.dll", "qico.dll", "qwebp.dll"],
    "qtawesome/fonts": ["materialdesignicons6*"],
}
# What Windows 10 has. Wine has Visual C++'s libraries too, so it would not miss those.
WINDOWS = """
advapi32 authz avicap32 avrt bcrypt bcryptprimitives comctl32 comdlg32 crypt32 d2d1 d3d11 d3d12
d3d9 dwmapi dwrite dxgi gdi32 imm32 iphlpapi kernel32 mpr msimg32 msvcrt ncrypt netapi32 ntdll
ole32 oleaut32 pdh powrprof psapi rpcrt4 secur32 setupapi shcore shell32 shlwapi uiautomationcore
user32 userenv usp10 uxtheme version winmm ws2_32 wtsapi32
"""


def _remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def remove(folder: Path, patterns: str) -> None:
    for path in [path for pattern in patterns.split() for path in folder.glob(pattern)]:
        _remove(path)


def prune_packages(packages: Path) -> None:
    remove(packages, PACKAGES)
    for folder, kept in KEPT.items():
        for path in list((packages / folder).iterdir()):
            if not any(fnmatchcase(path.name, pattern) for pattern in kept):
                _remove(path)


def check_libraries(folder: Path) -> None:
    binaries = [path for path in folder.rglob("*") if path.suffix in (".dll", ".pyd", ".exe")]
    present = {path.name.lower() for path in binaries} | {f"{n}.dll" for n in WINDOWS.split()}
    missing = []
    for path in binaries:
        headers = subprocess.check_output([f"{MINGW}-objdump", "-p", path])
        for name in map(bytes.decode, re.findall(rb"DLL Name: (\S+)", headers)):
            if name.lower() not in present and not name.startswith("api-ms-win-"):
                missing.append(f"{path.relative_to(folder)} needs {name}")
    if missing:
        raise SystemExit("Neither in the folder nor a part of Windows:\n" + "\n".join(missing))
