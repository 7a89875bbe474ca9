"""A fresh Wine prefix, with remedies for what Wine 8 lacks and Windows 10 has."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from places import RUNTIME, WORK
from tools import MINGW, call, emptied

FONTS = Path("/usr/share/fonts/truetype/dejavu")
# pydantic-core and other Rust libraries ask for this function.
RANDOM = """
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE to, SIZE_T size) {
    return SystemFunction036(to, size);
}
"""


@contextmanager
def prefix(name: str) -> Iterator[Path]:
    """Gives drive C. Whatever still runs in the prefix at the end is stopped."""
    folder = emptied(WORK / name)
    home = folder / "home"  # Wine links Documents and the like to the real home's
    home.mkdir()
    for variable in [each for each in os.environ if each.startswith(("XDG_", "PYTHON", "QT_"))]:
        del os.environ[variable]
    os.environ.update(
        WINEPREFIX=str(folder),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase=n,b",
        XDG_CONFIG_HOME=str(home),
        LC_ALL="C.UTF-8",
        USER="Zoë Smith",  # whose paths have a space and an accent
    )
    try:
        run("wineboot", "--init", HOME=str(home))
        run("winecfg", "-v", "win10")
        system = folder / "drive_c" / "windows" / "system32"
        (source := folder / "random.c").write_text(RANDOM)
        call(f"{MINGW}-gcc", "-shared", "-o", system / "bcryptprimitives.dll", source)
        call("wineserver", "--wait")
        del os.environ["XDG_CONFIG_HOME"]
        shutil.copy(RUNTIME / "ucrtbase.dll", system)  # NumPy needs functions that Wine's lacks
        for font in FONTS.glob("*.ttf"):  # Wine's folder of fonts is empty
            shutil.copy(font, system.with_name("Fonts"))
        yield folder / "drive_c"
    finally:
        subprocess.run(["wineserver", "--kill"], check=False)


def windows_path(path: Path) -> str:
    drive = Path(os.environ["WINEPREFIX"], "drive_c")
    inside = path.is_relative_to(drive)
    name = f"C:/{path.relative_to(drive)}" if inside else f"Z:{path}"
    return name.replace("/", "\\")


def start(*command: str | Path, cwd: Path | None = None, **variables: str) -> subprocess.Popen[str]:
    """Python cannot use a file or a terminal that it inherits from Linux, so it gets pipes."""
    words = [windows_path(word) if isinstance(word, Path) else word for word in command]
    return subprocess.Popen(
        ["wine", *words],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=cwd,
        env=os.environ | variables,
        encoding="utf-8",
        errors="replace",
    )


def run(*command: str | Path, code: int | None = 0, **variables: str) -> str:
    """Gives what it printed. It must end with `code`, unless that is None."""
    process = start(*command, cwd=None, **variables)
    printed = process.communicate(timeout=900)[0]
    if code not in (None, process.returncode):
        raise SystemExit(f"{command} ended with {process.returncode}:\n{printed}")
    return printed
