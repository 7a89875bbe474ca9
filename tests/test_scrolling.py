from PySide6.QtWidgets import QWidget

from mlviz.views.widgets import column, scrolling


class ShorterWhenNarrower(QWidget):
    resizes = 0

    def resizeEvent(self, _):
        self.resizes += 1
        if self.resizes < 200:  # so that a failure is not a crash
            self.setFixedHeight(310 if self.width() > 390 else 280)


def test_a_page_that_needs_a_scroll_bar_only_without_one_comes_to_rest(qtbot):
    page = ShorterWhenNarrower()
    area = scrolling(column(page, None))
    qtbot.addWidget(area)
    area.resize(400, 300)
    area.show()
    qtbot.wait(50)
    assert page.resizes < 20
    assert area.verticalScrollBar().isVisible()
