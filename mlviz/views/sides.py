"""The window's three columns: the controls, the stage, and the inspector."""

from dataclasses import replace

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from mlviz.document.layout import CANVAS, INSPECTOR
from mlviz.views.folders import preferences
from mlviz.views.theme import px
from mlviz.views.workspace import Workspace

CONTROLS_WIDTH, WIDEST_CONTROLS = 246, 420
INSPECTOR_WIDTH, PRESENTING_WIDTH = 386, 290
MOST_SHARE = 0.29  # of a narrow window, that the inspector takes unless it is dragged
PRESENTING_SHARE = 0.37


class Sides(QSplitter):
    """The inspector's width and fold belong to the slide, and the controls' to the window."""

    def __init__(
        self, workspace: Workspace, controls: QWidget, centre: QWidget, inspector: QWidget
    ) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._workspace, self._controls, self._inspector = workspace, controls, inspector
        self._presenting = self._controls_folded = self._dragging = False
        remembered = preferences().value("controls", CONTROLS_WIDTH, type=int)
        self._controls_width = remembered if isinstance(remembered, int) else CONTROLS_WIDTH
        for part in (controls, centre, inspector):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self.splitterMoved.connect(self._follow_drag)
        self._asked_for = False  # the inspector, on this slide
        workspace.layout_changed.connect(self._share_out)
        workspace.reopened.connect(lambda: self.ask_for_inspector(False))

    def set_presenting(self, presenting: bool) -> None:
        self._presenting = presenting
        self._share_out()

    def fold_controls(self, folded: bool) -> None:
        self._controls_folded = folded
        self._share_out()

    @property
    def _gives_way(self) -> bool:
        """While presenting, panels on the stage get the room, unless the slide has settings."""
        staged = self._workspace.setup.layout.names != (CANVAS,)
        needed = self._asked_for or self._workspace.document.slide.script.controls
        return self._presenting and staged and not needed

    @property
    def _asks(self) -> bool:
        """The inspector has an exercise to answer, or a student's ID to type."""
        document = self._workspace.document
        unnamed = document.homework is not None and not document.homework.student
        return unnamed or document.slide.script.exercise is not None

    def ask_for_inspector(self, asked: bool = True) -> None:
        self._asked_for = asked
        self._share_out()

    def toggle_inspector(self) -> None:
        layout, unfolding = self._workspace.setup.layout, self._inspector.isHidden()
        self.ask_for_inspector(unfolding)
        self._workspace.lay_out(replace(layout, inspector_folded=not unfolding))

    def remember(self) -> None:
        if self._controls_width != CONTROLS_WIDTH:
            preferences().setValue("controls", self._controls_width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_out()

    def _share_out(self) -> None:
        if self._dragging:
            return
        layout = self._workspace.setup.layout
        folded = {
            self._controls: self._presenting or self._controls_folded,
            self._inspector: (layout.inspector_folded or self._gives_way) and not self._asks,
        }
        for side, hidden in folded.items():
            if hidden and side.isAncestorOf(self.focusWidget() or self):
                self.setFocus()  # or Qt would hand it to some button
            side.setVisible(not hidden)
        self._controls.setMinimumWidth(px(CONTROLS_WIDTH))
        self._controls.setMaximumWidth(px(WIDEST_CONTROLS))
        left = 0 if self._controls.isHidden() else px(self._controls_width)
        usual = px(PRESENTING_WIDTH if self._presenting else INSPECTOR_WIDTH)
        right = min(
            usual, round((PRESENTING_SHARE if self._presenting else MOST_SHARE) * self.width())
        )
        if shares := layout.sizes.get(INSPECTOR):
            right = round(shares[-1] * self.width())
        right *= not folded[self._inspector]
        self.setSizes([left, max(self.width() - left - right, 1), right])

    def _follow_drag(self, _position: int, divider: int) -> None:
        left, _, right = self.sizes()
        if divider == 1:
            self._controls_width = round(left * CONTROLS_WIDTH / px(CONTROLS_WIDTH))
            return
        layout = self._workspace.setup.layout.resized(INSPECTOR, [self.width() - right, right])
        self._dragging = True
        self._workspace.lay_out(layout, stroke=("divider", INSPECTOR))
        self._dragging = False
