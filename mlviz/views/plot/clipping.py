"""Cuts lines short where they run far out of view.

Qt draws a very long dashed line solid, and limiting each coordinate by itself would turn a line.
"""

import numpy as np
from PySide6.QtCore import QRectF

from mlviz.arrays import Floats

FAR = 3000  # pixels outside the view, within which a line is left as it is
MARGIN = 60  # outside the view, which hides a cut end or its arrowhead


def _runs_far(xy: Floats, view: QRectF) -> bool:
    reach = max(view.right(), view.bottom()) + FAR
    return bool((np.abs(xy) > reach).any())


def cut_segments(ends: Floats, view: QRectF) -> Floats:
    """Pairs of ends, in pixels. If any runs far, those that miss the view are left out."""
    if not _runs_far(ends, view):
        return ends
    box = view.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN)
    for axis, (low, high) in enumerate(((box.left(), box.right()), (box.top(), box.bottom()))):
        ends = ends[(ends[..., axis].max(axis=1) >= low) & (ends[..., axis].min(axis=1) <= high)]
        along, across = ends[..., axis], ends[..., 1 - axis]
        cut, (run, rise) = along.clip(low, high), (np.diff(along), np.diff(across))
        # From the nearer end, where rounding is least.
        nearer = np.abs(ends).max(axis=2).argmin(axis=1)[:, None]
        start, base = (np.take_along_axis(each, nearer, 1) for each in (along, across))
        moved = base + (cut - start) / np.where(run, run, 1) * rise
        ends[..., 1 - axis] = np.where(cut == along, across, moved)
        ends[..., axis] = cut
    return ends


def cut_path(xy: Floats, view: QRectF) -> Floats:
    """With a row of NaN wherever it breaks off."""
    if not _runs_far(xy, view):
        return xy
    ends = cut_segments(np.stack([xy[:-1], xy[1:]], axis=1), view)
    rows = np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1)
    kept = np.ones((len(ends), 3), dtype=bool)
    kept[:-1, 1:] = (ends[:-1, 1] != ends[1:, 0]).any(axis=1)[:, None]
    return np.asarray(rows[kept])
