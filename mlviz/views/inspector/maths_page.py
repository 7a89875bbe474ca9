"""The Maths & code tab: the formulas or the variables, over the code that ran."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QSplitter, QStackedWidget

from mlviz.maths.working import Working
from mlviz.training.messages import Frame
from mlviz.training.workings import Workings
from mlviz.views.actions import Actions
from mlviz.views.controls.fields import ChoiceField
from mlviz.views.inspector.code_view import CodeView
from mlviz.views.inspector.formula_view import FormulaView
from mlviz.views.inspector.variables_view import VariablesView
from mlviz.views.links import Links
from mlviz.views.scaling import sized
from mlviz.views.theme import MUTED, font, px
from mlviz.views.widgets import Readout, button, column, frame, label, row, scrolling
from mlviz.views.workers import Worker

VIEWS = {"formulas": "Formulas", "variables": "Variables"}


class MathsPage(QFrame):
    changed = Signal()  # what it wants of the next frame

    def __init__(self, background: Worker, links: Links, commands: Actions) -> None:
        super().__init__()
        self.setObjectName("page")
        self._links, self._commands = links, commands
        self.workings: Workings | None = None
        self.formulas, self.code = FormulaView(background, links), CodeView(background, links)
        self.variables = VariablesView(links)
        self.switch = sized(ChoiceField("", VIEWS, self.show_view), 168)
        self.switch.setToolTip("Formulas or variables (V)")
        self.worked_row = Readout(font(12), MUTED, Qt.AlignmentFlag.AlignRight)
        self.worked_row.setToolTip("Click a point or a cell, or press [ or ], to work another row")
        self._upper, margins = QStackedWidget(), (4, 0, 6, 0)
        self._upper.addWidget(scrolling(column(self.formulas, None, margins=margins)))
        self._upper.addWidget(scrolling(column(self.variables, None, margins=margins)))
        into, out = (button(action, 16) for action in (commands.step_into, commands.step_out))
        into.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        heading = row(label("THE CODE THAT RAN", "heading"), None, into, out, gap=2, margins=(4, 0))
        self._halves = QSplitter(Qt.Orientation.Vertical, handleWidth=1, childrenCollapsible=False)
        self._halves.addWidget(self._upper)
        self._halves.addWidget(
            frame("page", column(heading, self.code, gap=2, margins=(0, 3, 0, 0)))
        )
        self._halves.setStretchFactor(0, 3)
        self._halves.setStretchFactor(1, 2)
        self._halves.setSizes([px(350), px(230)])
        top = row(self.switch, self.worked_row, margins=(2, 0, 4, 0))
        self.setLayout(column(top, self._halves, gap=6, margins=(8, 8, 8, 0)))
        self.show_view("formulas")
        self.variables.chosen.connect(self.changed)
        commands.next_row.triggered.connect(lambda: self._move_row(1))
        commands.previous_row.triggered.connect(lambda: self._move_row(-1))

    @property
    def view(self) -> str:
        return list(VIEWS)[self._upper.currentIndex()]

    @property
    def wanted(self) -> dict[str, object]:
        return {"watched": self.variables.watched * (self.view == "variables")}

    def show_view(self, name: str) -> None:
        self.switch.show_value(name)
        self._upper.setCurrentIndex(list(VIEWS).index(name))
        self.changed.emit()

    def _move_row(self, by: int) -> None:
        if self.workings and (ids := self.workings.rows.ids) is not None and len(ids):
            self._links.pick(int(ids[(self.workings.rows.chosen + by) % len(ids)]))

    def show_frame(self, frame: Frame | None, glide_ms: int | None) -> None:
        self.workings = workings = frame.picture.workings if frame and frame.picture else None
        working = workings.working if workings else Working()
        if self.view == "formulas":
            self.formulas.show_working(workings.objective if workings else "", working)
        else:
            listed, watched = (workings.variables, workings.watched) if workings else ((), None)
            self.variables.show_variables(listed, watched, glide_ms)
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
