"""Works the real window as a user would."""

import sys

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from mlviz.views.keys import keys_here

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


def pixels_of(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    rgba = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    return rgba[..., :3].astype(int)


def count_colour(pixels, colour, tolerance=14):
    return int((np.abs(pixels - QColor(colour).getRgb()[:3]).max(axis=-1) <= tolerance).sum())


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.errors = qtbot, window, []
        self.canvas, self.workspace, self.player = window.canvas, window.workspace, window.player
        report = sys.excepthook
        sys.excepthook = lambda *error: (self.errors.append(error[1]), report(*error))
        window.resize(1366, 768)  # Qt's offscreen platform has a smaller screen
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        self.settle()

    @property
    def frame(self):
        return self.player.frame

    @property
    def points(self):
        return self.workspace.setup.points

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)

    def settle(self):
        self.wait(lambda: self.frame and self.player.answered)

    def finish_tasks(self):
        self.wait(lambda: not (self.window.disk.busy or self.window.exports.busy))
        self.settle()

    def dialog(self):
        self.wait(QApplication.activeModalWidget)
        dialog = QApplication.activeModalWidget()
        dialog.activateWindow()
        self.wait(dialog.isActiveWindow)
        return dialog

    def back_in_the_window(self):
        self.wait(lambda: QApplication.activeModalWidget() is None)
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)
        self.finish_tasks()

    def write(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def drop(self, path, onto):
        mime = QMimeData()
        mime.setUrls([QUrl.fromLocalFile(path)])
        for event, at in ((QDragEnterEvent, QPoint(50, 50)), (QDropEvent, QPointF(50, 50))):
            sent = event(at, Qt.DropAction.CopyAction, mime, LEFT, PLAIN)
            QApplication.sendEvent(onto.viewport(), sent)

    def name_file(self, path):
        """In the file dialog that is open."""
        self.dialog()
        self.press("Ctrl+A")
        self.write(str(path))
        self.press("Return")
        self.wait(lambda: not isinstance(QApplication.activeModalWidget(), QFileDialog))

    def answer(self, choice):
        """In the question that is open."""
        (button,) = (b for b in self.dialog().buttons() if b.text().replace("&", "") == choice)
        button.click()

    def save_to(self, path):
        self.window.file.save_to(path)
        self.finish_tasks()

    def write_script(self, script):
        self.workspace.edit_slides("writing", self.workspace.document.with_script(script))

    def complaint(self):
        notice = self.window.notices.shown.get("complaint")
        return notice.text.text() if notice else ""

    def rest(self):
        """Until the picture has been refined as well."""
        self.wait(lambda: self.player.settled)

    def press(self, *keys):
        for key in keys:
            here = keys_here(key)  # on a Mac, some are replaced
            pressed = here[0] if here and QKeySequence(key) not in here else QKeySequence(key)
            QTest.keySequence(QApplication.focusWidget() or self.window, pressed)
        if not self.player.playing:
            self.settle()

    def choose(self, combo, value):
        combo.setFocus()
        combo.setCurrentIndex(combo.findData(value))
        combo.activated.emit(combo.currentIndex())
        self.settle()

    def algorithm(self, name):
        self.choose(self.window.form.chooser, name)
        self.wait(lambda: self.frame.request.specs[0].algorithm.id == name)

    def type(self, box, text):
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        QTest.keyClick(box, Qt.Key.Key_Return)
        if not self.player.playing:
            self.settle()

    def set(self, name, value):
        form = self.window.form
        if name not in form.fields or not form.fields[name].isVisible():
            self.push(form.fold)
        field = form.fields[name]
        if hasattr(field, "box"):
            self.type(field.box, str(value))
        elif field.combo:
            self.choose(field.combo, value)
        else:
            self.push(field.buttons[value])

    def push(self, button):
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def show_tab(self, page):
        tabs = self.window.inspector.tabs
        QTest.mouseClick(
            tabs.tabBar(), LEFT, pos=tabs.tabBar().tabRect(tabs.indexOf(page)).center()
        )
        self.settle()

    def spot(self, xy):
        return QPoint(*self.canvas.to_pixels(np.array(xy, dtype=float)).round().astype(int))

    def hover(self, xy):
        QTest.mouseMove(self.canvas.viewport(), self.spot(xy))

    def click(self, xy, button=LEFT, keys=PLAIN):
        self.drag(xy, button=button, keys=keys)

    def drag(self, *path, button=LEFT, release=True, keys=PLAIN):
        view, spots = self.canvas.viewport(), [self.spot(xy) for xy in path]
        QTest.mousePress(view, button, keys, spots[0])
        for spot in spots[1:]:
            QTest.mouseMove(view, spot)
        if release:
            QTest.mouseRelease(view, button, PLAIN, spots[-1])
        if not self.player.playing:
            self.settle()

    def pixels(self):
        return pixels_of(self.canvas)

    def colour_at(self, xy):
        spot = self.spot(xy)
        return self.pixels()[spot.y(), spot.x()]
