"""Places a tree's nodes so that every box has room for its name.

Levels that would not fit are drawn small, as bare strips, until the tree is given more room.
"""

from typing import NamedTuple

from PySide6.QtCore import QRectF

from mlviz.scene.panels import Node
from mlviz.views.plot.text import text_width

# In units of the text's size.
LINE, STRIP, PADDING, GAP, LINK, SMALL_LEVEL = 1.2, 0.55, 0.7, 0.3, 1.3, 0.9
BRANCH = 1.1  # more height for a link that is labelled
EASY_TO_READ = 18  # pixels
MEASURED_SIZE = 40


class TreeLayout(NamedTuple):
    boxes: list[QRectF]
    texts: list[list[tuple[str, bool]]]  # each node's lines, and whether they are its name
    text_size: int
    height: float


def _width(text: str) -> float:
    """Of a box for this text, in bold."""
    lines = text.split("\n")
    return max(text_width(line, MEASURED_SIZE, True) for line in lines) / MEASURED_SIZE + PADDING


def _levels(nodes: tuple[Node, ...]) -> list[list[int]]:
    levels: list[list[int]] = [[] for _ in range(1 + max(node.level for node in nodes))]
    for n in sorted(range(len(nodes)), key=lambda n: nodes[n].x):
        levels[nodes[n].level].append(n)
    return levels


def _links(nodes: tuple[Node, ...], levels: list[list[int]]) -> list[float]:
    """The height of the links below each level."""
    return [LINK + BRANCH * any(nodes[n].branch for n in below) for below in [*levels[1:], []]]


def _least_rooms(nodes: tuple[Node, ...], levels: list[list[int]]) -> list[tuple[float, float]]:
    """Each level's width and height, with nothing but the narrowest names."""
    names = [node.lines[0][-1] for node in nodes]
    return [
        (
            sum(max(_width(names[n]), _width(nodes[n].branch)) + GAP for n in level),
            LINE * max(names[n].count("\n") + 1 for n in level) + STRIP + link,
        )
        for level, link in zip(levels, _links(nodes, levels), strict=True)
    ]


def least_room(nodes: tuple[Node, ...]) -> tuple[float, float]:
    """The width and height at which every node is named, in units of the text's size."""
    widths, heights = zip(*_least_rooms(nodes, _levels(nodes)), strict=True)
    return max(widths), sum(heights)


def lay_out(nodes: tuple[Node, ...], width: float, height: float, sizes: range) -> TreeLayout:
    levels = _levels(nodes)
    links = _links(nodes, levels)
    widths, heights = zip(*_least_rooms(nodes, levels), strict=True)
    # Text that is already easy to read gives way to the nodes' other lines.
    in_full = height / (len(levels) * (3 * LINE + STRIP + LINK))
    fitting = min(width / max(widths), height / sum(heights), max(in_full, EASY_TO_READ))
    size = int(min(max(fitting, sizes[0]), sizes[-1]))
    small = min(SMALL_LEVEL, height / size / 2 / len(levels))
    named = len(levels)
    while named > 1 and (
        size * max(widths[:named]) > width
        or size * (sum(heights[:named]) + small * (len(levels) - named)) > height
    ):
        named -= 1
    spare = (height / size - sum(heights[:named]) - small * (len(levels) - named)) / named
    spare = min(max(spare, 0), 2 * LINE + 1.5 * LINK)
    boxes, texts = [QRectF()] * len(nodes), [list[tuple[str, bool]]() for _ in nodes]
    middles, top = [node.x * width for node in nodes], 2.0
    for depth, level in enumerate(levels):
        if depth < named:
            pitch = heights[depth] + spare
            most_lines = int((pitch - STRIP - links[depth]) / LINE + 1e-6)
            worded = _worded([nodes[n] for n in level], width / size, most_lines)
            sides = [(own, LINE * len(lines) + STRIP + 0.3) for own, lines in worded]
            for n, (_, lines) in zip(level, worded, strict=True):
                texts[n] = lines
        else:
            pitch = small
            sides = [(min(1.2, 0.6 * width / size / len(level)), small / 2)] * len(level)
        room = [size * (own + min(GAP, own / 2)) for own, _ in sides]
        spread = _apart([middles[n] for n in level], room, width)
        for n, x, (own, tall) in zip(level, spread, sides, strict=True):
            boxes[n] = QRectF(x - size * own / 2, top, size * own, size * tall)
        top += size * pitch
    return TreeLayout(boxes, texts, size, max(box.bottom() for box in boxes) + 2)


def _worded(
    nodes: list[Node], room: float, most_lines: int
) -> list[tuple[float, list[tuple[str, bool]]]]:
    """Each box's width and lines: the fullest wording with which the whole level fits."""
    for name_form, detail_form in ((0, 0), (-1, 0), (-1, -1), (-1, None)):
        found = []
        for node in nodes:
            lines = [(line, True) for line in node.lines[0][name_form].split("\n")]
            if detail_form is not None:
                details = node.lines[1 : 1 + max(most_lines - len(lines), 0)]
                lines += [(forms[detail_form], False) for forms in details]
            found.append((max(_width(node.branch), *(_width(line) for line, _ in lines)), lines))
        if sum(width + GAP for width, _ in found) <= room:
            break
    return found


def _apart(wanted: list[float], widths: list[float], room: float) -> list[float]:
    """The middles nearest to those wanted, in the same order, at which no two boxes overlap."""
    starts, runs = [0.0], list[tuple[float, int]]()  # each run's total of shifts, and its length
    for middle, width in zip(wanted, widths, strict=True):
        total, length = middle - width / 2 - starts[-1], 1
        starts.append(starts[-1] + width)
        while runs and runs[-1][0] / runs[-1][1] > total / length:
            before = runs.pop()
            total, length = total + before[0], length + before[1]
        runs.append((total, length))
    shifts = [max(min(t / n, room - starts[-1]), 0) for t, n in runs for _ in range(n)]
    return [sum(parts) + w / 2 for *parts, w in zip(starts, shifts, widths, strict=False)]
