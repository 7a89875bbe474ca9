"""Gathers the licence of everything in the folder."""

import json
import re
import shutil
from importlib.metadata import Distribution, distributions
from itertools import takewhile
from pathlib import Path

from places import HERE, PACKAGES, ROOT, RUNTIME, VERSION

CONDA = "python bzip2 libexpat libffi liblzma libsqlite libzlib openssl vc14_runtime"
COMMON, DEBIAN = Path("/usr/share/common-licenses"), Path("/usr/share/doc")
# Texts that the wheels leave out, and those of what the build itself puts in.
TEXTS = {
    "FFmpeg/GPL-3.txt": COMMON / "GPL-3",
    "Qt/GPL-3.txt": COMMON / "GPL-3",
    "Qt/LGPL-3.txt": COMMON / "LGPL-3",
    "Material Design Icons/Apache-2.0.txt": COMMON / "Apache-2.0",
    "DejaVu/copyright.txt": DEBIAN / "fonts-dejavu-core" / "copyright",
    "MinGW-w64/copyright.txt": DEBIAN / "mingw-w64-common" / "copyright",
    "NSIS/copyright.txt": DEBIAN / "nsis-common" / "copyright",
}
STIX = "Copyright 2001-2020 The STIX Fonts Project Authors\n\nSIL Open Font License 1.1\n\n"


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _texts_of(package: Distribution) -> dict[str, bytes]:
    if package.name == "liac-arff":  # its licence is the comment that opens its one file
        lines = Path(str(package.locate_file("arff.py"))).read_bytes().splitlines(keepends=True)
        return {"LICENSE": b"".join(takewhile(lambda line: line.startswith(b"#"), lines))}
    if package.name == "latex2mathml":  # its wheel names the MIT licence, and leaves it out
        mit = (ROOT / "LICENSE").read_bytes()
        return {"LICENSE": b"Copyright (c) Ronie Martinez\n\n" + mit[mit.index(b"Permission") :]}
    if package.name.lower().startswith(("pyside6", "shiboken6")):
        return {"LGPL-3.txt": (COMMON / "LGPL-3").read_bytes()}
    return {
        "/".join(part for part in file.parts[1:] if part != "licenses"): file.read_binary()
        for file in package.files or ()
        if file.parts[0].endswith(".dist-info") and re.search("(?i)licen[cs]e|copying", str(file))
    }


def gather(folder: Path) -> None:
    target, parts = folder / "licences", []
    for name in CONDA.split():
        (record,) = (RUNTIME / "conda-meta").glob(f"{name}-[0-9]*.json")
        about = json.loads(record.read_bytes())
        if about["license"] != "blessing":  # SQLite is in the public domain
            shutil.copytree(Path(about["extracted_package_dir"], "info", "licenses"), target / name)
        parts.append(f"{name} {about['version']}")
    for package in distributions(path=[str(folder / PACKAGES)]):
        if not (texts := _texts_of(package)):
            raise SystemExit(f"{package.name} comes with no licence. Add it in licences.py.")
        for name, content in texts.items():
            _write(target / package.name / name, content)
        parts.append(f"{package.name} {package.version}")
    for name, source in TEXTS.items():
        _write(target / name, source.read_bytes())
    fonts = (ROOT / "resources" / "fonts" / "OFL.txt").read_text("utf-8")
    terms = fonts[fonts.index("PREAMBLE") :]
    _write(target / "STIX Two Math" / "OFL.txt", (STIX + terms).encode())
    (ffmpeg,) = (folder / PACKAGES / "imageio_ffmpeg" / "binaries").glob("*.exe")
    (qt,) = distributions(name="PySide6_Essentials", path=[str(folder / PACKAGES)])
    notice = (HERE / "notice.txt").read_text("utf-8")
    notice = notice.format(
        version=VERSION,
        ffmpeg=ffmpeg.stem.rpartition("-v")[2],
        qt=qt.version,
        parts="\n".join(sorted(parts, key=str.lower)),
    )
    (target / "README.txt").write_text(notice, "utf-8", newline="\r\n")
