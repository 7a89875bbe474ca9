"""The textbook's table of categories: fourteen days, and whether tennis was played.

From Quinlan (1986), as printed in Mitchell's Machine Learning (1997), table 3.2.
"""

import csv
from functools import cache
from importlib.resources import files

import numpy as np

from mlviz.data.drawing import Drawing, Extract
from mlviz.data.features import in_a_row, one_hot
from mlviz.data.points import Points


@cache
def tennis() -> Drawing:
    text = (files("mlviz_resources") / "tables" / "tennis.csv").read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines())
    *columns, (classes, y) = (np.unique(each, return_inverse=True) for each in np.transpose(rows))
    features = in_a_row([(name, c[0].tolist()) for name, c in zip(header, columns, strict=False)])
    names = tuple(name for feature in features for name in feature.column_names)
    X = one_hot(features, [positions for _, positions in columns])
    points = Points.of(X, y, names, tuple(classes.tolist())).with_categories(features)
    return Drawing.of(Extract("Play tennis", points, points.plane.axes), standardize=False)
