"""Connects the Lesson menu to the document's edits."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from mlviz.document.document import Document
from mlviz.document.history import Effect
from mlviz.views.actions import Actions
from mlviz.views.slides.editor import ScriptEditor
from mlviz.views.workspace import Workspace

Edit = Callable[[Document], Document]


def connect_slide_commands(window: QWidget, workspace: Workspace, commands: Actions) -> None:
    def edit(name: str, change: Edit, effect: Effect = Effect.KEEP, *_: bool) -> None:
        workspace.edit_slides(name, change(workspace.document), effect)

    def write() -> None:
        editor = ScriptEditor(window, workspace.document.slide.script, workspace.setup.algorithm)
        editor.accepted.connect(
            lambda: edit("the slide's words", lambda each: each.with_script(editor.script()))
        )
        editor.open()

    moving = "moving the slide"
    edits: dict[QAction, tuple[str, Edit, Effect]] = {
        commands.capture: ("capturing the slide", Document.captured, Effect.KEEP),
        commands.update_slide: ("updating the slide", Document.updated, Effect.KEEP),
        commands.reset_slide: ("resetting the slide", Document.reset, Effect.REOPEN),
        commands.duplicate_slide: ("duplicating the slide", Document.duplicated, Effect.KEEP),
        commands.delete_slide: ("deleting the slide", Document.deleted, Effect.REOPEN),
        commands.slide_up: (moving, lambda each: each.moved_to(each.current - 1), Effect.KEEP),
        commands.slide_down: (moving, lambda each: each.moved_to(each.current + 1), Effect.KEEP),
    }
    for action, how in edits.items():
        action.triggered.connect(partial(edit, *how))
    commands.edit_slide.triggered.connect(write)

    def enable() -> None:
        """A student's copy keeps its slides, since a copy of one would show its hidden step."""
        document = workspace.document
        for action in (*edits, commands.edit_slide, commands.edit_exercise):
            makes_one = action in (commands.capture, commands.edit_slide, commands.edit_exercise)
            allowed = action is commands.reset_slide or not document.homework
            action.setEnabled(allowed and (makes_one or document.has_slides))

    workspace.document_changed.connect(enable)
    commands.next_slide.triggered.connect(lambda: workspace.turn_to(workspace.document.current + 1))
    commands.previous_slide.triggered.connect(
        lambda: workspace.turn_to(workspace.document.current - 1)
    )
