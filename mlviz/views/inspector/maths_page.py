"""The Maths & code tab: the formulas or the variables, over the code that ran."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSplitter, QStackedWidget

from mlviz.document.layout import COMMON
from mlviz.training.messages import Frame
from mlviz.training.workings import Workings
from mlviz.views.actions import Actions
from mlviz.views.controls.fields import ChoiceField
from mlviz.views.inspector.code_view import CodeView
from mlviz.views.inspector.formula_view import FormulaView
from mlviz.views.inspector.variables_view import VariablesView
from mlviz.views.links import Links
from mlviz.views.panels.title import PanelTitle
from mlviz.views.scaling import sized
from mlviz.views.theme import MUTED, font, px
from mlviz.views.widgets import Readout, button, column, frame, label, row, scrolling
from mlviz.views.workers import Worker
from mlviz.views.workspace import Workspace

VIEWS = {"formulas": "Formulas", "variables": "Variables"}
HALVES, OWN_HALVES = (350, 230), (190, 390)


class MathsPage(QFrame):
    changed = Signal()  # what it wants of the next frame

    def __init__(
        self, workspace: Workspace, background: Worker, links: Links, commands: Actions
    ) -> None:
        super().__init__()
        self.setObjectName("page")
        self._links, self._workspace = links, workspace
        self.workings: Workings | None = None
        self.formulas, self.code = FormulaView(background, links), CodeView(background, links)
        self.variables = VariablesView(links)
        self.switch = sized(ChoiceField("", VIEWS, self.show_view), 144)
        self.switch.setToolTip("Formulas or variables (V)")
        self.worked_row = Readout(font(12), MUTED, Qt.AlignmentFlag.AlignRight)
        self.worked_row.setToolTip("Click a point or a cell, or press [ or ], to work another row")
        self.upper, margins = QStackedWidget(), (4, 0, 6, 0)
        self.upper.addWidget(scrolling(column(self.formulas, None, margins=margins)))
        self.upper.addWidget(scrolling(column(self.variables, None, margins=margins)))
        into, out = (button(action, 16) for action in (commands.step_into, commands.step_out))
        into.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._buttons, code_title = sized(PanelTitle(links), 42), PanelTitle(links)
        code_title.show_title("code", COMMON["code"])
        heading = row(code_title, into, out, gap=2, margins=(4, 0))
        self._halves = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._halves.addWidget(self.upper)
        self.code_half = frame("page", column(heading, self.code, gap=2, margins=(0, 3, 0, 0)))
        self._halves.addWidget(self.code_half)
        self._halves.setStretchFactor(0, 3)
        self._halves.setStretchFactor(1, 2)
        self._halves.setSizes([*map(px, HALVES)])
        self._is_own, self._own_title = False, label("Variables", "small")
        top = row(
            self.switch, self._own_title, self.worked_row, self._buttons, margins=(2, 0, 4, 0)
        )
        self.setLayout(column(top, self._halves, gap=6, margins=(8, 8, 8, 0)))
        workspace.view_changed.connect(self._follow_view)
        workspace.algorithm_changed.connect(self._follow_view)
        workspace.algorithm_changed.connect(self._share_out)
        self.variables.chosen.connect(self.changed)
        commands.next_row.triggered.connect(lambda: self._move_row(1))
        commands.previous_row.triggered.connect(lambda: self._move_row(-1))

    @property
    def view(self) -> str:
        """The user's own code has no formulas."""
        is_own = self._workspace.setup.algorithm.program is not None
        return list(VIEWS)[self._workspace.view.variables or is_own]

    @property
    def watched(self) -> str:
        return self.variables.watched * (self.view == "variables")

    def show_view(self, name: str) -> None:
        self._workspace.look(variables=name == "variables")

    def _follow_view(self) -> None:
        self.switch.show_value(self.view)
        self._buttons.show_title(self.view, "")
        self.upper.setCurrentIndex(list(VIEWS).index(self.view))

    def _share_out(self) -> None:
        is_own = self._workspace.setup.algorithm.program is not None
        self.switch.setVisible(not is_own)
        self._own_title.setVisible(is_own)
        if is_own != self._is_own:
            self._is_own = is_own
            self._halves.setSizes([*map(px, OWN_HALVES if is_own else HALVES)])

    def _move_row(self, by: int) -> None:
        if self.workings and (ids := self.workings.rows.ids) is not None and len(ids):
            self._links.pick(int(ids[(self.workings.rows.chosen + by) % len(ids)]))

    def show_frame(self, frame: Frame | None, glide_ms: int | None) -> None:
        self.workings = workings = frame.picture.workings if frame and frame.picture else None
        upper = self.formulas if self.view == "formulas" else self.variables
        upper.show_workings(workings, glide_ms)
        self.code.show_workings(workings)
        self.worked_row.set_text(self._row_words(workings))

    def _row_words(self, workings: Workings | None) -> str:
        if not (workings and workings.working and workings.working.rows):
            return ""
        rows, noun = dict(workings.working.rows), workings.rows.noun
        if self._links.row in rows:
            return f"Worked for {noun} {rows[self._links.row]}"
        # Words and items have ids too, after those of the documents and users.
        picked = self._links.row
        is_a_row = picked is not None and (noun == "row" or picked < len(workings.rows))
        hint = ", not yours" if is_a_row else "; click another"
        return f"{noun.capitalize()} {next(iter(rows.values()))}{hint}"
