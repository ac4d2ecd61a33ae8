"""Works the window as a user would: by keys, clicks and dialogs."""

import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox

from fourfold.report.blocks import Table
from fourfold_app.importer.dialog import ImportDialog
from fourfold_app.widgets.card import Card
from fourfold_app.window.main_window import Window


class Driver:
    def __init__(self):
        self.window = Window()
        self.window.resize(1280, 720)
        self.window.show()
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)
        self.document, self.inputs, self.results = self.window.document, self.window.inputs, self.window.results

    def pump(self):
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self, ready=lambda: True):
        """Until the background work has ended and `ready` holds."""
        deadline = time.monotonic() + 60
        while True:
            self.pump()
            idle = not self.document.jobs.running and not self.document.activity()
            if idle and not any(getattr(page, "busy", False) for page in self.results.pages.values()) and ready():
                return self.pump()
            assert time.monotonic() < deadline, "the window hung"
            time.sleep(0.003)

    def type(self, entry, text):
        entry.setFocus()
        entry.selectAll()
        QTest.keyClick(entry, Qt.Key.Key_Delete) if not text else QTest.keyClicks(entry, text)

    def type_counts(self, *counts):
        """TP, FP, FN and TN, with a Tab after each, from wherever the cursor is."""
        for count in counts:
            QTest.keyClicks(QApplication.focusWidget(), str(count))
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)

    def keys(self, sequence, widget=None):
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)
        QTest.keySequence(widget or QApplication.focusWidget() or self.window, sequence)

    def click(self, button):
        self.pump()
        assert button.isVisible() and button.isEnabled()
        button.click()

    def pick(self, box, value):
        assert box.findData(value) >= 0 or box.findText(value) >= 0
        box.setCurrentIndex(max(box.findData(value), box.findText(str(value))))
        box.activated.emit(box.currentIndex())

    def command(self, name):
        self.window.commands[name].trigger()

    def dialog(self, kind=QDialog):
        return next((each for each in reversed(self.window.findChildren(kind)) if each.isVisible()), None)

    def complaint(self):
        self.wait()
        box = self.dialog(QMessageBox)
        text = box.text()
        box.close()
        return text

    def tab(self, key):
        self.results.show_tab(key)
        self.wait()
        return self.results.page

    def block(self, kind, title):
        """The first table, figure or note whose title starts so, on whichever tab has it."""
        for key in self.results.shown_tabs():
            cards = [card for card in self.tab(key).findChildren(Card) if card.isVisible()]
            for block in (getattr(card, "block", None) for card in cards):
                if isinstance(block, kind) and block.title.startswith(title):
                    return block
        raise AssertionError(f"no tab shows {title}")

    def table(self, title):
        return self.block(Table, title)

    def headline(self):
        return {tile.name.text(): tile.value.text() for tile in self.results.headline.tiles if tile.isVisible()}

    def sample(self, name="Wisconsin breast cancer"):
        self.command(name)
        self.wait(lambda: self.document.shown)

    def begin_import(self, path):
        self.window.files.open_path(path)
        return self.settled(self.dialog(ImportDialog))

    def settled(self, importer):
        self.wait(lambda: not importer.busy)
        return importer

    def open(self, path):
        self.begin_import(path).accept()
        self.wait()

    def choose(self, menu, text):
        """One entry of a menu, and any editor that it opens."""
        next(action for action in menu.actions() if action.text() == text).trigger()
        menu.close()
        self.wait()
        return self.dialog()

    def answer(self, text, question=None):
        self.click(next(button for button in (question or self.results.question).buttons if button.text() == text))
        self.wait()

    def rows(self):
        """The Data tab as it is shown, by heading."""
        self.results.page.grid.viewport().repaint()
        self.wait()
        model = self.results.page.model
        return {name: [model.text(r, c) for r in range(model.rowCount())] for c, name in enumerate(model.rows.headings)}

    def drag(self, view, *points):
        chart, left = view.chart, Qt.MouseButton.LeftButton
        places = [chart.place_of(*point).toPoint() for point in points]
        QTest.mousePress(chart.viewport(), left, pos=places[0])
        for place in places[1:]:
            QTest.mouseMove(chart.viewport(), place)
        QTest.mouseRelease(chart.viewport(), left, pos=places[-1])

    def close(self):
        self.document.pause()
        for dialog in self.window.findChildren(QDialog):
            dialog.close()
        self.document.saved = self.document.project
        self.window.close()
        self.wait(lambda: not self.window.isVisible())
        self.window.deleteLater()
        self.pump()
