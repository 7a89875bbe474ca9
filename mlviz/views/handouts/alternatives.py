"""Says what a picture shows, for those who cannot see it."""

from collections.abc import Iterable
from itertools import islice

from mlviz.scene.network import Network
from mlviz.scene.panels import Bars, Diagram, Gallery, Grid, Panel, Passages, Plot, Table, Text
from mlviz.scene.space import Space
from mlviz.scene.words import count
from mlviz.views.plot.canvas import Canvas

MOST_ITEMS = 16


def _listed(items: Iterable[str], between: str = "; ") -> str:
    first = list(islice(filter(None, items), MOST_ITEMS + 1))
    return between.join(first[:MOST_ITEMS]) + f"{between}and more" * (len(first) > MOST_ITEMS)


def _plot(x_label: str, y_label: str, legends: Iterable[str]) -> str:
    axes = f" of {y_label} against {x_label}" * bool(x_label and y_label)
    shown = _listed(dict.fromkeys(legends))
    return f"A plot{axes}{', showing: ' * bool(shown)}{shown}"


def canvas_in_words(canvas: Canvas, name: str) -> str:
    x_label, y_label = canvas.axis_labels
    words = _plot(x_label, y_label, (entry.text for entry in canvas.entries))
    points = f" It has {count(len(canvas.setup.points), 'point')}." * canvas.setup.uses_points
    return f"{name}{'. ' * bool(name)}{words}.{points}"


def _content(panel: Panel) -> str:
    match panel:
        case Plot():
            return _plot(panel.x_label, panel.y_label, (mark.legend for mark in panel.marks))
        case Space():
            shown = _listed(dict.fromkeys(mark.legend for mark in panel.marks))
            return f"A 3D plot of {', '.join(panel.labels)}{', showing: ' * bool(shown)}{shown}"
        case Network():
            return f"A network of {count(len(panel.layers), 'layer')}. Lines: {panel.edge_legend}"
        case Gallery():
            captions = _listed(tile.caption for tile in panel.tiles)
            return f"{count(len(panel.tiles), 'small picture')}{': ' * bool(captions)}{captions}"
        case Bars():
            return _listed(f"{bar.label}: {bar.text}" for bar in panel.bars)
        case Table():
            return _listed(", ".join(row) for row in (panel.header, *panel.rows))
        case Text():
            return _listed((paragraph.text for paragraph in panel.paragraphs), " ")
        case Passages():
            return _listed(" ".join(word.text for word in each.words) for each in panel.passages)
        case Diagram():
            names = (f"{n.branch} {n.lines[0][0] if n.lines else ''}".strip() for n in panel.nodes)
            return f"{count(len(panel.nodes), 'node')}: {_listed(names)}"
        case Grid():
            rows, columns = panel.tints.shape
            if rows * columns > MOST_ITEMS or not (panel.row_names and panel.column_names):
                return f"{count(rows, 'row')} by {count(columns, 'column')}"
            return _listed(
                f"{row}, {column}: {panel.text(r, c)}"
                for r, row in enumerate(panel.row_names)
                for c, column in enumerate(panel.column_names)
            )
    return ""


def panel_in_words(panel: Panel) -> str:
    return " ".join(f"{part.rstrip('.')}." for part in (panel.title, _content(panel)) if part)
