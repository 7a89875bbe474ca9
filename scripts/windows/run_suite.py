"""Runs the test suite on the portable zip's Python and packages. Arguments go to pytest."""

import os
import sys
from zipfile import ZipFile

import wine
from places import PACKAGES, PORTABLE, ROOT
from tools import install_packages


def main() -> int:
    os.environ.pop("DISPLAY", None)
    with wine.prefix("suite") as drive:
        with ZipFile(PORTABLE) as archive:
            archive.extractall(drive)
        folder = drive / "mlviz"
        # Packages that are there already stay as they were pruned.
        install_packages(folder / PACKAGES, "-r", ROOT / "pyproject.toml", "--extra", "dev")
        before = set((drive / "users").rglob("mlviz"))
        command = [folder / "python" / "python.exe", "-P", "-u", "-m", "pytest", *sys.argv[1:]]
        with wine.start(*command, cwd=ROOT) as pytest:
            while text := os.read(pytest.stdout.fileno(), 4096):
                os.write(sys.stdout.fileno(), text)
        made = set((drive / "users").rglob("mlviz")) - before
        if strays := [str(path) for path in made if "Temp" not in path.parts]:
            raise SystemExit(f"The tests wrote in the user's folders: {', '.join(strays)}")
    return pytest.returncode


if __name__ == "__main__":
    sys.exit(main())
