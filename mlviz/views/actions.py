"""Every command, with its menu, icon and keys."""

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from mlviz.data.points import DRAWABLE_CLASSES
from mlviz.views.mouse import TOOLS
from mlviz.views.theme import icon
from mlviz.views.widgets import group_icon


class Actions:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        file, edit, view, run, help = map(
            window.menuBar().addMenu, ("&File", "&Edit", "&View", "&Run", "&Help")
        )
        add = self._add
        self.quit = add(file, "Quit", "Ctrl+Q")

        self.undo = add(edit, "Undo", "Ctrl+Z", "undo")
        self.redo = add(edit, "Redo", "Ctrl+Shift+Z; Ctrl+Y", "redo")
        edit.addSeparator()
        self.select_all = add(edit, "Select all points", "Ctrl+A")
        self.deselect = add(edit, "Select none", "Esc")
        self.delete = add(edit, "Erase the selection", "Del; Backspace")
        self.clear = add(edit, "Clear all points", "Ctrl+Backspace", "trash-can-outline")
        edit.addSeparator()
        tools, classes = edit.addMenu("Tool"), edit.addMenu("Class")
        self.tools = [add(tools, tool.name, tool.key, tool.icon, tool.hint) for tool in TOOLS]
        self.classes = [
            add(classes, f"Class {n}", str(n)) for n in range(1, len(DRAWABLE_CLASSES) + 1)
        ]
        for group, action in enumerate(self.classes):
            action.setIcon(group_icon(group))
        for choices in (self.tools, self.classes):
            exclusive = QActionGroup(window)
            for action in choices:
                exclusive.addAction(action).setCheckable(True)
            choices[0].setChecked(True)

        self.fit = add(view, "Fit to the data", "F", "fit-to-screen-outline")
        self.zoom_in = add(view, "Zoom in", "Ctrl++; Ctrl+=")
        self.zoom_out = add(view, "Zoom out", "Ctrl+-")
        self.mark_mistakes = add(view, "Mark misclassified points", "X")
        self.mark_mistakes.setCheckable(True)

        self.play = add(run, "Play or pause", "Space")
        self.forward = add(run, "Step", "Right", "step-forward")
        self.back = add(run, "Step back", "Left", "step-backward")
        self.forward_whole = add(run, "Step a whole iteration", "Shift+Right")
        self.back_whole = add(run, "Step a whole iteration back", "Shift+Left")
        self.rewind = add(run, "Rewind", "Home", "skip-backward")
        self.finish = add(run, "Run to the end", "End", "skip-forward")
        self.play.setAutoRepeat(False)
        self.play.setIconVisibleInMenu(False)
        run.addSeparator()
        self.faster = add(run, "Faster", "+; =")
        self.slower = add(run, "Slower", "-")
        self.reseed = add(run, "New random seed", "R", "dice-5-outline")

        self.note = add(help, "About this algorithm", "F1")

    def _add(self, menu: QMenu, text: str, keys: str, picture: str = "", hint: str = "") -> QAction:
        action = menu.addAction(text)
        action.setShortcuts(QKeySequence.listFromString(keys))
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{text} ({shortcut})" + (f"\n{hint}" if hint else ""))
        if picture:
            action.setIcon(icon(picture))
        self._window.addAction(action)
        return action
