"""`make installer`: a finished folder, and from it the setup program and the portable zip."""

import compileall
import shutil
from pathlib import Path
from py_compile import PycInvalidationMode
from zipfile import ZIP_DEFLATED, ZipFile

import licences
import pruning
from places import FOLDER, HERE, PACKAGES, PORTABLE, ROOT, RUNTIME, SETUP, VERSION, WORK
from tools import MINGW, UV, call, emptied, install_packages

PYTHON = FOLDER / "python"
BESIDE_PYTHON = ("python*.exe", "python*.dll", "zlib.dll", "vcruntime140*.dll", "msvcp140*.dll")
BESIDE_MODULES = ("ffi", "libbz2", "libcrypto", "libexpat", "liblzma", "libssl", "sqlite3")


def add_python() -> None:
    shutil.copytree(RUNTIME / "Lib", PYTHON / "Lib", ignore=shutil.ignore_patterns("site-packages"))
    shutil.copytree(RUNTIME / "DLLs", PYTHON / "DLLs")
    for path in (path for pattern in BESIDE_PYTHON for path in RUNTIME.glob(pattern)):
        shutil.copy(path, PYTHON)
    for name in BESIDE_MODULES:  # conda would put their folder on the PATH
        (path,) = (RUNTIME / "Library" / "bin").glob(f"{name}*.dll")
        shutil.copy(path, PYTHON / "DLLs")
    pruning.remove(PYTHON, pruning.PYTHON)
    shutil.copy(HERE / "user_path.py", PYTHON)


def add_mlviz(scratch: Path) -> None:
    call(UV, "build", "--quiet", "--out-dir", scratch, ROOT)
    install_packages(FOLDER / PACKAGES, *scratch.glob("*.whl"))
    pruning.prune_packages(FOLDER / PACKAGES)
    shutil.copy(HERE / "mlviz_launcher.py", FOLDER / PACKAGES)


def make_icon(scratch: Path) -> Path:
    pictures = {size: scratch / f"{size}.png" for size in (16, 24, 32, 48, 64, 256)}
    for size, picture in pictures.items():
        call("rsvg-convert", "-w", size, "-o", picture, ROOT / "resources" / "icon.svg")
    call("icotool", "-c", "-o", icon := scratch / "mlviz.ico", *pictures.values())
    return icon


def add_launchers(scratch: Path) -> None:
    resources = scratch / "resources.o"
    call(f"{MINGW}-windres", "-I", scratch, "-I", HERE, HERE / "launcher.rc", resources)
    (FOLDER / "bin").mkdir()
    for name, kind in (("mlviz.exe", "-mwindows"), ("bin/mlviz.exe", "-DCONSOLE")):
        options = ["-O2", "-s", "-Wall", "-municode", kind, "-I", RUNTIME / "include"]
        call(f"{MINGW}-gcc", *options, "-o", FOLDER / name, HERE / "launcher.c", resources)


def add_bytecode() -> None:
    """For a quick first start. Unpacking changes the files' times, so these go by their hashes."""
    mode, library = PycInvalidationMode.CHECKED_HASH, PYTHON / "Lib"
    if not compileall.compile_dir(library, quiet=1, stripdir=str(FOLDER), invalidation_mode=mode):
        raise SystemExit("Some files did not compile.")


def make_setup(scratch: Path, icon: Path) -> None:
    paths = sorted(FOLDER.rglob("*"), reverse=True)  # a folder comes after what it holds
    with (removals := scratch / "removals.nsh").open("w", encoding="utf-8") as script:
        for path in paths:
            name = "\\".join(path.relative_to(FOLDER).parts).replace("$", "$$")
            print("RMDir" if path.is_dir() else "Delete", f'"$INSTDIR\\{name}"', file=script)
    size = sum(path.stat().st_size for path in paths if path.is_file())
    names = {"VERSION": VERSION, "FOLDER": FOLDER, "KILOBYTES": size // 1024}
    names |= {"ICON": icon, "REMOVALS": removals, "SETUP": SETUP}
    defines = [f"-D{name}={value}" for name, value in names.items()]
    call("makensis", "-V2", "-INPUTCHARSET", "UTF8", *defines, HERE / "setup.nsi")
    print(f"Installed: {size / 1e6:.0f} MB")


def make_zip() -> None:
    with ZipFile(PORTABLE, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(FOLDER.rglob("*")):
            archive.write(path, path.relative_to(FOLDER.parent))


def main() -> None:
    scratch = emptied(WORK / "scratch")
    emptied(FOLDER)
    add_python()
    add_mlviz(scratch)
    icon = make_icon(scratch)
    add_launchers(scratch)
    licences.gather(FOLDER)
    pruning.check_libraries(FOLDER)
    add_bytecode()
    SETUP.parent.mkdir(exist_ok=True)
    make_zip()
    make_setup(scratch, icon)
    for path in (SETUP, PORTABLE):
        print(f"{path.relative_to(ROOT)}: {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
