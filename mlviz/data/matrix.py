"""A plain matrix, which may be a grey picture."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from mlviz.arrays import Floats
from mlviz.data.prepared import Prepared

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

LONGEST_SIDE = 320  # pixels


@dataclass(frozen=True, eq=False)
class Matrix(Prepared):
    kind: ClassVar[str] = "matrix"
    title: str
    values: Floats
    photo: bool = False  # the values are greys from 0 to 255

    def __len__(self) -> int:
        return len(self.values)

    @property
    def row_count(self) -> int:
        return len(self)

    @property
    def extent(self) -> str:
        return " × ".join(f"{side:,}" for side in self.values.shape)

    def with_entry(self, row: int, column: int, value: float) -> "Matrix":
        values = self.values.copy()
        values[row, column] = value
        return replace(self, values=values)


def read_photo(path: Path, title: str = "") -> Matrix:
    from PIL import Image, ImageOps

    try:
        with Image.open(path) as image:
            grey = _grey(ImageOps.exif_transpose(image))
    except (OSError, Image.DecompressionBombError) as error:
        raise ValueError(f"Cannot read {path.name} as a picture: {error}") from None
    grey.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return Matrix(title or path.name, np.asarray(grey, dtype=float), photo=True)


def _grey(image: "Picture") -> "Picture":
    """As it looks on white paper, in 8 bits."""
    from PIL import Image

    if image.mode.startswith("I"):  # 16 bits, which Pillow would clip and not scale
        deep = np.asarray(image)
        clear = deep == image.info.get("transparency", -1)
        return Image.fromarray(np.where(clear, 255, deep / 257).round().clip(0, 255).astype("u1"))
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return image.convert("L")


@dataclass(frozen=True)
class SamplePhoto:
    """The photograph that comes with scikit-learn, not yet loaded."""

    kind: ClassVar[str] = "matrix"
