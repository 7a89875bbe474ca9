"""Which view draws which panel."""

from typing import Any

from mlviz.scene.network import Network
from mlviz.scene.panels import (
    Bars,
    Choices,
    Diagram,
    Gallery,
    Grid,
    Panel,
    Passages,
    Plot,
    Table,
    Text,
)
from mlviz.scene.space import Space
from mlviz.views.panels.diagram import DiagramView
from mlviz.views.panels.gallery import GalleryView
from mlviz.views.panels.grid import GridView
from mlviz.views.panels.network import NetworkView
from mlviz.views.panels.passages import PassagesView
from mlviz.views.panels.plot import PanelPlot
from mlviz.views.panels.rows import BarsView, TableView
from mlviz.views.panels.space.view import SpaceView
from mlviz.views.panels.text import ChoicesView, TextView

VIEWS: dict[type[Panel], type[Any]] = {
    Plot: PanelPlot,
    Bars: BarsView,
    Table: TableView,
    Text: TextView,
    Choices: ChoicesView,
    Diagram: DiagramView,
    Grid: GridView,
    Gallery: GalleryView,
    Passages: PassagesView,
    Network: NetworkView,
    Space: SpaceView,
}
