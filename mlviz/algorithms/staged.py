"""What the algorithms share whose picture is a stage of panels, with no canvas."""

import numpy as np

from mlviz.arrays import Bounds, Floats


def brief(name: object, most: int = 20) -> str:
    """A user's text, cut short enough for a sentence."""
    text = " ".join(str(name).split())
    return text if len(text) <= most else f"{text[: most - 1]}…"


def part(shown: int, total: int, noun: str) -> str:
    """Ends the title of a panel that leaves something out."""
    return f" ({shown} of {total:,} {noun})" if shown < total else ""


def fixed(value: float, sign: str = "") -> str:
    """With two decimals, for numbers whose scale is known."""
    return f"{round(float(value), 2) + 0.0:{sign}.2f}".replace("-", "−")


def unit(rows: Floats) -> Floats:
    """Scaled to length 1, so that a dot product is a cosine. Zeros stay zeros."""
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 0, lengths, 1))


def flat(rows: Floats) -> Floats:
    """The first two columns, for a map."""
    return np.pad(rows[:, :2], ((0, 0), (0, max(2 - rows.shape[1], 0))))


def map_bounds(*places: Floats) -> Bounds:
    """With the origin, and room for names."""
    return Bounds.around(np.vstack([np.zeros((1, 2)), *places]), 0.14)
