"""What is built, and where."""

import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
WORK = ROOT / "build" / "windows"
RUNTIME = WORK / "runtime"  # conda-forge's Python for Windows, as it comes
FOLDER = WORK / "mlviz"  # the finished folder
SETUP = ROOT / "dist" / f"mlviz-{VERSION}-setup.exe"
PORTABLE = ROOT / "dist" / f"mlviz-{VERSION}-portable.zip"
PACKAGES = Path("python", "Lib", "site-packages")
