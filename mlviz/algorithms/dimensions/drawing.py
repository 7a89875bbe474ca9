"""What the pictures of points in fewer dimensions share."""

import numpy as np

from mlviz.arrays import Floats, Ints
from mlviz.data.sample import Sample
from mlviz.scene.marks import Dots, Labels, Mark

ANGLES = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def indexed(symbol: str, index: int) -> str:
    return symbol + str(index).translate(SUBSCRIPTS)


def placed(data: Sample, rows: Ints, xy: Floats, named: bool = True) -> list[Mark]:
    """Those rows at new places, in their classes' colours. Pictures' classes get names too."""
    groups = data.classes[data.y[rows]]
    size = 8 if len(rows) <= 200 else 6
    marks: list[Mark] = [
        Dots(
            "points", xy, groups, "point", size, glide=True, ids=data.ids[rows], out_of=len(data.X)
        )
    ]
    if named and data.points.image_shape:
        present = np.unique(groups)
        middles = np.array([np.median(xy[groups == k], axis=0) for k in present])
        names = tuple(data.points.class_names[k] for k in present)
        marks.append(Labels("names", middles, names, size=20, centred=True, glide=True))
    return marks
