"""Every command, with its menu, icon and keys."""

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from mlviz.data.points import DRAWABLE_CLASSES
from mlviz.views.icons import icon
from mlviz.views.keys import keys_here
from mlviz.views.mouse import TOOLS
from mlviz.views.theme import UNGROUPED
from mlviz.views.widgets import group_icon

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
SCALES = (0.85, 1.0, 1.25, 1.5, 2.0)


class Actions:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self.menus: list[QMenu] = []
        self._add_file(self._menu("&File"))
        self._add_edit(self._menu("&Edit"))
        self._add_view(self._menu("&View"))
        self._add_run(self._menu("&Run"))
        self._add_lesson(self._menu("&Lesson"))
        help = self._menu("&Help")
        self.note = self._add(help, "About this algorithm", "F1")
        self.glossary = self._add(help, "Glossary", "Shift+F1")
        self.shortcuts = self._add(help, "Keyboard shortcuts", "?")
        self.about = self._add(help, "About mlviz")
        # On macOS, Qt would move items to the application's menu by their first word, like "About".
        for action in (action for menu in self.menus for action in menu.actions()):
            action.setMenuRole(QAction.MenuRole.NoRole)
        self.about.setMenuRole(QAction.MenuRole.AboutRole)
        self.quit.setMenuRole(QAction.MenuRole.QuitRole)

    def _add_file(self, file: QMenu) -> None:
        add = self._add
        self.new = add(file, "New", "Ctrl+N")
        self.open = add(file, "Open a lesson, a table or your code…", "Ctrl+O")
        self.recent = file.addMenu("Open recent")
        self.save = add(file, "Save", "Ctrl+S")
        self.save_as = add(file, "Save as…", "Ctrl+Shift+S")
        file.addSeparator()
        self.new_algorithm = add(file, "New algorithm", "Ctrl+Shift+N")
        self.edit_copy = add(file, "Edit a copy of this algorithm")
        file.addSeparator()
        self.export_lesson = add(file, "Export the lesson as a handout (PDF, HTML)…")
        self.export_picture = add(file, "Export the stage (PNG, SVG, PDF)…", "Ctrl+E")
        self.export_film = add(file, "Export the run (GIF, MP4)…", "Ctrl+Shift+E")
        self.with_sentence = add(file, "Put the sentence under pictures and films")
        self.with_sentence.setCheckable(True)
        self.with_sentence.setChecked(True)
        self.export_rows = add(file, "Export the data (CSV)…")
        self.export_predictions = add(file, "Export the data with predictions (CSV)…")
        self.export_metrics = add(file, "Export the scores at each step (CSV)…")
        file.addSeparator()
        self.add_launcher = add(file, "Add mlviz to your applications")
        self.quit = add(file, "Quit", "Ctrl+Q")

    def _add_edit(self, edit: QMenu) -> None:
        add = self._add
        self.undo = add(edit, "Undo", "Ctrl+Z", "undo")
        self.redo = add(edit, "Redo", "Ctrl+Shift+Z; Ctrl+Y", "redo")
        for action in (self.undo, self.redo):  # the menu goes on to say what is undone
            action.setIconText(action.text())
        edit.addSeparator()
        self.copy_picture = add(edit, "Copy the picture", "Ctrl+Shift+C")
        self.copy_rows = add(edit, "Copy the data", "Ctrl+C")
        self.copy_predictions = add(edit, "Copy the data with predictions")
        self.copy_python = add(edit, "Copy as Python", "Ctrl+Shift+P")
        solution = edit.addMenu("Copy the worked solution")
        self.copy_solution = {
            (so_far, markup): add(solution, f"{steps} as {markup}")
            for so_far, steps in ((False, "This step"), (True, "The steps so far"))
            for markup in ("Markdown", "LaTeX")
        }
        self.paste = add(edit, "Paste a table", "Ctrl+V")
        edit.addSeparator()
        self.select_all = add(edit, "Select all points", "Ctrl+A")
        self.deselect = add(edit, "Select none, or stop presenting", "Esc")
        self.delete = add(edit, "Erase the selection", "Del; Backspace")
        self.switch_set = add(edit, "Move the selection to the test set, or back", "Ctrl+Shift+T")
        self.type_handles = add(edit, "Type the handles' coordinates…", "T")
        self.clear = add(edit, "Clear all points", "Ctrl+Backspace", "trash-can-outline")
        edit.addSeparator()
        tools, classes = edit.addMenu("Tool"), edit.addMenu("Class")
        self.tools = [add(tools, tool.name, tool.key, tool.icon, tool.hint) for tool in TOOLS]
        self.classes = [
            add(classes, f"Class {n}", str(n)) for n in range(1, len(DRAWABLE_CLASSES) + 1)
        ]
        for group, action in enumerate(self.classes):
            action.setIcon(group_icon(group))
        self.move_tool = next(action for action in self.tools if action.text() == "Move")
        self.pen = add(tools, "Pen", "W", "draw", "For marks that are not data")
        self.highlighter = add(tools, "Highlighter", "U", "marker")
        self.rubber = add(tools, "Rub marks out", "Shift+W", "eraser-variant")
        self.pens = [self.pen, self.highlighter, self.rubber]
        self.clear_marks = add(edit, "Clear the marks", "Shift+Del", "broom")
        self.tool_group = self._exclusive([*self.tools, *self.pens])
        self._exclusive(self.classes)

    def _add_view(self, view: QMenu) -> None:
        add = self._add
        self.fit = add(view, "Fit to the data", "F", "fit-to-screen-outline")
        self.zoom_in = add(view, "Zoom in", "Ctrl++; Ctrl+=")
        self.zoom_out = add(view, "Zoom out", "Ctrl+-")
        self.from_above = add(view, "In three dimensions, or from above", "C", "rotate-3d-variant")
        self.mark_mistakes = add(view, "Mark misclassified points", "X")
        self.mark_mistakes.setCheckable(True)
        self.grid = add(view, "Grid", "Ctrl+G", "grid", "Points and handles snap to it")
        self.labels = add(view, "Point labels", "Ctrl+Shift+L", "tag-text-outline")
        self.grid.setCheckable(True)
        self.labels.setCheckable(True)
        view.addSeparator()
        self.fill_stage = add(view, "Fill the stage with the panel under the cursor", "Z")
        self.stand_beside = add(view, "Put that panel beside the rest, or take it off", "Shift+Z")
        self.fill_menu = view.addMenu("Fill the stage with")
        self.beside_menu = view.addMenu("On the stage")
        self.fold_controls = add(view, "Fold the controls away, or back", "Ctrl+[")
        self.fold_inspector = add(view, "Fold the inspector away, or back", "Ctrl+]")
        self.fold_controls.setIcon(icon("dock-left", UNGROUPED))
        self.fold_inspector.setIcon(icon("dock-right", UNGROUPED))
        view.addSeparator()
        self.choose_algorithm = add(view, "Choose an algorithm", "A")
        tabs, themes, scales = map(view.addMenu, ("Tab", "Theme", "Interface size"))
        names = "Inside", "Maths and code", "Scores", "Data"
        self.tabs = [add(tabs, f"{name} tab", f"Ctrl+{n}") for n, name in enumerate(names, start=1)]
        self.editor = add(tabs, "Editor tab, for your own code", "Ctrl+5")
        self.variables = add(tabs, "Formulas or variables", "V")
        self.themes = {name: add(themes, text) for name, text in THEMES.items()}
        self.scales = {scale: add(scales, f"{scale:.0%}") for scale in SCALES}
        self._exclusive(list(self.themes.values()))
        self._exclusive(list(self.scales.values()))

    def _add_run(self, run: QMenu) -> None:
        add = self._add
        self.play = add(run, "Play or pause", "Space")
        self.forward = add(run, "Step", "Right; Ctrl+Right", "step-forward")
        self.back = add(run, "Step back", "Left; Ctrl+Left", "step-backward")
        self.forward_whole = add(run, "Step a whole iteration", "Shift+Right")
        self.back_whole = add(run, "Step a whole iteration back", "Shift+Left")
        self.step_into = add(
            run, "Step into", "I; F11", "debug-step-into", "Go finer: a layer, a line, a helper"
        )
        self.step_out = add(run, "Step out", "O; Shift+F11", "debug-step-out")
        self.rewind = add(run, "Rewind", "Home", "skip-backward")
        self.finish = add(run, "Run to the end", "End", "skip-forward")
        self.play.setAutoRepeat(False)
        self.play.setIconVisibleInMenu(False)
        run.addSeparator()
        self.first_difference = add(
            run, "First difference of your code from the built-in", "Shift+D"
        )
        self.stop_code = add(run, "Stop your code", "Ctrl+.")
        run.addSeparator()
        self.next_row = add(run, "Work the formulas for the next row", "]")
        self.previous_row = add(run, "Work the formulas for the row before", "[")
        run.addSeparator()
        self.faster = add(run, "Faster", "+; =")
        self.slower = add(run, "Slower", "-")
        self.reseed = add(run, "New random seed", "R", "dice-5-outline")
        run.addSeparator()
        self.pin = add(
            run, "Pin this run", "G", "pin-outline", "Its boundary and curve stay in view"
        )
        self.pin.setCheckable(True)
        self.add_pane = add(run, "Compare in a new pane", "Ctrl+T", "view-grid-plus-outline")
        self.close_pane = add(run, "Close this pane", "Ctrl+W", "close-box-outline")
        self.next_pane = add(run, "Next pane", "F6")

    def _add_lesson(self, lesson: QMenu) -> None:
        add = self._add
        self.gallery = add(lesson, "Ready lessons…", "Ctrl+L", "bookshelf")
        self.present = add(lesson, "Present", "F5", "presentation-play")
        self.swap_screens = add(lesson, "Swap the screens", "Ctrl+F5")
        self.advance = add(lesson, "Clicker: on", "PgDown")
        self.retreat = add(lesson, "Clicker: back", "PgUp")
        self.next_slide = add(lesson, "Next slide", "Ctrl+PgDown")
        self.previous_slide = add(lesson, "Previous slide", "Ctrl+PgUp")
        lesson.addSeparator()
        self.capture = add(lesson, "Capture as a new slide", "Ctrl+M", "camera-plus-outline")
        self.update_slide = add(
            lesson, "Update the slide from the screen", "Ctrl+U", "camera-retake-outline"
        )
        self.reset_slide = add(lesson, "Reset the slide", "Ctrl+R", "restore")
        self.edit_slide = add(lesson, "Edit title, notes and question…", "F2", "note-edit-outline")
        self.duplicate_slide = add(lesson, "Duplicate the slide", "Ctrl+D", "content-duplicate")
        self.slide_up = add(lesson, "Move the slide up", "Ctrl+Shift+Up")
        self.slide_down = add(lesson, "Move the slide down", "Ctrl+Shift+Down")
        self.delete_slide = add(lesson, "Delete the slide", "Ctrl+Del", "delete-outline")
        lesson.addSeparator()
        self.edit_exercise = add(lesson, "Make or edit this slide's exercise…", "Shift+F2")
        self.student_copy = add(lesson, "Save a student copy…")
        self.mark_homework = add(lesson, "Mark a folder of homework…")

    def choose_tool(self, tool: QAction) -> None:
        """Even one that this slide's data has no use for, since the next slide's may."""
        enabled = tool.isEnabled()
        tool.setEnabled(True)
        tool.trigger()
        tool.setEnabled(enabled)

    def _menu(self, title: str) -> QMenu:
        self.menus.append(self._window.menuBar().addMenu(title))
        return self.menus[-1]

    def _exclusive(self, choices: list[QAction]) -> QActionGroup:
        group = QActionGroup(self._window)
        for action in choices:
            group.addAction(action).setCheckable(True)
        choices[0].setChecked(True)
        return group

    def _add(
        self, menu: QMenu, text: str, keys: str = "", picture: str = "", hint: str = ""
    ) -> QAction:
        action = menu.addAction(text)
        if keys:
            action.setShortcuts(keys_here(keys))
            shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{text} ({shortcut})" + (f"\n{hint}" if hint else ""))
        if picture:
            action.setIcon(icon(picture))
        action.setData(menu.title().replace("&", ""))
        self._window.addAction(action)
        return action
